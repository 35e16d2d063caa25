"""Admitting somebody on other proof than the hand, or refusing them, with a reason."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QWidget

from workstation.support.translation import tr
from workstation.ui.background.workers import Worker
from workstation.ui.pages.subjects.dialogs import SubjectSheet
from workstation.ui.widgets.faults import explain
from workstation.ui.widgets.parts import label
from workstation.workflows.check_ins import recording
from workstation.workflows.check_ins.recording import CheckIn
from workstation.workflows.desk import Desk
from workstation.workflows.subjects.details import Details, details_of, people_like
from workstation.workflows.subjects.titles import named

USUAL_HEIGHT_PX = 76
MOST_SUGGESTED = 4
_STEPS: dict[int, int] = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}


class RulingDialog(SubjectSheet):
    """It stores the ruling itself. With an empty `subject_id`, it asks for the id first."""

    decided = Signal(CheckIn)

    def __init__(self, parent: QWidget, desk: Desk, subject_id: str, is_admitting: bool) -> None:
        super().__init__(parent, tr("Admit on other proof") if is_admitting else tr("Refuse entry"))
        self._desk = desk
        self._rule = recording.admit if is_admitting else recording.refuse
        self._looking = Worker(self)
        self._storing = Worker(self)
        self.subject = QLineEdit(subject_id, placeholderText=tr("Their id"))
        self.person = label(subject_id, "strong", wrap=True)
        self.fields = label(role="muted", wrap=True)
        self.alert = label(role="error", wrap=True)
        self.reason = QLineEdit(placeholderText=tr("Type the reason, or choose one with Down"))
        self.usual = QListWidget()
        self.problem = label(role="error", wrap=True)
        for field in (self.subject, self.reason):
            field.setAccessibleName(field.placeholderText())
        self.usual.addItems(_usual_reasons(is_admitting))
        self.usual.setFixedHeight(USUAL_HEIGHT_PX)
        self.usual.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.lay_out(
            *(self.subject, self.person, self.fields, self.alert, self.reason, self.usual, self.problem),
            confirm=tr("Admit") if is_admitting else tr("Refuse"),
        )
        self.subject.setVisible(not subject_id)
        self.alert.hide()
        (self.reason if subject_id else self.subject).setFocus()
        self.usual.currentTextChanged.connect(self.reason.setText)
        self.subject.textChanged.connect(self._look_up)
        self._look_up(subject_id)

    def _look_up(self, typed: str) -> None:
        def find() -> tuple[Details | None, list[Details]]:
            exact = details_of(self._desk, typed)
            return exact, [] if exact else people_like(self._desk, typed, MOST_SUGGESTED)

        self.problem.clear()
        if typed.strip():
            self._looking.replace(find, lambda found: self._show_person(*found), self._complain)
        else:
            self._looking.drop()
            self._show_person(None, [])

    def _show_person(self, exact: Details | None, alike: list[Details]) -> None:
        nobody = tr("Nobody has this id.") if self.subject.text().strip() else ""
        self.person.setText(named(exact.id, exact.name) if exact else nobody)
        columns = " · ".join(f"{title}: {value}" for title, value in exact.fields.items()) if exact else ""
        self.fields.setText(columns or "\n".join(named(it.id, it.name) for it in alike))
        alert = exact.alert if exact else ""
        self.alert.setText(tr("Alert: {alert}").format(alert=alert) if alert else "")
        self.alert.setVisible(bool(alert))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _STEPS:
            self.usual.setCurrentRow((self.usual.currentRow() + _STEPS[event.key()]) % self.usual.count())
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.subject.hasFocus():
            self.reason.setFocus()
        else:
            super().keyPressEvent(event)

    def accept(self) -> None:
        if not self._storing.busy:
            job = partial(self._rule, self._desk, self.subject.text(), self.reason.text())
            self._storing.submit(job, self._conclude, self._complain)

    def _conclude(self, made: CheckIn) -> None:
        super().accept()
        self.decided.emit(made)

    def done(self, result: int) -> None:
        """It stays while a ruling is being stored: Esc could no longer call that off."""
        if not self._storing.busy:
            self._looking.close()
            self._storing.close()
            super().done(result)

    def _complain(self, error: BaseException) -> None:
        self.problem.setText(explain(error))


def _usual_reasons(is_admitting: bool) -> list[str]:
    if is_admitting:
        return [tr("Showed a photo id"), tr("Known to the operator"), tr("A supervisor allowed it")]
    return [tr("No proof of who they are"), tr("Not allowed in"), tr("Came too late")]
