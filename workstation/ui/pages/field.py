"""A line for an id or a note, beside which badges and photos still reach the page."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication

from workstation.ui.badges import BadgeField
from workstation.ui.sources.photos import holds_photo

_STEPS: dict[int, int] = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}


class Field(BadgeField):
    """Leaves dropped and pasted photos to the window."""

    stepped = Signal(int)  # by Down or Up
    left = Signal()

    def __init__(self, name: str, placeholder: str) -> None:
        super().__init__(placeholderText=placeholder)
        self.setAcceptDrops(False)
        self.setAccessibleName(name)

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
