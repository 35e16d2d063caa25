"""The rules of enrolling people one after another, whatever brings their pictures and shows the results.

A driver calls `begin` on a consent, and `take` with each sample. Given an `Attempt`, it runs the attempt's
`store`, and reports to `note_stored` or `note_refused`. The latter may yield a `Question`, for `answer`.
"""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Generic, Literal, Protocol, TypeVar

from workstation.workflows.desk import Desk
from workstation.workflows.recognition.enrollment import ConcernError, Enrollment, Ruling, log_abandoned
from workstation.workflows.recognition.visit import Attempt, Question, Rulings, Visit
from workstation.workflows.samples.editing import OpenSample
from workstation.workflows.typed_text import clean_text
from workstation.workflows.verdicts.admission import decide_by_eye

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
        write_log: Callable[[Callable[[], None]], object] = lambda job: job(),
        on_cancel: Callable[[], object] = lambda: None,
        on_visit: Callable[[Visit | None], object] = lambda visit: None,
    ) -> None:
        self.visit: Visit | None = None
        self.held: OpenSample | None = None  # on show, until the operator keeps or discards it
        self.question: Question | None = None  # on show, until the operator answers or moves on
        self.subject_ids: dict[int, str] = {}  # by the key of each sample that was stored here
        self._unanswered: Question | None = None  # the question, from before it is on show
        self._waiting: deque[Picture] = deque()
        self._storing: list[OpenSample] = []
        self._desk = desk
        self._history = history
        self._write_log = write_log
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
    def open_visit(self) -> Visit | None:
        """The visit, unless it waits for the operator's word on a sample. A camera rests meanwhile."""
        return None if self.held or self._unanswered else self.visit

    def need(self, entered_id: str = "") -> Need:
        if self.held and not self.held.analysis.template:
            return "correction"
        if self.held:
            return "decision" if self.visit else "owner"
        if self.visit:
            return "sample"
        return "consent" if entered_id else "id"

    # Visits

    def begin(self, subject_id: str, consent_note: str) -> bool:
        """They have consented. False if a visit is under way already."""
        if self.visit:
            return False
        self._history.forget_stored()  # undo must not change the last person's samples unnoticed
        self._set_visit(Visit(subject_id, consent_note))
        return True

    def end_if_complete(self) -> Visit | None:
        """The visit, if this has ended it. Pictures that came together are all enrolled first."""
        visit = self.visit
        if visit is None or self._waiting or not visit.is_complete:
            return None
        self._set_visit(None)
        return visit

    def next_person(self) -> None:
        self._set_visit(None)
        self._history.forget_unstored()
        self._history.forget_stored()
        self.cancel()

    def withdraw_consent(self, *, is_analysing: bool = False) -> None:
        """The id or the note is changing. Only a hand that came with no visit goes on waiting for one."""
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

    def _set_visit(self, visit: Visit | None) -> None:
        if self.visit:  # one person's hand must not come back during the next one's visit
            self._history.forget_unstored()
        self.visit = visit
        self._on_visit(visit)

    # Samples

    def receive(self, pictures: Iterable[Picture]) -> None:
        if self.held or self.question or not self.visit:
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
        if sample.key is not None or sample in self._storing:
            return False
        self.held = sample
        return True

    def note_recalled(self, *, is_analysing: bool = False) -> None:
        """Undo has brought back another sample, so the pictures behind the held one would wait for ever."""
        self.held = None
        if self.visit and not (is_analysing or self.is_storing):
            while picture := self.next_picture():
                self.visit.pass_over(picture.file_name)

    def note_stored(self, attempt: Attempt, enrollment: Enrollment) -> Stored:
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
        visit.count(enrollment.sample_key, attempt.file_name)
        return "counted"

    def note_refused(
        self, attempt: Attempt, error: BaseException, *, is_in_view: bool = True
    ) -> Question | None:
        """The question to `ask`, if there is one and the person and their sample are still there."""
        self._storing.remove(attempt.sample)
        if isinstance(error, ConcernError):
            question = Question(attempt, error)
            if attempt.visit is self.visit and is_in_view:
                self.abandon_question()
                self._unanswered = question
                return question
            self._log_abandoned(question)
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
        """The next attempt, which may be under another id. None if the sample is discarded."""
        if (question := self.question) is None:
            return None
        self.question = None
        self._unanswered = None
        attempt = question.attempt
        if is_same and question.kind == "already_enrolled":
            return self._go_on_as_owner(question)
        if is_same or question.is_duplicate:
            ruling: Ruling = "same" if is_same else "different"
            answers = {**attempt.answers, question.concern.topic: ruling}
            return self._attempt(attempt.visit, attempt.sample, answers)
        self._log_decision(question, is_same=False)
        self._log_abandoned(question)
        attempt.visit.pass_over(attempt.file_name)
        return None

    def refuse_person(self) -> None:
        self.abandon_question(is_refused=True)
        self.next_person()

    def abandon_question(self, *, is_refused: bool = False) -> None:
        if question := self._unanswered:
            self._unanswered = None
            self._log_abandoned(question, is_refused=is_refused)

    def leave_unattended(self) -> None:
        """An open duplicate must not wait unlogged for whoever comes next."""
        if self._unanswered and self._unanswered.owner_keys:
            self.cancel()

    def _go_on_as_owner(self, question: Question) -> Attempt:
        owner = question.concern.subject
        visit = Visit(owner.id, question.attempt.visit.consent_note, owner.key)
        self._log_decision(question, is_same=True)
        self._set_visit(visit)
        return self._attempt(visit, question.attempt.sample, {})

    def _log_decision(self, question: Question, *, is_same: bool) -> None:
        self._write_log(partial(decide_by_eye, self._desk, question.concern.subject.key, is_same=is_same))

    def _log_abandoned(self, question: Question, *, is_refused: bool = False) -> None:
        if owner_keys := question.owner_keys:
            subject_id = question.attempt.visit.subject_id
            self._write_log(partial(log_abandoned, self._desk, subject_id, owner_keys, is_refused=is_refused))

    # Erasures

    def note_erasure(self, *, is_analysing: bool = False) -> None:
        """Somebody was erased. A question may show them, and so may what is left from the last visit."""
        if self.question or not (self.visit or is_analysing):
            self.cancel()

    def forget_samples(self, erased_keys: Iterable[int], typed_id: str = "") -> bool:
        """Whether any was of the person at the desk, for whom `next_person` is then due."""
        erased_ids = {self.subject_ids.pop(key, None) for key in erased_keys}
        return typed_id in erased_ids or bool(self.visit and self.visit.subject_id in erased_ids)
