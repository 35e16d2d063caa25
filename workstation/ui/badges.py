"""Tells a badge scanner, which types an id and Enter in one burst, from the operator's own keys."""

from collections.abc import Collection

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

KEY_GAP_MS = 70  # scanners type faster than this, and people slower. A bare key waits this long.
BURST_GAP_MS = 200  # once it is plainly a scanner, which may stutter
CATCH_UP_MS = 2  # keys that queued up while the window was drawing get their turn
LEAST_BADGE_CHARS = 3  # at the end of other text in a field: two keys may be a typist's roll

_ENDINGS = ("\r", "\n", "\t")
_SHIFTS = (Qt.Key.Key_Shift, Qt.Key.Key_CapsLock, Qt.Key.Key_AltGr)
_COMMAND = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier


class BadgeField(QLineEdit):
    """A field that a badge leaves as it was: the page is told of the badge instead."""


class BadgeGuard(QObject):
    """Holds each bare key back for a moment. One that stays alone acts; a burst never does.

    The keys of the `prompt` actions do not wait: they are harmless, or no id begins with them.
    """

    scanned = Signal(str)

    def __init__(self, window: QWidget, prompt: Collection[QAction]) -> None:
        super().__init__(window)
        self._prompt, self._has_acted = prompt, False
        self._window, self._is_replaying, self._has_caught_up = window, False, False
        self._typed = ""
        self._held: tuple[QWidget, QKeyEvent] | None = None
        self._field: tuple[BadgeField, str] | None = None  # where the burst began, and its text before
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._time_out)
        window.installEventFilter(self)
        # Filtering the whole application would send every paint and mouse move through Python.
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow_focus)

    @property
    def busy(self) -> bool:
        return bool(self._typed)

    def _follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        owner = new
        while owner is not None and owner is not self._window:  # the window's dialogs count too
            owner = owner.parentWidget()
        if new is not None and owner is not None:
            new.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.KeyRelease or self._is_replaying:
            return False
        widget = QApplication.focusWidget() or self._window
        if watched is not widget or event.key() in _SHIFTS:
            return False
        is_override = event.type() == QEvent.Type.ShortcutOverride
        if event.text() in _ENDINGS and self._is_badge():
            if not is_override:
                self._announce(widget)
        elif not _is_character(event):
            self._release()
            return False
        elif self._held or not widget.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled):
            if not is_override:
                self._held = widget, QKeyEvent(event.type(), event.key(), event.modifiers(), event.text())
                self._note(event.text(), BURST_GAP_MS if self._typed else KEY_GAP_MS)
                if len(self._typed) == 1 and _action_of(*self._held) in self._prompt:
                    self._has_acted = True
                    self._replay(*self._held)
        else:
            if isinstance(widget, BadgeField) and not is_override:
                self._field = self._field or (widget, widget.text())
                self._note(event.text(), KEY_GAP_MS)
            return False
        event.accept()  # an accepted override keeps the key from the shortcuts
        return True

    def _is_badge(self) -> bool:
        if self._held or not self._field:
            return bool(self._typed.strip())
        is_whole = len(self._typed) >= LEAST_BADGE_CHARS or self._field[0].text() == self._typed
        return is_whole and " " not in self._typed  # or a text expander's note would be an id

    def _note(self, character: str, gap_ms: int) -> None:
        self._typed, self._has_caught_up = self._typed + character, False
        self._timer.start(gap_ms)

    def _announce(self, widget: QWidget) -> None:
        typed = self._typed
        if self._field:
            self._field[0].setText(self._field[1])
        self._forget()
        if widget.window() is self._window:
            self.scanned.emit(typed)

    def _time_out(self) -> None:
        if self._has_caught_up:
            self._release()
        else:
            self._has_caught_up = True
            self._timer.start(CATCH_UP_MS)

    def _release(self) -> None:
        held = self._held if len(self._typed) == 1 and not self._has_acted else None
        self._forget()
        # A key that was meant for something that has since gone must not act on what took its place.
        focus = QApplication.focusWidget() or self._window
        if held and (held[0] is focus or isinstance(focus, BadgeField)):  # there it is only text
            self._replay(focus, held[1])

    def _forget(self) -> None:
        self._timer.stop()
        self._typed, self._held, self._field, self._has_acted = "", None, None, False

    def _replay(self, widget: QWidget, key: QKeyEvent) -> None:
        """In Qt's own order: the widget may claim the key, then a shortcut has it, then the widget."""

        def send(kind: QEvent.Type) -> bool:
            event = QKeyEvent(kind, key.key(), key.modifiers(), key.text())
            event.setAccepted(kind != QEvent.Type.ShortcutOverride)
            QApplication.sendEvent(widget, event)
            return event.isAccepted()

        action, self._is_replaying = _action_of(widget, key), True
        try:
            if action and not send(QEvent.Type.ShortcutOverride):
                action.trigger()
            elif not action or widget.hasFocus():
                send(QEvent.Type.KeyPress)
                send(QEvent.Type.KeyRelease)
        finally:
            self._is_replaying = False


def _action_of(widget: QWidget, key: QKeyEvent) -> QAction | None:
    keys = QKeySequence(key.keyCombination() if key.text().isalpha() else key.key())
    actions = widget.window().findChildren(QAction, options=Qt.FindChildOption.FindDirectChildrenOnly)
    return next((it for it in actions if it.isEnabled() and it.shortcut() == keys), None)


def _is_character(event: QKeyEvent) -> bool:
    is_plain = not event.modifiers() & _COMMAND and not event.isAutoRepeat()
    return is_plain and bool(event.text()) and event.text().isprintable()
