"""Tables of any length: they load what they paint, and only that."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, QRect, Qt, QTimer
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from workstation.ui.background.workers import OnError, Worker
from workstation.ui.text import plain_tooltip
from workstation.ui.theme import colours

Value = TypeVar("Value")
Index = QModelIndex | QPersistentModelIndex
MOST_KEPT = 300
TWO_LINES_PX = 44


class LazyCache(Generic[Value]):
    """Each load ends in a repaint, which asks again for what is in view by then."""

    def __init__(
        self,
        view: QAbstractItemView,
        load: Callable[[list[int]], Mapping[int, Value]],
        on_error: OnError,
        batch_size: int,
    ) -> None:
        self._view = view
        self._load = load
        self._on_error = on_error
        self._batch_size = batch_size
        self._worker = Worker(view)
        self._values: dict[int, Value | None] = {}
        self._fresh: set[int] = set()
        self._wanted: list[int] = []

    def get(self, key: int) -> Value | None:
        if key not in self._fresh and len(self._wanted) < self._batch_size:
            if not self._wanted:
                QTimer.singleShot(0, self._view, self._start)
            self._wanted.append(key)
        return self._values.get(key)

    def expire(self) -> None:
        """What is on show stays until its successor is loaded."""
        self._fresh.clear()
        self._worker.drop()
        self._repaint()

    def clear(self) -> None:
        self._values.clear()
        self.expire()

    def _start(self) -> None:
        if self._wanted and not self._worker.busy and self._view.isVisible():
            keys = list(self._wanted)
            self._worker.submit(partial(self._load, keys), partial(self._keep, keys), self._fail)
        elif not self._worker.busy:
            self._wanted.clear()

    def _keep(self, keys: list[int], values: Mapping[int, Value]) -> None:
        for key in keys:
            self._values.pop(key, None)
            self._values[key] = values.get(key)
        self._fresh.update(keys)
        for key in list(self._values)[:-MOST_KEPT]:
            del self._values[key]
            self._fresh.discard(key)
        self._repaint()

    def _fail(self, error: BaseException) -> None:
        self._keep(list(self._wanted), {})
        self._on_error(error)

    def _repaint(self) -> None:
        self._wanted.clear()
        self._view.viewport().update()


class LongTable(QTableView):
    """A table with rows of one height lays nothing out; a list view would visit every row."""

    def __init__(self, row_px: int) -> None:
        super().__init__()
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(row_px)


class KeysModel(QAbstractTableModel):
    """Sample keys as a table. Everything else about a sample is loaded when it is painted."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.keys: list[int] = []
        self.columns = 1

    def fill(self, keys: list[int], columns: int = 1) -> None:
        self.beginResetModel()
        self.keys = keys
        self.columns = columns
        self.endResetModel()

    def key_at(self, index: Index) -> int | None:
        place = index.row() * self.columns + index.column()
        return self.keys[place] if index.isValid() and place < len(self.keys) else None

    def rowCount(self, parent: Index | None = None) -> int:
        return -(-len(self.keys) // self.columns)

    def columnCount(self, parent: Index | None = None) -> int:
        return self.columns

    def data(self, index: Index, role: int = 0) -> None:
        """The views' delegates paint from the key."""


def paint_two_lines(painter: QPainter, place: QRect, title: str, detail: str) -> None:
    for number, (text, ink) in enumerate(((title, colours().text), (detail, colours().muted))):
        line = QRect(place.left(), place.top() + 4 + 18 * number, place.width() - 4, 18)
        painter.setPen(QColor(ink))
        shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, line.width())
        painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, shown)


class TitledModel(QAbstractTableModel):
    """Cells of plain text under column titles. A tooltip gives what a cell cuts short."""

    def __init__(self, parent: QObject, titles: Sequence[str]) -> None:
        super().__init__(parent)
        self._titles = titles

    def text_at(self, row: int, column: int) -> str:
        raise NotImplementedError

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self._titles)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        is_title = orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return self._titles[section] if is_title else None

    def data(self, index: Index, role: int = 0) -> str | None:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.text_at(index.row(), index.column())
        if role == Qt.ItemDataRole.ToolTipRole and (text := self.text_at(index.row(), index.column())):
            return plain_tooltip(text)
        return None
