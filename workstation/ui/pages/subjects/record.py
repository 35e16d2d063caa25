"""One subject's record: the form to edit, the samples' creases, and what can be done to it."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from workstation.support.translation import tr
from workstation.ui.actions import Actions
from workstation.ui.background.workers import OnError, Worker
from workstation.ui.pages.contact_sheet import ContactSheet
from workstation.ui.pages.subjects.form import RecordForm
from workstation.ui.text import local_time
from workstation.ui.widgets.faults import explain
from workstation.ui.widgets.parts import ActionButton, Card, EmptyState, column, label, row
from workstation.workflows.desk import Desk
from workstation.workflows.subjects.subject_editing import SubjectRecord, load_record


class RecordView(QStackedWidget):
    changed = Signal()  # `record` is another
    stored = Signal()

    def __init__(self, desk: Desk, actions: Actions, on_error: OnError) -> None:
        super().__init__()
        self.record: SubjectRecord | None = None
        self._desk = desk
        self._on_error = on_error
        self._loader = Worker(self)
        self._key: int | None = None  # on show, or on its way
        self.form = RecordForm(desk)
        self.heading = label(role="heading", wrap=True)
        self.samples = ContactSheet(desk, on_error)
        self.problem = label(role="error", wrap=True)
        self.problem.hide()
        self.undo_merge = ActionButton(actions["undo_merge"])
        self.empty = EmptyState("account-group-outline", tr("No subject to show"), "")
        self.addWidget(Card(column(self.empty)))
        self.addWidget(self._build(actions))
        self.form.stored.connect(self._note_stored)
        self.form.refused.connect(self._note_refusal)

    def _build(self, actions: Actions) -> QWidget:
        def act(name: str, role: str = "") -> ActionButton:
            return ActionButton(actions[name], role)

        deeds = row(
            *map(act, ("record_consent", "merge_records", "export_subject")),
            self.undo_merge,
            None,
            act("erase", "danger"),
        )
        heading = row(self.heading, act("open_sample", "quiet"), grow=self.heading)
        halves = row(gap_px=16)
        halves.addWidget(self.form, 1)
        halves.addLayout(column(heading, self.samples, gap_px=4, grow=self.samples), 1)
        return Card(column(halves, self.problem, deeds, grow=halves))

    def open(self, subject_key: int | None) -> None:
        self.store_edits()
        if subject_key != self._key:
            self._key = subject_key
            self._loader.drop()
            self.problem.hide()
            self._show(None, is_coming=subject_key is not None)
        self.refresh()

    def refresh(self) -> None:
        if self._key is not None:
            self._loader.follow(partial(load_record, self._desk, self._key), self._show, self._on_error)

    def store_edits(self) -> None:
        self.form.store_edits()

    def _show(self, record: SubjectRecord | None, *, is_coming: bool = False) -> None:
        if record != self.record:
            self.samples.tiles.expire()
        self.record = record
        self.undo_merge.setVisible(bool(record and record.last_merge))
        self.form.show_record(record)
        keys = record.sample_keys if record else []
        if keys != self.samples.listed.keys:
            self.samples.fill(keys)
        heading = tr("Samples: {count} · enrolled {time} · click one to correct or move it")
        self.heading.setText(
            heading.format(count=len(keys), time=local_time(record.subject.created_at)) if record else ""
        )
        self.setCurrentIndex(int(record is not None or is_coming))
        self.changed.emit()

    def _note_stored(self) -> None:
        self.problem.hide()
        self.refresh()
        self.stored.emit()

    def _note_refusal(self, error: BaseException) -> None:
        self.refresh()
        self.problem.setText(tr("Not stored.") + f" {explain(error)}")
        self.problem.show()
