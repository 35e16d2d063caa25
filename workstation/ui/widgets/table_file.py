"""Asks where a spreadsheet is to be saved."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from workstation.support.translation import tr
from workstation.ui.widgets.dialogs import open_to_save


def choose_table(parent: QWidget, title: str, stem: str, on_path: Callable[[Path], object]) -> None:
    suffixes = {tr("Excel workbook") + " (*.xlsx)": "xlsx", tr("CSV table") + " (*.csv)": "csv"}
    open_to_save(QFileDialog(parent, title, stem), suffixes, on_path)
