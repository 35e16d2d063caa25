"""One subject's record: id, name and notes to edit, consents, and the samples' creases."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QPlainTextEdit, QStackedWidget, QWidget

from workstation.storage.records import Consent
from workstation.support.translation import tr
from workstation.ui.actions import Actions
from workstation.ui.background.workers import OnError, Worker
from workstation.ui.pages.contact_sheet import ContactSheet
from workstation.ui.text import local_time
from workstation.ui.widgets.faults import explain
from workstation.ui.widgets.parts import ActionButton, Card, EmptyState, column, label, row
from workstation.workflows.desk import Desk
from workstation.workflows.subjects.subject_editing import SubjectRecord, edit_field, load_record
from workstation.workflows.typed_text import MAX_NAME_CHARS

BOX_HEIGHT_PX = 66


class _Notes(QPlainTextEdit):
    """As much like a one-line field as the record needs."""

    editingFinished = Signal()

    def text(self) -> str:
        return self.toPlainText()

    def setText(self, text: str) -> None:
        self.setPlainText(text)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.editingFinished.emit()


def _consent_line(consent: Consent) -> str:
    return f"{local_time(consent.given_at)} · {consent.purpose} · {consent.operator}"


class RecordView(QStackedWidget):
    """Each field is stored when it is left."""

    changed = Signal()  # `record` is another
    stored = Signal()

    def __init__(self, desk: Desk, actions: Actions, on_error: OnError) -> None:
        super().__init__()
        self.record: SubjectRecord | None = None
        self._desk = desk
        self._on_error = on_error
        self._loader = Worker(self)
        self._edits = Worker(self)
        self._key: int | None = None  # on show, or on its way
        self.id = QLineEdit()
        self.name = QLineEdit(maxLength=MAX_NAME_CHARS)
        self.notes = _Notes(tabChangesFocus=True)
        self.consents = QPlainTextEdit(readOnly=True)
        self._fields: dict[str, QLineEdit | _Notes] = {"id": self.id, "name": self.name, "notes": self.notes}
        self._given = dict.fromkeys(self._fields, "")  # what each held before the operator typed
        self.heading = label(role="heading")
        self.samples = ContactSheet(desk, on_error)
        self.problem = label(role="error", wrap=True)
        self.problem.hide()
        self.undo_merge = ActionButton(actions["undo_merge"])
        self.empty = EmptyState("account-group-outline", tr("No subject to show"), "")
        self.addWidget(Card(column(self.empty)))
        self.addWidget(self._build(actions))
        for name, field in self._fields.items():
            field.editingFinished.connect(partial(self._store, name))

    def _build(self, actions: Actions) -> QWidget:
        def act(name: str, role: str = "") -> ActionButton:
            return ActionButton(actions[name], role)

        grid = QGridLayout()
        whole = QWidget()
        grid.setVerticalSpacing(4)
        titles = tr("Id"), tr("Name"), tr("Notes"), tr("Consents, newest first")
        for place, (title, field) in enumerate(
            zip(titles, (*self._fields.values(), self.consents), strict=True)
        ):
            line, side = divmod(place, 2)
            grid.addWidget(label(title, "heading"), 2 * line, side)
            grid.addWidget(field, 2 * line + 1, side)
            grid.setColumnStretch(side, 1)
            field.setAccessibleName(title)
            field.setAcceptDrops(False)
        for box in (self.notes, self.consents):
            box.setFixedHeight(BOX_HEIGHT_PX)
        self.consents.setPlaceholderText(tr("None is on record."))
        deeds = row(
            *map(act, ("record_consent", "merge_records", "export_subject")),
            self.undo_merge,
            None,
            act("erase", "danger"),
        )
        heading = row(self.heading, None, act("open_sample", "quiet"))
        samples = Card(column(heading, self.samples, gap_px=4, grow=self.samples))
        whole.setLayout(column(Card(column(grid, self.problem, deeds)), samples, grow=samples))
        return whole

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
        for name in self._fields:
            self._store(name)

    def _show(self, record: SubjectRecord | None, *, is_coming: bool = False) -> None:
        if record != self.record:
            self.samples.tiles.expire()
        self.record = record
        self.undo_merge.setVisible(bool(record and record.last_merge))
        for name, field in self._fields.items():
            text = getattr(record.subject, name) if record else ""
            is_untouched = field.text() == self._given[name] and not self._edits.busy
            if record is None or (is_untouched and text != field.text()):
                field.setText(text)
                self._given[name] = text
            field.setReadOnly(record is None)
        consents = "\n".join(map(_consent_line, reversed(record.consents))) if record else ""
        if consents != self.consents.toPlainText():
            self.consents.setPlainText(consents)
        keys = record.sample_keys if record else []
        if keys != self.samples.listed.keys:
            self.samples.fill(keys)
        heading = tr("Samples: {count} · enrolled {time} · click one to correct or move it")
        self.heading.setText(
            heading.format(count=len(keys), time=local_time(record.subject.created_at)) if record else ""
        )
        self.setCurrentIndex(int(record is not None or is_coming))
        self.changed.emit()

    def _store(self, name: str) -> None:
        text = self._fields[name].text()
        before = self._given[name]
        key = self._key
        if self.record is None or key is None or text == before:
            return

        def done(_: None) -> None:
            self.problem.hide()
            self.refresh()
            self.stored.emit()

        def refused(error: BaseException) -> None:
            if key == self._key and name != "id":  # long notes stay, to be shortened
                self._given[name] = before
            self.refresh()
            self.problem.setText(tr("Not stored.") + f" {explain(error)}")
            self.problem.show()

        self._given[name] = text
        self._edits.submit(partial(edit_field, self._desk, key, name, text), done, refused)
