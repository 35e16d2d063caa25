"""The Review page's small dialogs."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QWidget

from workstation.support.translation import tr
from workstation.ui.widgets.dialogs import ListSheet, Sheet
from workstation.ui.widgets.parts import label
from workstation.workflows.typed_text import clean_text


class RejectDialog(Sheet):
    def __init__(self, parent: QWidget, sample_title: str, on_reason: Callable[[str], object]) -> None:
        super().__init__(parent, tr("Reject this sample"))
        self.usual = QListWidget()
        self.other = QLineEdit(placeholderText=tr("Or type another reason"))
        self.usual.addItems(
            [tr("Poor image"), tr("No hand, or the back of one"), tr("Wrong person"), tr("Fingers hidden")]
        )
        self.usual.setCurrentRow(0)
        self.usual.setFixedHeight(124)
        self.usual.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.other.setAccessibleName(self.other.placeholderText())
        note = tr(
            "It is kept but no longer searched, and can be accepted again. Up and Down choose a reason."
        )
        parts = label(sample_title, "strong", wrap=True), label(note, "muted", wrap=True)
        self.lay_out(*parts, self.usual, self.other, confirm=tr("Reject"))
        self.setMinimumWidth(420)
        self.other.setFocus()
        self.accepted.connect(lambda: on_reason(self.other.text().strip() or self.usual.currentItem().text()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            step = 1 if event.key() == Qt.Key.Key_Down else -1
            self.usual.setCurrentRow((self.usual.currentRow() + step) % self.usual.count())
        else:
            super().keyPressEvent(event)


class ProblemsDialog(ListSheet):
    def __init__(self, parent: QWidget, problems: Sequence[tuple[str, str]]) -> None:
        title = tr("Left out: {count}").format(count=f"{len(problems):,}")
        super().__init__(parent, title, [f"{clean_text(place)}\n{reason}" for place, reason in problems])
