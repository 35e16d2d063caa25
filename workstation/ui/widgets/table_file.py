"""Asks where a spreadsheet is to be saved."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from workstation.support.translation import tr


def choose_table(parent: QWidget, title: str, stem: str, on_path: Callable[[Path], object]) -> None:
    """A name with no suffix gets that of the chosen kind."""
    suffixes = {tr("Excel workbook") + " (*.xlsx)": "xlsx", tr("CSV table") + " (*.csv)": "csv"}
    dialog = QFileDialog(parent, title, stem)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(suffixes))
    dialog.setDefaultSuffix("xlsx")
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
    dialog.fileSelected.connect(lambda path: on_path(Path(path)))
    dialog.open()
