"""Tells a badge scanner, which types an id and Enter in one burst, from the operator's own keys."""

import math
import time
from collections.abc import Collection, Mapping

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from workstation.ui.keyboard.key_places import place_of, us_text
from workstation.ui.keyboard.shortcuts import COMMAND, action_of
from workstation.workflows.recognition.badges import Badge, readings

KEY_GAP_MS = 70  # most scanners type faster than this, and people slower. A bare key waits this long.
SLOW_GAP_MS = 200  # the slowest scanner that is told from a person. A key that may begin an id waits so long.
CATCH_UP_MS = 2  # keys that queued up while the window was drawing get their turn
LEAST_BADGE_CHARS = 3  # typed slowly, or after other text in a field: two keys may be a typist's roll

_ENDINGS = ("\r", "\n", "\t")
_SHIFTS = (Qt.Key.Key_Shift, Qt.Key.Key_CapsLock, Qt.Key.Key_AltGr)


class BadgeField(QLineEdit):
    """A field that a badge leaves as it was: the page is told of the badge instead."""

    holds_id = True


class BadgeGuard(QObject):
    """Holds each bare key back for a moment. The operator's keys then act; a badge's never do.

    Keys in quick succession are a scanner's. Slower ones are if there are several, and Enter ends them.
    """

    scanned = Signal(Badge)

    def __init__(
        self, window: QWidget, prompt: Mapping[QAction, QAction | None], typed_after: Collection[QAction]
    ) -> None:
        """The `prompt` actions do not wait. Each comes with what takes it back, if its key can begin an id.

        Those in `typed_after` put the cursor in a field, so the keys that follow are the operator's.
        """
        super().__init__(window)
        self._window = window
        self._prompt = prompt
        self._typed_after = typed_after
        self._stray_key_s = -math.inf
        self._is_replaying = False
        self._has_caught_up = False
        self._has_paused = False  # since the last key, for longer than a quick scanner does
        self._is_quick = False
        self._typed = ""
        self._by_place = ""
        self._brisk_keys: list[QKeyEvent] = []  # in a field: a slow scanner's, or a typist's
        self._brisk_at_ms = 0
        self._held: list[tuple[QWidget, QKeyEvent]] = []
        self._acted: list[QAction] = []
        self._field: tuple[BadgeField, str] | None = None  # where the burst began, and its text before
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._time_out)
        window.installEventFilter(self)
        # Filtering the whole application would send every paint and mouse move through Python.
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow_focus)

    @classmethod
    def of(cls, widget: QWidget) -> "BadgeGuard":
        guard = widget.window().findChild(cls)
        assert guard is not None
        return guard

    @property
    def since_stray_key_s(self) -> float:
        """Since the operator typed what may be part of an id, while no field had the cursor."""
        return time.monotonic() - self._stray_key_s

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
        elif event.text() in _ENDINGS and (badge := self._doubtful_slow_badge(widget, event)):
            if not is_override:
                assert isinstance(widget, BadgeField)
                widget.clear()
                self._forget()
                self.scanned.emit(badge)
        elif not _is_character(event):
            self._release()
            return False
        elif self._held or not widget.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled):
            if not is_override:
                self._hold(widget, _copy(event))
        else:
            if self._acted:
                self._forget()
            if isinstance(widget, BadgeField) and not is_override:
                self._field = self._field or (widget, widget.text())
                self._note(event)
                self._note_brisk(event)
            return False
        event.accept()  # an accepted override keeps the key from the shortcuts
        return True

    def _hold(self, widget: QWidget, key: QKeyEvent) -> None:
        self._is_quick |= bool(self._typed) and not self._has_paused
        self._note(key)
        action = action_of(widget, key)
        if action and action in self._prompt and not (self._held or self._is_quick):
            self._acted.append(action)
            self._replay(widget, key)
        else:
            self._held.append((widget, key))

    def _is_badge(self) -> bool:
        is_long = len(self._typed) >= LEAST_BADGE_CHARS
        if self._field and not self._held:
            is_whole = is_long or self._field[0].text() == self._typed
            return is_whole and " " not in self._typed  # or a text expander's note would be an id
        is_scanned = self._is_quick or not self._has_paused or (is_long and bool(self._held))
        return is_scanned and bool(self._typed.strip())

    def _doubtful_slow_badge(self, widget: QWidget, ending: QKeyEvent) -> Badge | None:
        """In a field a slow scanner passes for a typist, unless the layout may have changed its id."""
        keys = self._brisk_keys
        badge = Badge("".join(it.text() for it in keys), "".join(map(us_text, keys)), may_be_typist=True)
        is_brisk = len(keys) >= LEAST_BADGE_CHARS and ending.timestamp() - self._brisk_at_ms <= SLOW_GAP_MS
        is_whole = isinstance(widget, BadgeField) and widget.holds_id and widget.text() == badge.typed
        is_name = not any(map(str.isdigit, badge.by_place))
        return badge if is_brisk and is_whole and not is_name and len(readings(badge)) > 1 else None

    def _note_brisk(self, key: QKeyEvent) -> None:
        if key.timestamp() - self._brisk_at_ms > SLOW_GAP_MS:
            self._brisk_keys = []
        self._brisk_keys.append(_copy(key))
        self._brisk_at_ms = key.timestamp()

    def _note(self, key: QKeyEvent) -> None:
        self._typed += key.text()
        self._by_place += us_text(key)
        self._has_paused = False
        self._wait(KEY_GAP_MS)

    def _wait(self, time_ms: int) -> None:
        self._has_caught_up = False
        self._timer.start(time_ms)

    def _announce(self, widget: QWidget) -> None:
        badge = Badge(self._typed, self._by_place)
        undoing = [self._prompt[action] for action in reversed(self._acted)]
        if self._field:
            self._field[0].setText(self._field[1])
        self._forget()
        for action in filter(None, undoing):
            action.trigger()
        if widget.window() is self._window:
            self.scanned.emit(badge)

    def _time_out(self) -> None:
        if not self._has_caught_up:
            self._has_caught_up = True
            self._timer.start(CATCH_UP_MS)
        elif self._has_paused or not self._may_be_badge():
            self._release()
        else:
            self._has_paused = True
            self._wait(SLOW_GAP_MS - KEY_GAP_MS)

    def _may_be_badge(self) -> bool:
        """In a field, a slow scanner cannot be told from a typist. No id begins with Space, + or ]."""
        if self._typed.isspace() or not (self._held or self._acted):
            return False
        if len(self._typed) > 1 or not self._held:
            return True
        action = action_of(*self._held[0])
        return action is None or (self._typed.isalnum() and action not in self._typed_after)

    def _release(self) -> None:
        held = self._held
        is_dropped = self._is_quick
        self._forget()
        for widget, key in held:
            # A key that was meant for something that has since gone must not act on what took its place.
            focus = QApplication.focusWidget() or self._window
            is_text = isinstance(focus, BadgeField)
            if is_dropped or (not is_text and _is_stray(focus, key)):
                self._stray_key_s = time.monotonic()
            if not is_dropped and (is_text or widget is focus):
                self._replay(focus, key)

    def _forget(self) -> None:
        self._timer.stop()
        self._typed = ""
        self._by_place = ""
        self._held = []
        self._acted = []
        self._field = None
        self._is_quick = False

    def _replay(self, widget: QWidget, key: QKeyEvent) -> None:
        """In Qt's own order: the widget may claim the key, then a shortcut has it, then the widget."""

        def send(kind: QEvent.Type) -> bool:
            event = QKeyEvent(kind, key.key(), key.modifiers(), key.text())
            event.setAccepted(kind != QEvent.Type.ShortcutOverride)
            QApplication.sendEvent(widget, event)
            return event.isAccepted()

        action = action_of(widget, key)
        self._is_replaying = True
        try:
            if action and not send(QEvent.Type.ShortcutOverride):
                action.trigger()
            elif not action or widget.hasFocus():
                send(QEvent.Type.KeyPress)
                send(QEvent.Type.KeyRelease)
        finally:
            self._is_replaying = False


def _copy(event: QKeyEvent) -> QKeyEvent:
    """Qt's own is gone once it has been delivered."""
    native = event.nativeScanCode(), event.nativeVirtualKey(), event.nativeModifiers()
    return QKeyEvent(event.type(), event.key(), event.modifiers(), *native, event.text())


def _is_stray(widget: QWidget, key: QKeyEvent) -> bool:
    """A digit is, though 0 and 1 have actions: it is more often the start of an id."""
    return key.text().isdigit() or (not key.text().isspace() and action_of(widget, key) is None)


def _is_character(event: QKeyEvent) -> bool:
    is_plain = not event.modifiers() & COMMAND and not event.isAutoRepeat()
    return is_plain and bool(event.text()) and (event.text().isprintable() or bool(place_of(event)))
