"""The rules of enrolling people one after another, whatever brings their pictures and shows the results.

A driver calls `begin` on a consent, and `take` with each sample. Given an `Attempt`, it runs the attempt's
`store`, and reports to `note_stored` or `note_refused`. The latter may yield a `Question`, for `answer`.
"""

import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Generic, Literal, Protocol, TypeVar

from workstation.support.translation import tr
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.recognition.enrollment import ConcernError, Enrollment, OverruleError, Ruling
from workstation.workflows.recognition.overruling import needs_supervisor, require_overrule
from workstation.workflows.samples.editing import OpenSample
from workstation.workflows.typed_text import clean_text
from workstation.workflows.visits.attempt import Attempt
from workstation.workflows.visits.deleting import check_deletable
from workstation.workflows.visits.hands import CountedSample, VisitHands
from workstation.workflows.visits.questions import Question, QuestionLog, WriteLog
from workstation.workflows.visits.routine import USUAL_ROUTINE
from workstation.workflows.visits.visit import Rulings, Visit

# What must come next. "decision" is the operator's, to keep or discard; "owner" is an id and a consent.
Need = Literal["id", "consent", "sample", "correction", "decision", "owner"]
NotStored = Literal["failed", "held", "doubtful"]  # a doubtful sample is held too
Stored = Literal["counted", "repeated", "unmoved", "late"]  # "late" is after its visit has ended
BadgeEffect = Literal["none", "two_ids", "names_next", "ends_visit"]


class Named(Protocol):
    @property
    def file_name(self) -> str: ...


class UndoHistory(Protocol):
    def forget_unstored(self) -> None: ...
    def forget_stored(self) -> None: ...


Picture = TypeVar("Picture", bound=Named)


class Reception(Generic[Picture]):
    """Call it from one thread. It never blocks, if `write_log` runs its jobs on another.

    `on_cancel` tells the driver to drop what it is scanning, analysing or showing.
    Where a method takes `is_analysing`, that says whether the driver is at work on a picture.
    """

    def __init__(
        self,
        desk: Desk,
        history: UndoHistory,
        *,
        write_log: WriteLog = lambda job: job(),
        on_cancel: Callable[[], object] = lambda: None,
        on_visit: Callable[[Visit | None], object] = lambda visit: None,
    ) -> None:
        self.routine = USUAL_ROUTINE  # for the next visit
        self.visit: Visit | None = None
        self.ended: Visit | None = None  # the last one, until somebody else comes
        self.held: OpenSample | None = None  # on show, until the operator keeps or discards it
        self.question: Question | None = None  # on show, until the operator answers or moves on
        self.subject_ids: dict[int, str] = {}  # by the key of each sample that was stored here
        self._questions = QuestionLog(desk, write_log)
        self._waiting: deque[Picture] = deque()
        self._storing: list[OpenSample] = []
        self._desk = desk
        self._history = history
        self._on_cancel = on_cancel
        self._on_visit = on_visit

    @property
    def is_storing(self) -> bool:
        return bool(self._storing)

    @property
    def has_unstored(self) -> bool:
        """Whether `cancel` would lose a picture."""
        return bool(self.held or self.question or self._waiting)

    @property
    def can_keep(self) -> bool:
        return bool(self.visit and self.held and self.held.analysis.template)

    @property
    def can_finish(self) -> bool:
        return bool(self.visit and self.visit.sample_count and not (self.question or self._storing))

    @property
    def open_visit(self) -> Visit | None:
        """The visit, unless it waits for the operator's word on a sample. A camera rests meanwhile."""
        return None if self.held or self.question or self._questions.open else self.visit

    @property
    def latest_visit(self) -> Visit | None:
        """The one whose samples can be retaken or deleted."""
        return self.visit or self.ended

    def need(self, entered_id: str = "") -> Need:
        if self.held and not self.held.analysis.template:
            return "correction"
        if self.held:
            return "decision" if self.visit else "owner"
        if self.visit:
            return "sample"
        return "consent" if entered_id else "id"

    # Visits

    def begin(self, subject_id: str, consent_note: str, *, is_new_id: bool = False, name: str = "") -> bool:
        """They have consented. False if a visit is under way already."""
        if self.visit:
            return False
        self._history.forget_stored()  # undo must not change the last person's samples unnoticed
        self._set_visit(
            Visit(subject_id, consent_note, hands=VisitHands(self.routine), is_new_id=is_new_id, name=name)
        )
        return True

    def end_if_complete(self) -> Visit | None:
        """The visit, if this has ended it. Pictures that came together are all enrolled first."""
        visit = self.visit
        if visit is None or self._waiting:
            return None
        visit.hands.close_full()
        if not visit.hands.is_complete:
            return None
        self._end(visit)
        return visit

    def finish_early(self) -> Visit | None:
        """With the samples so far, as for somebody who has one hand. None if there are none."""
        visit = self.visit
        if visit is None or not self.can_finish:
            return None
        hands = visit.hands
        hands.give_up_retakes()
        hands.follow(replace(hands.routine, hand_count=max(hands.full_count, 1)))
        self._end(visit)
        self.cancel()
        return visit

    def take_up(self, sample: CountedSample) -> Visit:
        """The latest visit goes on, to retake or delete this sample of it. Raises RefusedError."""
        visit = self.latest_visit
        if visit is None:
            raise RefusedError(tr("That visit is over. Reject the sample on the Review page."))
        check_deletable(visit, sample)
        visit.ended_s = None
        self._set_visit(visit)
        self.cancel()
        return visit

    def next_person(self) -> None:
        self._set_visit(None)
        self._history.forget_unstored()
        self._history.forget_stored()
        self.cancel()

    def withdraw_consent(self, *, is_analysing: bool = False) -> None:
        """The id or the note is changing. Only a hand that came with no visit goes on waiting for one."""
        self.ended = None
        if self.visit:
            self._set_visit(None)
            self.cancel()
        elif not (self.held or is_analysing):
            self.cancel()

    def take_badge(self, typed: str, entered_id: str = "") -> BadgeEffect:
        """Another id ends the visit: no hand is stored until the new person has consented."""
        scanned_id = clean_text(typed)
        if self.visit and self.visit.subject_id == scanned_id:
            return "none"
        if self.visit:
            self.withdraw_consent()
            return "ends_visit"
        if entered_id in ("", scanned_id):
            return "names_next"
        self.next_person()  # the next consent might be meant for either
        return "two_ids"

    def cancel(self) -> None:
        """Drops every picture that is not stored or on its way there. The visit goes on."""
        self._waiting.clear()
        self.held = None
        self.question = None
        self.abandon_question()
        self._on_cancel()

    def _end(self, visit: Visit) -> None:
        self._set_visit(None)
        visit.ended_s = time.time()
        self.ended = visit

    def _set_visit(self, visit: Visit | None) -> None:
        if self.visit:  # one person's hand must not come back during the next one's visit
            self._history.forget_unstored()
        self.visit = visit
        self.ended = None
        self._on_visit(visit)

    # Samples

    def receive(self, pictures: Iterable[Picture]) -> None:
        if self.held or self.question or not self.visit:
            self._pass_over_waiting()
            self.cancel()  # new pictures take the place of those that were not kept
        self._waiting.extend(pictures)

    def put_first(self, pictures: Sequence[Picture]) -> None:
        """The last picture was a video, and these are its other samples."""
        self._waiting.extendleft(reversed(pictures))

    def next_picture(self) -> Picture | None:
        return self._waiting.popleft() if self._waiting else None

    def take(self, sample: OpenSample, visit: Visit | None) -> Attempt | NotStored:
        """Only a good sample is stored at once, and only for the `visit` during which it arrived."""
        analysis = sample.analysis
        self.held = None
        if analysis.detection.status == "failed":
            if visit:
                visit.pass_over(analysis.file_name)
            return "failed"
        if visit is None or analysis.template is None:
            self.held = sample
            return "held"
        if analysis.detection.status == "doubtful":
            self.held = sample
            return "doubtful"
        return self._attempt(visit, sample, {})

    def keep(self) -> Attempt | None:
        """The operator's word that the held sample is good enough, and is this person's."""
        if self.visit and self.held and self.can_keep:
            return self._attempt(self.visit, self.held, {})
        return None

    def hold_corrected(self, sample: OpenSample) -> bool:
        """A correction never stores a sample. False if this one is stored, or on its way there."""
        visit = self.latest_visit
        if visit and sample.key is not None and (template := sample.analysis.template):
            visit.hands.note_corrected(sample.key, template)
        if sample.key is not None or sample in self._storing:
            return False
        self.held = sample
        return True

    def note_recalled(self, *, is_analysing: bool = False) -> None:
        """Undo has brought back another sample, so the pictures behind the held one would wait for ever."""
        self.held = None
        if not (is_analysing or self.is_storing):
            self._pass_over_waiting()

    def _pass_over_waiting(self) -> None:
        while self.visit and (picture := self.next_picture()):
            self.visit.pass_over(picture.file_name)

    def note_stored(self, attempt: Attempt, enrollment: Enrollment) -> Stored:
        """If it takes the place of a sample that was being retaken, delete `attempt.replaced`."""
        visit = attempt.visit
        visit.subject_key = enrollment.subject.key
        visit.settle(attempt.answers)
        self.subject_ids[enrollment.sample_key] = visit.subject_id
        self._storing.remove(attempt.sample)
        if visit is not self.visit:
            return "late"
        if not enrollment.is_new:
            visit.pass_over(attempt.file_name)
            return "unmoved" if enrollment.is_unmoved else "repeated"
        counted = CountedSample(enrollment.sample_key, attempt.template, is_older=enrollment.was_unassigned)
        attempt.replaced = visit.hands.add(attempt.hand, counted)
        visit.note_enrolled(attempt.file_name)
        return "counted"

    def note_refused(
        self, attempt: Attempt, error: BaseException, *, is_in_view: bool = True
    ) -> Question | None:
        """The question to `ask`, if there is one and the person and their sample are still there."""
        self._storing.remove(attempt.sample)
        if isinstance(error, OverruleError):  # an earlier answer does not cover it
            error = error.unanswered
        if isinstance(error, ConcernError):
            question = Question(attempt, error)
            if attempt.visit is self.visit and is_in_view:
                self._questions.begin(question)
                return question
            self._questions.log_abandoned(question)
        attempt.visit.pass_over(attempt.file_name)
        return None

    def _attempt(self, visit: Visit, sample: OpenSample, answers: Rulings) -> Attempt:
        self.held = None
        self._storing.append(sample)
        return Attempt(visit, sample, answers)

    # Questions

    def ask(self, question: Question) -> None:
        """The operator can see both hands now, so an answer counts."""
        self.question = question

    def answer(self, *, is_same: bool) -> Attempt | None:
        """The next attempt, which may be under another id. None if the sample is discarded.

        Raises NotAllowedError, and the question then stays open.
        """
        if (question := self.question) is None:
            return None
        if not is_same and needs_supervisor(self._desk, question.concern):
            require_overrule(self._desk, tr("The sample waits here meanwhile."))
        self.question = None
        self._questions.note_answered()
        attempt = question.attempt
        if is_same and question.kind == "already_enrolled":
            return self._go_on_as_owner(question)
        if is_same or question.is_duplicate:
            ruling: Ruling = "same" if is_same else "different"
            answers = {**attempt.answers, question.concern.topic: ruling}
            return self._attempt(attempt.visit, attempt.sample, answers)
        self._questions.log_decision(question, is_same=False)
        self._questions.log_abandoned(question)
        attempt.visit.pass_over(attempt.file_name)
        return None

    def refuse_person(self) -> None:
        """What the visit has stored already stays, and can still be deleted."""
        visit = self.visit
        if question := self.question:
            self._questions.note_answered()
            self._questions.log_abandoned(question, is_refused=True)
        self.next_person()
        if visit and visit.sample_count:
            self._end(visit)

    def abandon_question(self) -> None:
        self._questions.abandon()

    def leave_unattended(self) -> None:
        """An open duplicate must not wait unlogged. It waits at all only for a supervisor to sign in."""
        question = self._questions.open
        if question and self.question and needs_supervisor(self._desk, question.concern):
            self.abandon_question()
        elif question and question.owner_keys:
            self.cancel()

    def _go_on_as_owner(self, question: Question) -> Attempt:
        owner = question.concern.subject
        visit = Visit(owner.id, question.attempt.visit.consent_note, owner.key, VisitHands(self.routine))
        self._questions.log_decision(question, is_same=True)
        self._set_visit(visit)
        return self._attempt(visit, question.attempt.sample, {})

    # Erasures

    def note_erasure(self, *, is_analysing: bool = False, shown_key: int | None = None) -> None:
        """Something was erased. A question may show it, and so may a picture that is left from before."""
        shows_own_sample = self.ended is not None and shown_key in self.ended.sample_keys
        if self.question or not (self.visit or is_analysing or shows_own_sample):
            self.cancel()

    def note_deleted(self, sample_key: int) -> None:
        """On the spot, so it is no sign that its subject was erased."""
        self.subject_ids.pop(sample_key, None)

    def forget_samples(self, erased_keys: Iterable[int], typed_id: str = "") -> bool:
        """Whether any was of the person at the desk, for whom `next_person` is then due."""
        erased_ids = {self.subject_ids.pop(key, None) for key in erased_keys}
        visit = self.latest_visit
        return typed_id in erased_ids or bool(visit and visit.subject_id in erased_ids)
