"""One person's time at enrollment: their samples so far, each attempt to store one, and its questions."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from workstation.workflows.desk import Desk
from workstation.workflows.recognition.enrollment import ConcernError, Enrollment, Ruling, check_id_unchanged
from workstation.workflows.recognition.own_samples import MisfitKind
from workstation.workflows.recognition.screening import Concern, Topic
from workstation.workflows.samples.editing import Editor, OpenSample

SAMPLES_A_VISIT = 3

Rulings = Mapping[Topic, Ruling]
# A duplicate is "also_enrolled" if the hand fits the visit's own record too, and else "already_enrolled".
QuestionKind = Literal[MisfitKind, "also_enrolled", "already_enrolled"]


@dataclass(eq=False)
class Visit:
    """It begins with their consent."""

    subject_id: str
    consent_note: str
    subject_key: int | None = None  # once the id is known to have a record
    sample_keys: list[int] = field(default_factory=list)  # of the samples enrolled
    passed_over: list[str] = field(default_factory=list)  # names of files that were not enrolled
    settled: dict[Topic, Ruling] = field(default_factory=dict)  # not to be asked again

    @property
    def sample_count(self) -> int:
        return len(self.sample_keys)

    @property
    def sample_total(self) -> int:
        """Pictures that come together may take the count past what is wanted."""
        return max(self.sample_count, SAMPLES_A_VISIT)

    @property
    def missing_count(self) -> int:
        return self.sample_total - self.sample_count

    @property
    def is_complete(self) -> bool:
        return self.sample_count >= SAMPLES_A_VISIT

    def check_id(self, desk: Desk) -> int | None:
        """Blocks. The key of the id's record, for `note_record`.

        Raises RefusedError if the record has lost the id: the next sample would make a second subject.
        """
        return check_id_unchanged(desk, self.subject_id, self.subject_key)

    def note_record(self, subject_key: int | None) -> None:
        self.subject_key = self.subject_key or subject_key

    def count(self, sample_key: int, file_name: str) -> None:
        self.sample_keys.append(sample_key)
        if file_name in self.passed_over:  # it failed at first, and was corrected
            self.passed_over.remove(file_name)

    def pass_over(self, file_name: str) -> None:
        if file_name:  # a scan has none
            self.passed_over.append(file_name)

    def settle(self, answers: Rulings) -> None:
        """A word on another subject holds for the visit. A word on a misfit holds for one sample only."""
        self.settled |= {(kind, key): "pass" for kind, key in answers if kind == "duplicate"}


class Attempt:
    """A sample on its way into the database, with the answers that were given about it."""

    def __init__(self, visit: Visit, sample: OpenSample, answers: Rulings) -> None:
        self.visit = visit
        self.sample = sample
        self.answers = answers
        self._rulings = {**visit.settled, **answers}

    @property
    def file_name(self) -> str:
        return self.sample.analysis.file_name

    def store(self, desk: Desk, editor: Editor) -> Enrollment:
        """Blocks. Raises RefusedError, or ConcernError for whatever has no answer yet."""
        self.visit.check_id(desk)
        return editor.enroll(self.sample, self.visit.subject_id, self.visit.consent_note, self._judge)

    def _judge(self, concern: Concern) -> Ruling:
        return self._rulings.get(concern.topic, "ask")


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
        return asked_before + self.error.owner_keys
