"""Who is being enrolled, and their consent: type the id, Enter, and Enter again when they agree."""

from functools import partial

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit

from workstation.storage.records import Subject
from workstation.ui.faults import explain
from workstation.ui.sources.photos import holds_photo
from workstation.ui.text import tr
from workstation.ui.widgets import Card, Icon, Tone, button, column, label, row
from workstation.ui.workers import Worker
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.text import clean_subject_id, clean_text


class _Field(QLineEdit):
    """Leaves dropped and pasted photos to the window."""

    def __init__(self, name: str, placeholder: str) -> None:
        super().__init__(placeholderText=placeholder)
        self.setAcceptDrops(False)
        self.setAccessibleName(name)

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and event.matches(QKeySequence.StandardKey.Paste)
            and holds_photo(QApplication.clipboard().mimeData())
        ):
            return False
        return super().event(event)


class SubjectForm(Card):
    consented = Signal(str, str)  # the subject's id and the consent note
    edited = Signal()  # the consent given no longer applies

    def __init__(self, desk: Desk) -> None:
        body = column(gap_px=6)
        super().__init__(body)
        self._desk, self._lookup = desk, Worker(self)
        self.subject = _Field(tr("Subject"), tr("Type an id, then Enter"))
        self.consent = _Field(tr("Consent"), tr("What they agree to"))
        self.agree = button(tr("They agree"))
        self._icon, self.state = Icon("mdi6.account-outline", 18), label(role="caption", wrap=True)
        body.addLayout(column(label(tr("Subject"), "heading"), self.subject, gap_px=4))
        consent = row(self.consent, self.agree, gap_px=6, grow=self.consent)
        body.addLayout(column(label(tr("Consent"), "heading"), consent, gap_px=4))
        body.addLayout(row(self._icon, self.state, gap_px=6, grow=self.state))
        self.subject.returnPressed.connect(self._take_id)
        self.subject.textEdited.connect(self._edit)
        self.consent.textEdited.connect(self._edit)
        self.consent.returnPressed.connect(self._take_consent)
        self.agree.clicked.connect(self._take_consent)
        self.reset()

    def reset(self) -> None:
        """The note stays: a day's subjects mostly agree to the same thing."""
        self._lookup.drop()
        self.subject.clear()
        self.agree.setEnabled(True)
        self._show_record(None)
        self.subject.setFocus()

    def prompt(self) -> None:
        (self.consent if self.subject.text().strip() else self.subject).setFocus()

    def _edit(self) -> None:
        self.agree.setEnabled(True)
        self._show_record(None)
        self.edited.emit()
        self._lookup.replace(
            partial(self._desk.subject, self.subject.text()), self._show_record, self._complain
        )

    def _show_record(self, known: Subject | None) -> None:
        self._known = known
        if known:
            text = tr("This id is already enrolled (samples: {count}). Go on only for the same person.")
            self._say("mdi6.account-alert", "warn", text.format(count=known.sample_count))
        elif self.agree.isEnabled():
            self._say("mdi6.account-outline", "muted", tr("Nothing is stored before they agree."))
        else:
            self._say("mdi6.check-circle", "good", tr("Consent given. It is stored with the samples."))

    def _take_id(self) -> str | None:
        try:
            subject_id = clean_subject_id(self.subject.text())
        except RefusedError as error:
            self._complain(error)
            self.subject.setFocus()
            return None
        self.consent.setFocus()
        self.consent.selectAll()
        return subject_id

    def _take_consent(self) -> None:
        if (subject_id := self._take_id()) is None:
            return
        if not (note := clean_text(self.consent.text())):
            self._say("mdi6.alert-circle", "bad", tr("Write what they agree to, such as “Door access”."))
            return
        self.consent.deselect()
        if self.agree.isEnabled():
            self.agree.setEnabled(False)
            self._show_record(self._known)
        self.consented.emit(subject_id, note)

    def _complain(self, error: BaseException) -> None:
        self._say("mdi6.alert-circle", "bad", explain(error))

    def _say(self, icon: str, tone: Tone, text: str) -> None:
        self._icon.set(icon, tone)
        self.state.setText(text)
