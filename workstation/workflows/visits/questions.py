"""What the operator is asked about a sample, and the log of questions that got no answer."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

from workstation.workflows.desk import Desk
from workstation.workflows.recognition.enrollment import ConcernError, log_abandoned
from workstation.workflows.recognition.own_samples import MisfitKind
from workstation.workflows.recognition.screening import Concern
from workstation.workflows.verdicts.admission import decide_by_eye
from workstation.workflows.visits.attempt import Attempt

# A duplicate is "also_enrolled" if the hand fits the visit's own record too, and else "already_enrolled".
QuestionKind = Literal[MisfitKind, "also_enrolled", "already_enrolled"]
WriteLog = Callable[[Callable[[], None]], object]


@dataclass(frozen=True)
class Question:
    """Whether the sample of an attempt and a stored one are of the same person."""

    attempt: Attempt
    error: ConcernError

    @property
    def concern(self) -> Concern:
        return self.error.concerns[0]

    @property
    def is_duplicate(self) -> bool:
        return self.concern.kind == "duplicate"

    @property
    def kind(self) -> QuestionKind:
        if self.concern.kind != "duplicate":
            return self.concern.kind
        return "also_enrolled" if self.error.fits_own_samples else "already_enrolled"

    @property
    def owner_keys(self) -> list[int]:
        """The other subjects who seem to hold this hand, also those asked about before."""
        asked_before = [key for kind, key in self.attempt.answers if kind == "duplicate"]
        return list(dict.fromkeys(asked_before + self.error.owner_keys))


class QuestionLog:
    """A question is open from before it is on show. Whichever way it is left, that is logged once."""

    def __init__(self, desk: Desk, write_log: WriteLog) -> None:
        self.open: Question | None = None
        self._desk = desk
        self._write_log = write_log

    def begin(self, question: Question) -> None:
        self.abandon()
        self.open = question

    def note_answered(self) -> None:
        self.open = None

    def abandon(self) -> None:
        if question := self.open:
            self.open = None
            self.log_abandoned(question)

    def log_decision(self, question: Question, *, is_same: bool) -> None:
        self._write_log(partial(decide_by_eye, self._desk, question.concern.subject.key, is_same=is_same))

    def log_abandoned(self, question: Question, *, is_refused: bool = False) -> None:
        if owner_keys := question.owner_keys:
            subject_id = question.attempt.visit.subject_id
            self._write_log(partial(log_abandoned, self._desk, subject_id, owner_keys, is_refused=is_refused))
