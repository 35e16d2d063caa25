"""Saves what a plot shows: as a picture, or its numbers as CSV."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QFileDialog, QWidget

from workstation.support.csv_escaping import csv_cell, defused
from workstation.support.private_files import replacing, write_private
from workstation.support.translation import tr
from workstation.ui.background.workers import Worker
from workstation.ui.widgets.dialogs import ListSheet, open_to_save
from workstation.ui.widgets.faults import explain

Rows = Iterable[Sequence[object]]  # the header first


class SaveDialog(QFileDialog):
    """It holds a copy of the plot, which may show a person."""


def ask_to_save(plot: QWidget, name: Path, rows: Callable[[], Rows]) -> None:
    """What is saved is what was on show when this was called, whatever the plot shows later."""
    picture = plot.grab().toImage()
    table = list(rows())
    suffixes = {tr("Picture") + " (*.png)": "png"}
    if len(table) > 1:
        suffixes[tr("Numbers") + " (*.csv)"] = "csv"
    dialog = SaveDialog(plot.window(), tr("Save as a picture or CSV"), str(name))
    open_to_save(dialog, suffixes, lambda path: _save(plot.window(), path, picture, table))


def _save(window: QWidget, path: Path, picture: QImage, table: Rows) -> None:
    def report(error: BaseException) -> None:
        ListSheet(window, tr("Not saved"), [explain(error)]).open()

    is_table = path.suffix.lower() == ".csv"
    job = partial(_write_csv, path, table) if is_table else partial(_write_png, path, picture)
    Worker(window).submit(job, lambda _: None, report)


def _write_csv(path: Path, table: Rows) -> None:
    lines = (",".join(map(_cell, row)) + "\r\n" for row in table)
    write_private(path, "".join(lines).encode("utf-8-sig"))


def _cell(value: object) -> str:
    return csv_cell(defused(value)) if isinstance(value, str) else str(value)


def _write_png(path: Path, picture: QImage) -> None:
    with replacing(path) as draft:
        if not picture.save(str(draft), "PNG"):  # type: ignore[call-overload]
            raise OSError(tr("{path} cannot be written. Choose another folder.").format(path=path))
