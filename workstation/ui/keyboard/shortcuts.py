"""Shortcuts under a layout that has no Latin letters, where Qt finds none."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QKeyCombination, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QMenuBar, QWidget

from workstation.ui.keyboard.key_places import shortcut_key

COMMAND = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier


class ShortcutsByPlace(QObject):
    """For every window and dialog. The first press of a bare key is left to `BadgeGuard`."""

    def __init__(self, app: QApplication) -> None:
        super().__init__(app)
        app.focusChanged.connect(self._follow_focus)
        app.focusWindowChanged.connect(self._follow_focus)

    def _follow_focus(self) -> None:
        if widget := QApplication.focusWidget() or QApplication.activeWindow():
            widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A press arrives only if Qt has found no shortcut for it."""
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent):
            return False
        held = event.modifiers() & COMMAND
        is_typing = held == COMMAND or not (held or event.isAutoRepeat())  # AltGr is both on Windows
        if is_typing or shortcut_key(event) == event.key() or not isinstance(watched, QWidget):
            return False
        if not held and watched.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled):
            return False
        return _press(watched, event)


def action_of(widget: QWidget, event: QKeyEvent) -> QAction | None:
    key = Qt.Key(shortcut_key(event))
    # A sign may need Shift, which then is no part of the shortcut.
    counts_shift = event.modifiers() & COMMAND or Qt.Key.Key_A <= key <= Qt.Key.Key_Z
    keys = QKeySequence(QKeyCombination(event.modifiers(), key) if counts_shift else QKeyCombination(key))
    actions = widget.window().findChildren(QAction, options=Qt.FindChildOption.FindDirectChildrenOnly)
    return next((it for it in actions if it.isEnabled() and it.shortcut() == keys), None)


def _press(widget: QWidget, event: QKeyEvent) -> bool:
    """In Qt's own order: the widget may claim the key, then a shortcut has it, then the widget."""
    key = Qt.Key(shortcut_key(event))

    def send(kind: QEvent.Type) -> bool:
        latin = QKeyEvent(kind, key, event.modifiers(), "", event.isAutoRepeat())
        latin.setAccepted(kind != QEvent.Type.ShortcutOverride)
        QApplication.sendEvent(widget, latin)
        return latin.isAccepted()

    if not send(QEvent.Type.ShortcutOverride):
        if action := action_of(widget, event):
            if action.autoRepeat() or not event.isAutoRepeat():
                action.trigger()
            return True
        if act := _mnemonic(widget.window(), QKeySequence(QKeyCombination(event.modifiers(), key))):
            act()
            return True
    return send(QEvent.Type.KeyPress)


def _mnemonic(window: QWidget, keys: QKeySequence) -> Callable[[], None] | None:
    """What Alt with an underlined letter does."""
    for part in window.findChildren(QWidget):
        if not (part.isVisible() and part.isEnabled() and part.window() is window):
            continue
        if isinstance(part, QAbstractButton) and part.shortcut() == keys:
            return part.click
        if (
            isinstance(part, QLabel)
            and QKeySequence.mnemonic(part.text()) == keys
            and (buddy := part.buddy())
        ):
            return partial(buddy.setFocus, Qt.FocusReason.ShortcutFocusReason)
        if isinstance(part, QMenuBar):
            for title in part.actions():
                if title.isEnabled() and QKeySequence.mnemonic(title.text()) == keys:
                    return partial(part.setActiveAction, title)
    return None
