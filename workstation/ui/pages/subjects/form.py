"""The editable part of a record: id, name, alert, a line for each field, and notes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QLineEdit, QPlainTextEdit, QScrollArea, QWidget

from workstation.storage.records import Consent, Subject
from workstation.support.translation import tr
from workstation.ui.background.workers import Worker
from workstation.ui.text import local_time, plain_tooltip
from workstation.ui.widgets.parts import column, holding, label
from workstation.workflows.desk import Desk
from workstation.workflows.subjects.detail_editing import set_alert, set_value
from workstation.workflows.subjects.subject_editing import SubjectRecord, edit_field
from workstation.workflows.typed_text import MAX_NAME_CHARS

BOX_HEIGHT_PX = 56
ACROSS = 3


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


@dataclass
class _Line:
    widget: QLineEdit | _Notes
    read: Callable[[Subject], str]
    write: Callable[[int, str], None]  # takes the subject's key, and blocks
    given: str = ""  # what it held before the operator typed


def _consent_line(consent: Consent) -> str:
    return f"{local_time(consent.given_at)} · {consent.purpose} · {consent.operator}"


def _field_of(title: str, subject: Subject) -> str:
    return dict(subject.fields).get(title, "")


class RecordForm(QScrollArea):
    """Each line is stored when it is left."""

    stored = Signal()
    refused = Signal(object)  # the error

    def __init__(self, desk: Desk) -> None:
        super().__init__(widgetResizable=True)
        self._desk = desk
        self._edits = Worker(self)
        self._key: int | None = None
        self.id = QLineEdit()
        self.name = QLineEdit(maxLength=MAX_NAME_CHARS)
        self.alert = QLineEdit(placeholderText=tr("None"))
        self.alert.setToolTip(plain_tooltip(tr('Such as "Do not admit". It takes over the verdict.')))
        self.notes = _Notes(tabChangesFocus=True)
        self.consents = QPlainTextEdit(readOnly=True, placeholderText=tr("None is on record."))
        self.fields: dict[str, QLineEdit] = {}  # by title
        self._own_lines = [
            self._own_line(self.id, "id"),
            self._own_line(self.name, "name"),
            self._line(self.alert, lambda it: it.alert, partial(set_alert, desk)),
            self._own_line(self.notes, "notes"),
        ]
        self._field_lines: list[_Line] = []
        self._field_grid = QGridLayout()
        self._build()

    def show_record(self, record: SubjectRecord | None) -> None:
        """What is being typed stays."""
        if record and record.field_titles != list(self.fields):
            self._offer_fields(record.field_titles)
        self._key = record.subject.key if record else None
        for line in self._own_lines + self._field_lines:
            text = line.read(record.subject) if record else ""
            is_untouched = line.widget.text() == line.given and not self._edits.busy
            if record is None or (is_untouched and text != line.widget.text()):
                line.widget.setText(text)
                line.given = text
                if isinstance(line.widget, QLineEdit):
                    line.widget.setCursorPosition(0)
            line.widget.setReadOnly(record is None)
        consents = "\n".join(map(_consent_line, reversed(record.consents))) if record else ""
        if consents != self.consents.toPlainText():
            self.consents.setPlainText(consents)

    def store_edits(self) -> None:
        for line in self._own_lines + self._field_lines:
            self._store(line)

    def _build(self) -> None:
        first = QGridLayout()
        _fill(first, {tr("Id"): self.id, tr("Name"): self.name, tr("Alert"): self.alert}, ACROSS)
        last = QGridLayout()
        boxes: dict[str, QWidget] = {tr("Notes"): self.notes, tr("Consents, newest first"): self.consents}
        _fill(last, boxes, len(boxes))
        for box in boxes.values():
            box.setFixedHeight(BOX_HEIGHT_PX)
        self.setWidget(holding(column(first, self._field_grid, last, None, gap_px=4)))
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def _offer_fields(self, titles: list[str]) -> None:
        self.store_edits()
        while item := self._field_grid.takeAt(0):
            if widget := item.widget():
                widget.hide()
                widget.deleteLater()
        self.fields = {title: QLineEdit() for title in titles}
        self._field_lines = [
            self._line(widget, partial(_field_of, title), partial(self._write_field, title))
            for title, widget in self.fields.items()
        ]
        _fill(self._field_grid, dict(self.fields), ACROSS)
        for earlier, later in pairwise([self.alert, *self.fields.values(), self.notes]):
            QWidget.setTabOrder(earlier, later)

    def _write_field(self, title: str, key: int, text: str) -> None:
        set_value(self._desk, key, title, text)

    def _own_line(self, widget: QLineEdit | _Notes, name: str) -> _Line:
        return self._line(
            widget, lambda it: getattr(it, name), lambda key, text: edit_field(self._desk, key, name, text)
        )

    def _line(
        self, widget: QLineEdit | _Notes, read: Callable[[Subject], str], write: Callable[[int, str], None]
    ) -> _Line:
        line = _Line(widget, read, write)
        widget.editingFinished.connect(partial(self._store, line))
        return line

    def _store(self, line: _Line) -> None:
        text = line.widget.text()
        before = line.given
        key = self._key
        if key is None or text == before:
            return

        def refused(error: BaseException) -> None:
            if key == self._key and line.widget is not self.id:  # a long text stays, to be shortened
                line.given = before
            self.refused.emit(error)

        line.given = text
        self._edits.submit(partial(line.write, key, text), lambda _: self.stored.emit(), refused)


def _fill(grid: QGridLayout, widgets: dict[str, QWidget], across: int) -> None:
    grid.setVerticalSpacing(2)
    for side in range(across):
        grid.setColumnStretch(side, 1)
    for place, (title, widget) in enumerate(widgets.items()):
        line, side = divmod(place, across)
        grid.addWidget(_heading(title), 2 * line, side)
        grid.addWidget(widget, 2 * line + 1, side)
        widget.setAccessibleName(title)
        widget.setAcceptDrops(False)


def _heading(title: str) -> QLabel:
    heading = label(title, "heading")
    heading.setMinimumWidth(1)  # or a long title would widen its column
    heading.setToolTip(plain_tooltip(title))
    return heading
