"""One of the lists as a table, loaded as it is scrolled."""

from functools import partial

from PySide6.QtCore import QItemSelectionModel, QModelIndex, Qt, Signal
from PySide6.QtWidgets import QHeaderView

from workstation.ui.background.workers import OnError, Worker
from workstation.ui.pages.check_ins import wording
from workstation.ui.widgets.long_table import Index, LongTable, TitledModel
from workstation.workflows.check_ins import lists
from workstation.workflows.check_ins.lists import Line, Selection
from workstation.workflows.desk import Desk
from workstation.workflows.subjects.details import field_titles

ROW_PX = 30
CELL_MARGIN_PX = 28
MOST_COLUMN_PX = 240
MOST_NOTE_PX = 320

Rows = list[tuple[Line, list[str]]]


class _Model(TitledModel):
    more_wanted = Signal()

    def __init__(self, table: LongTable) -> None:
        self.titles: list[str] = []
        super().__init__(table, self.titles)
        self.rows: Rows = []
        self.has_more = False

    def fill(self, titles: list[str], rows: Rows) -> None:
        self.beginResetModel()
        self.titles[:] = titles
        self.rows = rows
        self.endResetModel()

    def extend(self, rows: Rows) -> None:
        if rows:
            self.beginInsertRows(QModelIndex(), len(self.rows), len(self.rows) + len(rows) - 1)
            self.rows += rows
            self.endInsertRows()

    def canFetchMore(self, parent: Index) -> bool:
        return self.has_more

    def fetchMore(self, parent: Index) -> None:
        self.more_wanted.emit()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def text_at(self, row: int, column: int) -> str:
        return self.rows[row][1][column]


class ListTable(LongTable):
    loaded = Signal()

    def __init__(self, desk: Desk, on_error: OnError) -> None:
        super().__init__(ROW_PX)
        self._desk = desk
        self._on_error = on_error
        self._worker = Worker(self)
        self._wanted: Selection | None = None
        self.selection: Selection | None = None  # what the rows on show answer
        self._field_titles: list[str] = []
        self.lines = _Model(self)
        self.setModel(self.lines)
        self.setWordWrap(False)
        self.setSelectionBehavior(LongTable.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(LongTable.ScrollMode.ScrollPerPixel)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        header.setStretchLastSection(True)
        header.setHighlightSections(False)
        header.show()
        self.lines.more_wanted.connect(self._load_more)

    @property
    def chosen(self) -> Line | None:
        rows = self.selectionModel().selectedRows()
        return self.lines.rows[rows[0].row()][0] if rows else None

    def load(self, selection: Selection) -> None:
        """The same list again keeps its length, its place and its chosen row."""
        least_count = len(self.lines.rows) if selection == self.selection else 0
        submit = self._worker.follow if selection == self._wanted else self._worker.replace
        self._wanted = selection
        submit(partial(self._read, selection, least_count), partial(self._show, selection), self._on_error)

    def forget(self) -> None:
        self._worker.drop()
        self.lines.has_more = False
        self.lines.fill([], [])

    def _read(self, selection: Selection, least_count: int) -> tuple[list[str], Rows, bool]:
        titles = field_titles(self._desk)
        rows: Rows = []
        while True:
            block = self._read_block(selection, titles, rows[-1][0] if rows else None)
            rows += block
            has_more = len(block) == lists.BLOCK_ROWS
            if not has_more or len(rows) >= least_count:
                return titles, rows, has_more

    def _read_block(self, selection: Selection, titles: list[str], after: Line | None) -> Rows:
        rows = []
        for line in lists.lines(self._desk, selection, after):
            cells = wording.cells_of(line, selection).values()
            rows.append((line, [*cells, *(line.fields.get(it, "") for it in titles)]))
        return rows

    def _show(self, selection: Selection, found: tuple[list[str], Rows, bool]) -> None:
        self._field_titles, rows, self.lines.has_more = found
        if selection != self.selection:
            self.selection = selection
            self._fill(selection, rows)
            self.scrollToTop()
        elif rows != self.lines.rows:
            chosen = self.chosen
            top_row = self.verticalScrollBar().value()
            top = self.lines.rows[top_row][0] if 0 < top_row < len(self.lines.rows) else None
            self._fill(selection, rows)
            if (index := self._index_of(chosen)).isValid():
                flag = QItemSelectionModel.SelectionFlag
                self.selectionModel().setCurrentIndex(index, flag.ClearAndSelect | flag.Rows)
            self.updateGeometries()
            moved_top = self._index_of(top)
            self.verticalScrollBar().setValue(moved_top.row() if moved_top.isValid() else top_row)
        self.loaded.emit()

    def _fill(self, selection: Selection, rows: Rows) -> None:
        """The roster's columns come last, or they would push the note and its alert out of view."""
        own_titles = list(wording.cells_of(rows[0][0], selection)) if rows else []
        titles = [*own_titles, *self._field_titles] if rows else []
        self.lines.fill(titles, rows)
        measure = self.fontMetrics().horizontalAdvance
        for place, title in enumerate(titles):
            texts = {title, *(cells[place] for _, cells in rows[: lists.BLOCK_ROWS])}
            most_px = MOST_NOTE_PX if place == len(own_titles) - 1 else MOST_COLUMN_PX
            self.setColumnWidth(place, min(max(map(measure, texts)) + CELL_MARGIN_PX, most_px))

    def _index_of(self, line: Line | None) -> QModelIndex:
        places = (n for n, (it, _) in enumerate(self.lines.rows) if line and it.is_same_row_as(line))
        return self.lines.index(next(places, -1), 0)

    def _load_more(self) -> None:
        if self.selection and self.lines.rows and not self._worker.busy:
            job = partial(self._read_block, self.selection, self._field_titles, self.lines.rows[-1][0])
            self._worker.submit(job, self._append, self._on_error)

    def _append(self, rows: Rows) -> None:
        self.lines.has_more = len(rows) == lists.BLOCK_ROWS
        self.lines.extend(rows)
