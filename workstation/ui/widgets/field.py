"""A line for an id or a note, beside which badges and photos still reach the page."""

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication

from workstation.ui.keyboard.badges import BadgeField
from workstation.ui.sources.photos import holds_photo

TYPING_PAUSE_S = 1.0
_STEPS: dict[int, int] = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}


class Field(BadgeField):
    """Leaves dropped and pasted photos to the window."""

    stepped = Signal(int)  # by Down or Up
    left = Signal()

    def __init__(self, name: str, placeholder: str) -> None:
        super().__init__(placeholderText=placeholder)
        self.setAcceptDrops(False)
        self.setAccessibleName(name)
        self._refusing = QTimer(self, singleShot=True, interval=round(1000 * TYPING_PAUSE_S))

    def refuse_rest_of_typing(self) -> None:
        """Until Enter or a pause: the end of an id would pass for a whole one."""
        self._refusing.start()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._refusing.isActive() and event.text() in ("\r", "\n"):
            self._refusing.stop()
        elif self._refusing.isActive() and event.text():
            self._refusing.start()
        elif event.text() != " " or self.selectedText() != self.text():  # an early Space wipes no note
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self.left.emit()
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in _STEPS:
            self.stepped.emit(_STEPS[event.key()])
            return True
        elif (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and event.matches(QKeySequence.StandardKey.Paste)
            and holds_photo(QApplication.clipboard().mimeData())
        ):
            return False
        return super().event(event)
