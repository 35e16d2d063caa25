"""Shows the two hands that a question is about, and takes the answer."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from workstation.support.translation import tr
from workstation.ui.actions import Handlers
from workstation.ui.pages.enroll import messages
from workstation.ui.pages.enroll.intake import Intake
from workstation.ui.pages.page import SamplePage
from workstation.ui.pages.pair import PairView, Record, record_of, stored_record
from workstation.ui.sources.photos import Arrival
from workstation.workflows.access.roles import NotAllowedError
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.recognition.overruling import needs_supervisor
from workstation.workflows.visits.questions import Question
from workstation.workflows.visits.reception import Reception
from workstation.workflows.visits.visit import Visit


class Asking(QObject):
    owner_found = Signal(Visit)  # the person goes on under the id that they have already
    person_refused = Signal()

    def __init__(
        self, page: SamplePage, reception: Reception[Arrival], intake: Intake, pair: PairView
    ) -> None:
        super().__init__(page)
        self._page = page
        self._reception = reception
        self._intake = intake
        self._pair = pair
        intake.asked.connect(self._ask)
        pair.answered.connect(self._answer)

    def handlers(self) -> Handlers:
        if (question := self._reception.question) is None:
            return {}
        refusing: Handlers = {"refuse": self.person_refused.emit} if question.is_duplicate else {}
        return self._pair.handlers() | refusing

    def word_question(self) -> None:
        """For whoever is at the desk now."""
        if question := self._reception.question:
            context = self._page.context
            is_barred = needs_supervisor(context.desk, question.concern)
            self._page.banner.say(
                *messages.asking(
                    question, needs_supervisor=is_barred, shows_score=not context.layouts.is_desk
                )
            )

    def hide(self) -> None:
        if self._page.shows_pair:
            had_focus = self._pair.hasFocus()
            self._pair.clear()
            self._page.turn_to_pair(False)
            if had_focus:
                self._page.focus_centre()

    def _ask(self, question: Question) -> None:
        def show(records: tuple[Record, Record]) -> None:
            self._reception.ask(question)
            self._pair.show_pair(*records)
            self.word_question()
            self._page.sound("again")
            self._page.turn_to_pair(True)
            self._pair.setFocus()

        def give_up(error: BaseException) -> None:
            self._reception.abandon_question()
            self._intake.pass_over(question.attempt.visit, question.attempt.file_name, error)

        self._page.preview.replace(partial(_records_for, self._page.context.desk, question), show, give_up)

    def _answer(self, is_same: bool) -> None:
        if (question := self._reception.question) is None:
            return
        try:
            attempt = self._reception.answer(is_same=is_same)
        except NotAllowedError as error:
            self._page.banner.say(*messages.left_to_supervisor(question, str(error)))
            return
        self.hide()
        if attempt is None:
            self._page.editor.clear()
            self._page.banner.say(*messages.discarded())
            self._intake.go_on()
            return
        if attempt.visit is not question.attempt.visit:
            self.owner_found.emit(attempt.visit)
        self._intake.store(attempt)


def _records_for(desk: Desk, question: Question) -> tuple[Record, Record]:
    """Blocks. The new sample, and the stored one."""
    attempt = question.attempt
    concern = question.concern
    title = tr("Now, as {subject}").format(subject=attempt.visit.subject_id)
    new = record_of(title, tr("Not stored"), attempt.sample.analysis)
    try:
        return new, stored_record(desk, concern.subject, concern.sample_key)
    except RefusedError as error:  # the question still needs an answer
        return new, Record(concern.subject.id, str(error))
