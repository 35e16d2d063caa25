"""The Review page's small dialogs."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QListWidget, QPlainTextEdit, QWidget

from workstation.ui.text import tr
from workstation.ui.widgets import Part, button, column, label, row
from workstation.workflows.text import clean_text


class Sheet(QDialog):
    """A titled dialog that deletes itself when it closes."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def lay_out(self, *parts: Part, confirm: str = "", grow: Part = None) -> None:
        self.dismiss = dismiss = button(tr("Cancel") if confirm else tr("Close"))
        dismiss.clicked.connect(self.reject)
        buttons = row(None, dismiss)
        if confirm:
            self.confirm = button(confirm, "primary")
            self.confirm.clicked.connect(self.accept)
            buttons.addWidget(self.confirm)
        self.setLayout(layout := column(label(self.windowTitle(), "title"), *parts, buttons, grow=grow))
        layout.setContentsMargins(24, 20, 24, 20)
        if confirm:
            self.confirm.setDefault(True)

    def make_deliberate(self) -> None:
        """For what cannot be undone: a habitual Enter or Space cancels."""
        self.confirm.setProperty("role", "danger")
        self.dismiss.setDefault(True)
        self.dismiss.setFocus()


class RejectDialog(Sheet):
    def __init__(self, parent: QWidget, sample_title: str, on_reason: Callable[[str], object]) -> None:
        super().__init__(parent, tr("Reject this sample"))
        self.usual, self.other = QListWidget(), QLineEdit(placeholderText=tr("Or type another reason"))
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


class ListSheet(Sheet):
    def __init__(self, parent: QWidget, title: str, entries: Sequence[str]) -> None:
        super().__init__(parent, title)
        self.text = QPlainTextEdit(readOnly=True)
        self.text.setPlainText("\n\n".join(entries))
        self.lay_out(self.text, grow=self.text)
        self.resize(720, 480)


class ProblemsDialog(ListSheet):
    def __init__(self, parent: QWidget, problems: Sequence[tuple[str, str]]) -> None:
        title = tr("Left out: {count}").format(count=f"{len(problems):,}")
        super().__init__(parent, title, [f"{clean_text(place)}\n{tr(reason)}" for place, reason in problems])


def choose_path(parent: QWidget, title: str, on_path: Callable[[Path], object], patterns: str = "") -> None:
    """A file that fits the patterns or, without any, a folder."""
    dialog = QFileDialog(parent, title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if patterns:
        dialog.setNameFilters([patterns, f"{tr('All files')} (*)"])
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile if patterns else QFileDialog.FileMode.Directory)
    dialog.fileSelected.connect(lambda path: on_path(Path(path)))
    dialog.open()
