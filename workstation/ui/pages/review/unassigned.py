"""What can be done with a picture that has no subject: give it one, or delete it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from workstation.support.translation import tr
from workstation.ui.background.workers import Worker
from workstation.ui.pages.subjects.dialogs import SubjectSheet, copy_lines
from workstation.ui.widgets.dialogs import ListSheet
from workstation.ui.widgets.faults import explain
from workstation.ui.widgets.job_bar import JobBar
from workstation.ui.widgets.parts import label
from workstation.workflows.desk import Desk
from workstation.workflows.samples import unassigned
from workstation.workflows.subjects.erasure import Erasure
from workstation.workflows.subjects.roster import Lookup, look_up
from workstation.workflows.subjects.titles import named
from workstation.workflows.typed_text import clean_text


class AssignDialog(SubjectSheet):
    """Says whose the typed id is before it can be confirmed. `on_id` gets the id and a consent note."""

    def __init__(
        self,
        parent: QWidget,
        desk: Desk,
        worker: Worker,
        title: str,
        purpose: str,
        on_id: Callable[[str, str], object],
    ) -> None:
        super().__init__(parent, tr("Give this picture a subject"))
        self._desk = desk
        self._worker = worker
        self._is_new: bool | None = None  # until the id is looked up
        self.subject = QLineEdit(placeholderText=tr("The id of an enrolled or a new subject"))
        self.subject.setAccessibleName(tr("Subject"))
        self.who = label(role="strong", wrap=True)
        self.consent = QLineEdit(purpose, placeholderText=tr("What the new subject agreed to, and how"))
        self.consent.setAccessibleName(tr("Consent"))
        note = tr("It is checked against their hands and everybody else’s, and searched from then on.")
        words = label(title, "strong", wrap=True), label(note, "muted", wrap=True)
        consent = label(tr("Consent"), "heading"), self.consent
        self.lay_out(*words, self.subject, self.who, *consent, confirm=tr("Give"))
        self.subject.setFocus()
        self.subject.textChanged.connect(self._look_up)
        self.consent.textChanged.connect(self._enable)
        self.finished.connect(worker.drop)
        self.accepted.connect(lambda: on_id(self.subject.text(), self.consent.text() if self._is_new else ""))
        self._enable()

    def _look_up(self, typed: str) -> None:
        self._is_new = None
        self._enable()
        job = partial(look_up, self._desk, typed)
        self._worker.replace(job, self._show, lambda error: self.who.setText(explain(error)))

    def _show(self, found: Lookup) -> None:
        typed = clean_text(self.subject.text())
        person = found.exact
        self._is_new = not (person and person.sample_count) if typed else None
        text = tr("A new subject: {subject}.") if self._is_new else tr("Enrolled: {subject}.")
        text = text.format(subject=named(typed, person.name if person else "")) if typed else ""
        if found.suggestions:
            alike = ", ".join(named(it.id, it.name) for it in found.suggestions)
            text += " " + tr("Or did you mean one of these? {subjects}").format(subjects=alike)
        self.who.setText(text)
        self._enable()

    def _enable(self) -> None:
        self.consent.setEnabled(self._is_new is not False)
        has_consent = not self._is_new or bool(clean_text(self.consent.text()))
        self.confirm.setEnabled(self._is_new is not None and has_consent)


class DeleteDialog(SubjectSheet):
    def __init__(
        self, parent: QWidget, title: str, key: int, listed: list[int], on_keys: Callable[[list[int]], object]
    ) -> None:
        """`listed` are the pictures with no subject in the list on show."""
        super().__init__(parent, tr("Delete this picture for good?"))
        others = [it for it in listed if it != key]
        also = tr("Also delete the other pictures with no subject in this list: {count:,}")
        self.others = QCheckBox(also.format(count=len(others)))
        note = tr("It leaves this database with its corrections. It cannot be undone.")
        words = label(title, "strong", wrap=True), label(note, wrap=True)
        self.lay_out(*words, self.others, confirm=tr("Delete"))
        self.others.setVisible(bool(others))
        self.make_deliberate()
        self.accepted.connect(lambda: on_keys([key, *others] if self.others.isChecked() else [key]))


def delete_pictures(bar: JobBar, desk: Desk, keys: list[int]) -> None:
    def done(result: Erasure) -> None:
        def list_copies() -> None:
            ListSheet(bar.window(), tr("Copies that still hold them"), copy_lines(result.copies)).open()

        text = tr("Pictures deleted: {count:,}.").format(count=result.sample_count)
        if result.copies:
            text += " " + tr("Earlier copies that still hold them: %n.", "", len(result.copies))
        bar.report(text, *([(tr("Show the copies"), list_copies)] if result.copies else []))

    bar.run(tr("Deleting"), partial(unassigned.delete, desk, keys), done, can_cancel=False)
