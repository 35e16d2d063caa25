"""The audit log, newest first, loaded as it is scrolled."""

from functools import partial

from PySide6.QtCore import QModelIndex, QObject, Qt
from PySide6.QtWidgets import QComboBox, QHeaderView, QWidget

from workstation.storage.audit import AuditAction, AuditEntry, Mention
from workstation.support.translation import tr
from workstation.ui.background.workers import OnError, Worker
from workstation.ui.pages.pair import named
from workstation.ui.text import local_time
from workstation.ui.widgets.dialogs import Sheet
from workstation.ui.widgets.faults import explain
from workstation.ui.widgets.long_table import Index, LongTable, TitledModel
from workstation.ui.widgets.parts import label, row
from workstation.workflows import audit
from workstation.workflows.desk import Desk

BLOCK_ROWS = 200
ROW_PX = 28
COLUMN_PX = (140, 130, 170, 120)  # the subjects' columns share the rest


def _events() -> dict[AuditAction, str]:
    return {
        "enroll": tr("Enrollment"),
        "search": tr("Search"),
        "verify": tr("Verification"),
        "decision": tr("Operator’s decision"),
        "edit": tr("Record edited"),
        "move": tr("Sample moved"),
        "merge_records": tr("Records merged"),
        "undo_merge": tr("Merge undone"),
        "admit": tr("Admitted by other proof"),
        "turn_away": tr("Refused entry"),
        "check_in_retention": tr("Check-ins’ retention set"),
        "erase": tr("Erasure"),
        "export": tr("Export"),
        "backup": tr("Backup"),
        "restore": tr("Restore"),
        "merge_database": tr("Database merged"),
        "passphrase": tr("Passphrase changed"),
        "retention": tr("Retention period set"),
        "risk": tr("Risk changed"),
        "failed_unlock": tr("Failed unlock"),
        "handover": tr("Handover"),
        "correction": tr("Sample corrected"),
        "abandoned": tr("Enrollment abandoned"),
        "vouch": tr("Other hand confirmed"),
        "accept": tr("Sample accepted"),
        "reject": tr("Sample rejected"),
    }


def _person(mention: Mention | None) -> str:
    if mention is None:
        return ""
    if mention.subject_id is None:
        return tr("Erased (record {id})").format(id=mention.record_id[:8])
    then = named(mention.subject_id or tr("Record {id}").format(id=mention.record_id[:8]), mention.name)
    return tr("{then} (now {now})").format(then=then, now=named(*mention.now)) if mention.now else then


def _cells(entries: list[AuditEntry]) -> list[tuple[str, ...]]:
    events = _events()
    outcomes = {
        "": "",
        "match": tr("Match"),
        "review": tr("Review"),
        "no_match": tr("No match"),
        "unusable": tr("Not usable"),
        "same": tr("Same person"),
        "different": tr("Different people"),
        "refused": tr("Refused"),
    }
    return [
        (
            local_time(it.at),
            it.operator,
            events[it.action],
            outcomes[it.outcome],
            _person(it.subject),
            _person(it.other),
        )
        for it in entries
    ]


class _Entries(TitledModel):
    def __init__(self, parent: QObject, desk: Desk, worker: Worker, on_error: OnError) -> None:
        titles = tr("Time"), tr("Operator"), tr("Event"), tr("Outcome"), tr("Subject"), tr("Other subject")
        super().__init__(parent, titles)
        self._desk = desk
        self._worker = worker
        self._on_error = on_error
        self.rows: list[tuple[str, ...]] = []
        self._action: AuditAction | None = None
        self._last_key: int | None = None
        self._has_more = False

    def start_over(self, action: AuditAction | None) -> None:
        self.beginResetModel()
        self.rows = []
        self._action = action
        self._last_key = None
        self.fetchMore(QModelIndex())
        self.endResetModel()

    def canFetchMore(self, parent: Index) -> bool:
        return self._has_more

    def fetchMore(self, parent: Index) -> None:
        self._has_more = False
        load = partial(audit.entries, action=self._action, before_key=self._last_key, limit=BLOCK_ROWS)
        self._worker.replace(partial(load, self._desk), self._append, self._on_error)

    def _append(self, entries: list[AuditEntry]) -> None:
        if entries:
            self._last_key = entries[-1].key
            self._has_more = len(entries) == BLOCK_ROWS
            self.beginInsertRows(QModelIndex(), len(self.rows), len(self.rows) + len(entries) - 1)
            self.rows += _cells(entries)
            self.endInsertRows()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def text_at(self, row: int, column: int) -> str:
        return self.rows[row][column]


class AuditLog(Sheet):
    def __init__(self, parent: QWidget, desk: Desk, worker: Worker) -> None:
        super().__init__(parent, tr("Audit log"))
        self.kind = QComboBox()
        self.table = LongTable(ROW_PX)
        self.note = label(tr("Newest first. Of an erased person, only a random record id remains."), "muted")
        self.entries = _Entries(self, desk, worker, lambda error: self.note.setText(explain(error)))
        self.kind.addItem(tr("All events"), None)
        for action, title in _events().items():
            self.kind.addItem(title, action)
        self.kind.setAccessibleName(tr("Which events are listed"))
        self.table.setModel(self.entries)
        self.table.setWordWrap(False)
        self.table.setSelectionBehavior(LongTable.SelectionBehavior.SelectRows)
        header = self.table.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.show()
        for place, width_px in enumerate(COLUMN_PX):
            header.setSectionResizeMode(place, QHeaderView.ResizeMode.Interactive)
            header.resizeSection(place, width_px)
        self.lay_out(row(self.kind, self.note, None), self.table, grow=self.table)
        self.resize(1080, 640)
        self.entries.rowsInserted.connect(self._mark_newest)
        self.kind.currentIndexChanged.connect(self.reload)
        self.finished.connect(worker.drop)
        self.reload()
        self.table.setFocus()

    def reload(self) -> None:
        self.entries.start_over(self.kind.currentData())

    def _mark_newest(self) -> None:
        """With no row marked, Qt takes End and Page Down for a move to the first."""
        if not self.table.currentIndex().isValid():
            self.table.selectRow(0)
