"""The audit log, newest first, loaded as it is scrolled."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QModelIndex, QObject, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QPlainTextEdit, QWidget

from workstation.storage.audit import AuditEntry
from workstation.support.translation import tr
from workstation.ui.background.workers import OnError, Worker
from workstation.ui.database.log_filters import LogFilters
from workstation.ui.widgets.dialogs import Sheet
from workstation.ui.widgets.faults import explain
from workstation.ui.widgets.job_bar import JobBar
from workstation.ui.widgets.long_table import Index, LongTable, TitledModel
from workstation.ui.widgets.parts import button, label
from workstation.ui.widgets.table_file import choose_table
from workstation.workflows.access.roles import Duty, is_supervisor
from workstation.workflows.audit_log import reading, wording
from workstation.workflows.audit_log.exporting import export_log
from workstation.workflows.audit_log.reading import LogFilter
from workstation.workflows.check_ins.days import today
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.typed_text import clean_text

ROW_PX = 28
COLUMN_PX = (155, 100, 180, 150, 210, 130)  # the changes have the rest
SIZE_PX = (1280, 660)
WHOLE_ENTRY_PX = 56


class _Entries(TitledModel):
    loaded = Signal()

    def __init__(self, parent: QObject, desk: Desk, worker: Worker, on_error: OnError) -> None:
        people = tr("Subject"), tr("Other subject")
        titles = tr("Time"), tr("Operator"), tr("Event"), tr("Outcome"), *people, tr("Changes")
        super().__init__(parent, titles)
        self._desk = desk
        self._worker = worker
        self._on_error = on_error
        self.rows: list[tuple[str, ...]] = []
        self.has_more = False
        self._wanted = LogFilter()
        self._last: AuditEntry | None = None

    def clear(self) -> None:
        self.beginResetModel()
        self.rows = []
        self.has_more = False
        self._last = None
        self.endResetModel()

    def start_over(self, wanted: LogFilter) -> None:
        self._wanted = wanted
        self.fetchMore(QModelIndex())

    def canFetchMore(self, parent: Index) -> bool:
        return self.has_more

    def fetchMore(self, parent: Index) -> None:
        self.has_more = False
        load = partial(reading.newest_first, self._desk, self._wanted, self._last)
        self._worker.replace(load, self._append, self._on_error)

    def _append(self, entries: list[AuditEntry]) -> None:
        if entries:
            self._last = entries[-1]
            self.has_more = len(entries) == reading.PAGE_ENTRIES
            self.beginInsertRows(QModelIndex(), len(self.rows), len(self.rows) + len(entries) - 1)
            self.rows += wording.rows(entries)
            self.endInsertRows()
        self.loaded.emit()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def text_at(self, row: int, column: int) -> str:
        return self.rows[row][column]


class AuditLog(Sheet):
    def __init__(self, parent: QWidget, desk: Desk, worker: Worker) -> None:
        super().__init__(parent, tr("Audit log"))
        self._desk = desk
        self._worker = worker
        self.filters = LogFilters()
        self.table = LongTable(ROW_PX)
        self.whole_entry = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.note = label(role="muted", wrap=True)
        self.export = button(tr("Export…"))
        self.bar = JobBar()
        self.entries = _Entries(self, desk, worker, self._complain)
        self._arrange()
        self.entries.loaded.connect(self._show_loaded)
        self.table.selectionModel().currentRowChanged.connect(self._show_whole)
        self.filters.changed.connect(self.reload)
        self.export.clicked.connect(self._ask_for_file)
        self.bar.ended.connect(self._allow_export)
        self.finished.connect(self._stop)
        self.reload()
        self.table.setFocus()

    def reload(self) -> None:
        self._worker.drop()
        self.entries.clear()
        self.whole_entry.clear()
        self._allow_export()
        try:
            self.entries.start_over(self.filters.wanted())
        except RefusedError as error:
            self._complain(error)

    def forget_erased(self) -> None:
        self.filters.person.clear()
        self.reload()

    def _arrange(self) -> None:
        self.table.setModel(self.entries)
        self.table.setWordWrap(False)
        self.table.setSelectionBehavior(LongTable.SelectionBehavior.SelectRows)
        header = self.table.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.show()
        for place, width_px in enumerate(COLUMN_PX):
            header.setSectionResizeMode(place, QHeaderView.ResizeMode.Interactive)
            header.resizeSection(place, width_px)
        self.whole_entry.setFixedHeight(WHOLE_ENTRY_PX)
        self.whole_entry.setAccessibleName(tr("The marked entry in full"))
        parts = self.filters, self.table, self.whole_entry, self.bar
        self.lay_out(*parts, grow=self.table, aside=(self.note, self.export))
        self.resize(*SIZE_PX)

    def _allow_export(self) -> None:
        is_allowed = is_supervisor(self._desk)
        self.export.setEnabled(is_allowed and not self.bar.busy)
        hint = tr("Save all that the filters let through, as CSV or xlsx")
        self.export.setToolTip(hint if is_allowed else tr(Duty.EXPORT.value))

    def _show_loaded(self) -> None:
        if not self.filters.has_operators:
            load = partial(reading.operators, self._desk)
            self._worker.submit(load, self.filters.list_operators, self._complain)
        count = len(self.entries.rows)
        if not count:
            self.note.setText(tr("No entry fits these filters."))
            return
        so_far = tr("Newest first. Entries so far: {count:,}. Scroll for more.")
        whole = tr("Newest first. Entries: {count:,}.")
        self.note.setText((so_far if self.entries.has_more else whole).format(count=count))
        if not self.table.currentIndex().isValid():  # or Qt takes End and Page Down for a move to the first
            self.table.selectRow(0)

    def _show_whole(self, index: QModelIndex) -> None:
        cells = self.entries.rows[index.row()] if index.isValid() else ()
        self.whole_entry.setPlainText("   ".join(filter(None, cells)))

    def _complain(self, error: BaseException) -> None:
        self.note.setText(explain(error))
        self.export.setEnabled(False)

    def _ask_for_file(self) -> None:
        choose_table(self, tr("Export the log"), f"crease-log-{today()}", self._export)

    def _export(self, path: Path) -> None:
        def done(count: int) -> None:
            self.reload()
            text = tr("Exported to {path}, not encrypted. Entries: {count:,}.")
            self.bar.report(text.format(path=clean_text(str(path)), count=count))

        job = partial(export_log, self._desk, self.filters.wanted(), path, self.bar.job.report)
        self.bar.run(tr("Exporting"), job, done)
        self._allow_export()

    def _stop(self) -> None:
        """An export is called off, and leaves no file."""
        self._worker.drop()
        self.bar.job.cancel()
        self.bar.job.worker.close()
