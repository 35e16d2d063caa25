"""What all dialogs share, and those that any page may open."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QPlainTextEdit, QWidget

from workstation.support.translation import tr
from workstation.ui.widgets.parts import Part, button, column, label, row
from workstation.workflows.imports.import_sources import LIST_SUFFIXES

WIDTH_PX = 540


class Sheet(QDialog):
    """A titled dialog that deletes itself when it closes."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def lay_out(
        self, *parts: Part, confirm: str = "", grow: Part = None, aside: tuple[Part, ...] = (None,)
    ) -> None:
        """`aside` stands left of the buttons, and its first part takes the spare room."""
        self.dismiss = dismiss = button(tr("Cancel") if confirm else tr("Close"))
        dismiss.clicked.connect(self.reject)
        buttons = row(*aside, dismiss, grow=aside[0])
        if confirm:
            self.confirm = button(confirm, "primary")
            self.confirm.clicked.connect(self.accept)
            buttons.addWidget(self.confirm)
        self.setLayout(layout := column(label(self.windowTitle(), "title"), *parts, buttons, grow=grow))
        layout.setContentsMargins(24, 20, 24, 20)
        if confirm:
            self.confirm.setDefault(True)

    def event(self, event: QEvent) -> bool:
        """Qt makes no room for wrapped text that comes after the dialog has opened, and would cut it off."""
        is_handled = super().event(event)
        if event.type() == QEvent.Type.LayoutRequest and (layout := self.layout()):
            self.resize(self.width(), max(self.height(), layout.minimumHeightForWidth(self.width())))
        return is_handled

    def make_deliberate(self) -> None:
        """For what cannot be undone: a habitual Enter or Space cancels."""
        self.confirm.setProperty("role", "danger")
        self.dismiss.setDefault(True)
        self.dismiss.setFocus()


class ListSheet(Sheet):
    def __init__(self, parent: QWidget, title: str, entries: Sequence[str]) -> None:
        super().__init__(parent, title)
        self.text = QPlainTextEdit(readOnly=True)
        self.text.setPlainText("\n\n".join(entries))
        self.lay_out(self.text, grow=self.text)
        self.resize(720, 480)


def confirm(parent: QWidget, title: str, text: str, verb: str, on_yes: Callable[[], object]) -> None:
    dialog = Sheet(parent, title)
    dialog.setMinimumWidth(WIDTH_PX)
    dialog.lay_out(label(text, wrap=True), confirm=verb)
    dialog.make_deliberate()
    dialog.accepted.connect(on_yes)
    dialog.open()


def table_patterns(title: str) -> str:
    return f"{title} ({' '.join(f'*{suffix}' for suffix in LIST_SUFFIXES)})"


def choose_path(parent: QWidget, title: str, on_path: Callable[[Path], object], patterns: str = "") -> None:
    """A file that fits the patterns or, without any, a folder."""
    dialog = QFileDialog(parent, title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if patterns:
        dialog.setNameFilters([patterns, tr("All files") + " (*)"])
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile if patterns else QFileDialog.FileMode.Directory)
    dialog.fileSelected.connect(lambda path: on_path(Path(path)))
    dialog.open()


def open_to_save(dialog: QFileDialog, suffixes: dict[str, str], on_path: Callable[[Path], object]) -> None:
    """`suffixes` go by name filter. A name that has none gets that of the chosen filter."""
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(suffixes))
    dialog.setDefaultSuffix(next(iter(suffixes.values())))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
    dialog.fileSelected.connect(lambda path: on_path(Path(path)))
    dialog.open()
