"""One person's time at enrollment."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from workstation.workflows.desk import Desk
from workstation.workflows.recognition.enrollment import Ruling, check_id_unchanged
from workstation.workflows.recognition.screening import Topic
from workstation.workflows.subjects.subject_editing import edit_field
from workstation.workflows.visits.hands import VisitHands
from workstation.workflows.visits.routine import USUAL_ROUTINE

Rulings = Mapping[Topic, Ruling]


@dataclass(eq=False)
class Visit:
    """It begins with their consent."""

    subject_id: str
    consent_note: str
    subject_key: int | None = None  # once the id is known to have a record
    hands: VisitHands = field(default_factory=lambda: VisitHands(USUAL_ROUTINE))
    is_new_id: bool = False  # the operator's word, though the id reads like a listed person's id or name
    has_made_record: bool = False  # the id had none before
    name: str = ""  # of a walk-in, as typed
    passed_over: list[str] = field(default_factory=list)  # names of files that were not enrolled
    settled: dict[Topic, Ruling] = field(default_factory=dict)  # not to be asked again
    ended_s: float | None = None  # by `time.time`, which runs on while the computer sleeps

    @property
    def sample_keys(self) -> list[int]:
        return [it.key for it in self.hands.samples]

    @property
    def sample_count(self) -> int:
        return len(self.hands.samples)

    @property
    def missing_count(self) -> int:
        """Of the hand that is due."""
        return self.hands.missing_count(self.hands.due)

    def check_id(self, desk: Desk) -> int | None:
        """Blocks. The key of the id's record, for `note_record`.

        Raises RefusedError if the record has lost the id: the next sample would make a second subject.
        """
        return check_id_unchanged(desk, self.subject_id, self.subject_key)

    def store_name(self, desk: Desk, earlier: str) -> None:
        """Blocks. For a name that is typed or mended after a sample; any other comes with the next one."""
        subject = desk.subject(self.subject_id)
        if self.check_id(desk) and subject and subject.name in ("", earlier):
            edit_field(desk, subject.key, "name", self.name)

    def note_record(self, subject_key: int | None) -> None:
        self.subject_key = self.subject_key or subject_key

    def note_enrolled(self, file_name: str) -> None:
        if file_name in self.passed_over:  # it failed at first, and was corrected
            self.passed_over.remove(file_name)

    def pass_over(self, file_name: str) -> None:
        if file_name:  # a scan has none
            self.passed_over.append(file_name)

    def settle(self, answers: Rulings) -> None:
        """A word on another subject holds for the visit. A word on a misfit holds for one sample only."""
        self.settled |= {(kind, key): "pass" for kind, key in answers if kind == "duplicate"}
