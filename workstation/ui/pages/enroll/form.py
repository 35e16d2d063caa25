"""Who is being enrolled, and their consent: type the id, Enter, and Enter again when they agree."""

from functools import partial

from PySide6.QtCore import Qt, Signal

from workstation.support.translation import tr
from workstation.ui.actions import Handlers
from workstation.ui.background.workers import Worker
from workstation.ui.pages.enroll.id_advice import advice_on, namesake_listed, swap_explained
from workstation.ui.pages.enroll.suggestions import Suggestions
from workstation.ui.pages.page import Page
from workstation.ui.widgets.faults import explain
from workstation.ui.widgets.field import Field
from workstation.ui.widgets.parts import Card, Icon, Tone, ToolButton, button, column, label, row
from workstation.workflows.errors import RefusedError
from workstation.workflows.typed_text import MAX_NAME_CHARS, clean_name, clean_subject_id, clean_text
from workstation.workflows.visits.listed_people import Finding, find, ids_meant_by
from workstation.workflows.visits.visit import Visit


class SubjectForm(Card):
    consented = Signal(str, str)  # the subject's id and the consent note
    entered = Signal()  # an id, whose consent is still to come
    edited = Signal()  # the consent given no longer applies
    ambiguous = Signal(int)  # what was entered may mean so many people
    named = Signal()  # `typed_name` is new
    changed = Signal()  # `handlers` has a new answer

    def __init__(self, page: Page) -> None:
        body = column(gap_px=6)
        super().__init__(body)
        self._desk = page.context.desk
        self._lookup = Worker(self)
        self._wants_names = False  # since the operator has asked for the field once
        self.subject = Field(tr("Subject"), tr("Scan a badge, or type an id or name"))
        self.walk_in = Field(tr("Name"), tr("Name, if you wish (Shift+Tab)"))
        self.walk_in.setMaxLength(MAX_NAME_CHARS)
        self.consent = Field(tr("Consent"), tr("What they agree to"))
        self.walk_in.holds_id = self.consent.holds_id = False
        self.agree = button(tr("They agree"))
        self.name = label(role="strong", wrap=True)
        self.name.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._add_name = ToolButton.of(page.context.actions["name_walk_in"])
        self.details = label(role="caption", wrap=True)
        self.alert = label(role="error", wrap=True)
        self._icon = Icon("account-outline", 18)
        self.state = label(role="caption", wrap=True)
        heading = row(label(tr("Subject"), "heading"), self.name, self._add_name, grow=self.name)
        body.addLayout(column(heading, self.subject, self.walk_in, self.details, self.alert, gap_px=4))
        consent = row(self.consent, self.agree, gap_px=6, grow=self.consent)
        body.addLayout(column(label(tr("Consent"), "heading"), consent, gap_px=4))
        body.addLayout(row(self._icon, self.state, gap_px=6, grow=self.state))
        self.suggestions = Suggestions(page)
        self._connect()
        self.reset()

    def _connect(self) -> None:
        self.suggestions.itemClicked.connect(self._take_id)
        self.subject.stepped.connect(self.suggestions.step)
        self.subject.left.connect(self._withdraw_suggestions)
        self.subject.returnPressed.connect(self._take_id)
        self.subject.textEdited.connect(self._edit_id)
        self.walk_in.left.connect(self.finish_name)
        self.walk_in.returnPressed.connect(self._leave_name)
        self.consent.textEdited.connect(self._withdraw_consent)
        self.consent.returnPressed.connect(self._take_consent)
        self.agree.clicked.connect(self._take_consent)

    @property
    def entered_id(self) -> str:
        """Empty while it is still being typed."""
        return "" if self.subject.hasFocus() else clean_text(self.subject.text())

    @property
    def _is_nameless(self) -> bool:
        return bool(self.subject.text().strip()) and not self.name.text()

    def handlers(self) -> Handlers:
        return {"name_walk_in": self._ask_name} if self._is_nameless else {}

    def reset(self) -> None:
        """The note stays: a day's subjects mostly agree to the same thing."""
        self.finish_name()
        self._lookup.drop()
        self.subject.clear()
        self.subject.setFocus()
        self.agree.setEnabled(True)
        self._forget_person()

    def recall_wording(self, wording: str) -> None:
        if not self.consent.text():
            self.consent.setText(wording)
            self.consent.setCursorPosition(0)

    def refuse_rest_of_typing(self) -> None:
        self.subject.refuse_rest_of_typing()
        self._say("keyboard-off-outline", "warn", tr("That came during the scan. Type the id again."))

    def prompt(self) -> None:
        (self.consent if self.subject.text().strip() else self.subject).setFocus()

    def fill(self, typed: str) -> None:
        """As if the id had been typed and entered. Their consent is still to be given."""
        self.subject.setText(clean_text(typed))
        self._edit_id()
        self._take_id()

    def show_visit(self, visit: Visit) -> None:
        """One that is taken up again, or whose person turns out to have another id."""
        self.subject.setText(visit.subject_id)
        self.agree.setEnabled(False)
        self._forget_person()
        self._is_entered = True
        self.typed_name = visit.name
        self.walk_in.setText(visit.name)
        self.look_up()

    def look_up(self) -> None:
        self._lookup.replace(partial(find, self._desk, self.subject.text()), self._found, self._complain)

    # The id

    def _forget_person(self) -> None:
        self.is_new_id = False  # the operator has chosen it over the people whom it may mean
        self.typed_name = ""
        self._is_entered = False
        self._swapped_text = ""  # that was entered, and gave way to the id of whom it meant
        self.walk_in.setText("")
        self._show(Finding())

    def _edit_id(self) -> None:
        self._forget_person()
        self._withdraw_consent()
        self.look_up()

    def _found(self, finding: Finding) -> None:
        self._show(finding)
        if self._is_entered and finding.meant and not self.is_new_id:  # Enter was quicker than the search
            self._withdraw_consent()
            self._take_id()

    def _take_id(self) -> str | None:
        if chosen := self.suggestions.chosen_id:
            self._choose(chosen)
        meant = () if self.is_new_id else self._finding.meant
        typed = clean_text(self.subject.text())
        if len(meant) > 1:
            self._is_entered = False
            self.subject.setFocus()
            self._show(self._finding)
            self.ambiguous.emit(len(meant))
            return None
        if meant:
            self._choose(meant[0].id)
            self._swapped_text = typed
        try:
            subject_id = clean_subject_id(self.subject.text())
        except RefusedError as error:
            self._complain(error)
            self.subject.setFocus()
            return None
        self._is_entered = True
        self.consent.setFocus()
        self.consent.selectAll()
        self._show(self._finding)
        self.entered.emit()
        return subject_id

    def _choose(self, subject_id: str) -> None:
        if subject_id == clean_text(self.subject.text()):
            self.is_new_id = True
        else:
            self.subject.setText(subject_id)
            self._edit_id()

    def _withdraw_suggestions(self) -> None:
        if not self.suggestions.underMouse():  # a click on one takes the focus first
            self.suggestions.withdraw()

    # A walk-in's name

    def _ask_name(self) -> None:
        self._wants_names = True
        if self._is_entered or self._take_id():
            self._show(self._finding)
            if not self.walk_in.isHidden():
                self.walk_in.setFocus()

    def finish_name(self) -> None:
        def warn(ids: list[str]) -> None:
            if others := [it for it in ids if it != clean_text(self.subject.text())]:
                self._say(*namesake_listed(others[0]))

        try:
            name = clean_name(self.walk_in.text())
        except RefusedError as error:
            self._complain(error)
            return
        if self.walk_in.isModified() and name != self.typed_name:
            self.typed_name = name
            self.named.emit()
            self._lookup.submit(partial(ids_meant_by, self._desk, name), warn, self._complain)

    def _leave_name(self) -> None:
        self.finish_name()
        if self.agree.isEnabled():
            self.consent.setFocus()
            self.consent.selectAll()
        else:
            self._take_consent()

    # The consent

    def _withdraw_consent(self) -> None:
        self.agree.setEnabled(True)
        self.edited.emit()
        self._show(self._finding)

    def _take_consent(self) -> None:
        self.finish_name()
        shown_id = clean_text(self.subject.text())
        if self._take_id() != shown_id:  # somebody has only now been offered
            return
        if not (note := clean_text(self.consent.text())):
            self._say("alert-circle", "bad", tr("Write what they agree to, such as “Door access”."))
            return
        self.consent.deselect()
        self.agree.setEnabled(False)
        self._show(self._finding)
        self.consented.emit(shown_id, note)

    # Showing

    def _show(self, finding: Finding) -> None:
        self._finding = finding
        typed = clean_text(self.subject.text())
        offered = finding.offered if self.subject.hasFocus() else []
        self.suggestions.offer(offered, self.subject, typed if finding.meant else "")
        self._show_person(finding)
        has_consent = not self.agree.isEnabled()
        icon, tone, text = advice_on(typed, finding.lookup, has_consent=has_consent)
        if self._swapped_text and not has_consent:
            text = " ".join([text, swap_explained(self._swapped_text)])
        self._say(icon, tone, text)
        self.changed.emit()

    def _show_person(self, finding: Finding) -> None:
        person = finding.lookup.exact
        self.name.setText(person.name if person else "")
        self.details.setText(person.summary if person else "")
        self.alert.setText(tr("Alert: {alert}").format(alert=person.alert) if person and person.alert else "")
        for line in (self.details, self.alert):
            line.setVisible(bool(line.text()))
        may_name = self._is_entered and self._is_nameless
        is_asked_for = self._wants_names or finding.lookup.has_roster
        self.walk_in.setVisible(bool(self.walk_in.text()) or (may_name and is_asked_for))
        self._add_name.setVisible(may_name and self.walk_in.isHidden())

    def _complain(self, error: BaseException) -> None:
        self._say("alert-circle", "bad", explain(error))

    def _say(self, icon: str, tone: Tone, text: str) -> None:
        self._icon.set(icon, tone)
        self.state.setText(text)
