"""Who is being enrolled, and their consent: type the id, Enter, and Enter again when they agree."""

from functools import partial

from PySide6.QtCore import Qt, Signal

from workstation.support.translation import tr
from workstation.ui.background.workers import Worker
from workstation.ui.pages.enroll.suggestions import Suggestions
from workstation.ui.widgets.faults import explain
from workstation.ui.widgets.field import Field
from workstation.ui.widgets.parts import Card, Icon, Tone, button, column, label, row
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.recognition.badges import us_reading
from workstation.workflows.recognition.id_status import id_status
from workstation.workflows.subjects.roster import Lookup, look_up
from workstation.workflows.typed_text import clean_subject_id, clean_text


class SubjectForm(Card):
    consented = Signal(str, str)  # the subject's id and the consent note
    entered = Signal()  # an id, whose consent is still to come
    edited = Signal()  # the consent given no longer applies

    def __init__(self, desk: Desk) -> None:
        body = column(gap_px=6)
        super().__init__(body)
        self._desk = desk
        self._lookup = Worker(self)
        self.subject = Field(tr("Subject"), tr("Scan a badge, or type an id or name"))
        self.consent = Field(tr("Consent"), tr("What they agree to"))
        self.consent.holds_id = False
        self.agree = button(tr("They agree"))
        self.name = label(role="strong", wrap=True)
        self.name.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._icon = Icon("account-outline", 18)
        self.state = label(role="caption", wrap=True)
        heading = row(label(tr("Subject"), "heading"), self.name, grow=self.name)
        body.addLayout(column(heading, self.subject, gap_px=4))
        consent = row(self.consent, self.agree, gap_px=6, grow=self.consent)
        body.addLayout(column(label(tr("Consent"), "heading"), consent, gap_px=4))
        body.addLayout(row(self._icon, self.state, gap_px=6, grow=self.state))
        self.suggestions = Suggestions(self)
        self.suggestions.itemClicked.connect(self._take_id)
        self.subject.stepped.connect(self.suggestions.step)
        self.subject.left.connect(self._withdraw_suggestions)
        self.subject.returnPressed.connect(self._take_id)
        self.subject.textEdited.connect(self._edit)
        self.consent.textEdited.connect(self._edit)
        self.consent.returnPressed.connect(self._take_consent)
        self.agree.clicked.connect(self._take_consent)
        self.reset()

    @property
    def entered_id(self) -> str:
        """Empty while it is still being typed."""
        return "" if self.subject.hasFocus() else clean_text(self.subject.text())

    def reset(self) -> None:
        """The note stays: a day's subjects mostly agree to the same thing."""
        self._lookup.drop()
        self.subject.clear()
        self.agree.setEnabled(True)
        self._show(Lookup())
        self.subject.setFocus()

    def refuse_rest_of_typing(self) -> None:
        self.subject.refuse_rest_of_typing()
        self._say("keyboard-off-outline", "warn", tr("That came during the scan. Type the id again."))

    def prompt(self) -> None:
        (self.consent if self.subject.text().strip() else self.subject).setFocus()

    def fill(self, typed: str) -> None:
        """As if the id had been typed and entered. Their consent is still to be given."""
        self.subject.setText(clean_text(typed))
        self._edit()
        self._take_id()

    def show_id(self, subject_id: str) -> None:
        """The person who has consented turns out to have this id."""
        self.subject.setText(subject_id)
        self._look_up()

    def _edit(self) -> None:
        self.agree.setEnabled(True)
        self.edited.emit()
        self._look_up()

    def _look_up(self) -> None:
        self._show(Lookup())
        self._lookup.replace(partial(look_up, self._desk, self.subject.text()), self._show, self._complain)

    def _withdraw_suggestions(self) -> None:
        if not self.suggestions.underMouse():  # a click on one takes the focus first
            self.suggestions.offer((), self.subject)

    def _show(self, found: Lookup) -> None:
        self._found = found
        person = found.exact
        self.suggestions.offer(found.suggestions if self.subject.hasFocus() else (), self.subject)
        self.name.setText(person.name if person else "")
        typed = self.subject.text()
        match id_status(typed, found, has_consent=not self.agree.isEnabled()):
            case "joins_record":
                self._say("check-circle", "good", tr("Consent given. Samples join this id’s record."))
            case "taken" if person:
                text = tr("This id is already enrolled (samples: {count}). Go on only for the same person.")
                self._say("account-alert", "warn", text.format(count=person.sample_count))
            case "wrong_layout":
                text = tr("This may be {id}, typed under the wrong keyboard layout. Check it.")
                self._say("keyboard-off-outline", "warn", text.format(id=us_reading(typed)))
            case "unlisted":
                self._say("account-question", "warn", tr("Not on the roster. This makes a new id."))
            case "awaits_consent":
                self._say("account-outline", "muted", tr("Nothing is stored before they agree."))
            case "consented":
                self._say("check-circle", "good", tr("Consent given. It is stored with the samples."))

    def _take_id(self) -> str | None:
        if chosen := self.suggestions.chosen_id:
            self.subject.setText(chosen)
            self._edit()
        self.suggestions.offer((), self.subject)
        try:
            subject_id = clean_subject_id(self.subject.text())
        except RefusedError as error:
            self._complain(error)
            self.subject.setFocus()
            return None
        self.consent.setFocus()
        self.consent.selectAll()
        self.entered.emit()
        return subject_id

    def _take_consent(self) -> None:
        if (subject_id := self._take_id()) is None:
            return
        if not (note := clean_text(self.consent.text())):
            self._say("alert-circle", "bad", tr("Write what they agree to, such as “Door access”."))
            return
        self.consent.deselect()
        if self.agree.isEnabled():
            self.agree.setEnabled(False)
            self._show(self._found)
        self.consented.emit(subject_id, note)

    def _complain(self, error: BaseException) -> None:
        self._say("alert-circle", "bad", explain(error))

    def _say(self, icon: str, tone: Tone, text: str) -> None:
        self._icon.set(icon, tone)
        self.state.setText(text)
