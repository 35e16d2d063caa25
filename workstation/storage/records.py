"""What goes into the database and what comes out of it. Times are ISO 8601, in UTC."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, get_args

from workstation.detection.corrections import NO_CORRECTIONS, Corrections
from workstation.detection.doubts import Doubt
from workstation.detection.names import FinderName, Side, Status

ReviewState = Literal["none", "queued", "accepted", "rejected"]
JUDGED = ("accepted", "rejected")
Flag = Literal["duplicate", "mismatch", "other_hand", "unchecked", "not_rebuilt"]
FLAGS: tuple[Flag, ...] = get_args(Flag)
# Each says that the hand may not be its subject's, and so holds back their name.
HOLDING_FLAGS: frozenset[Flag] = frozenset({"mismatch", "other_hand", "unchecked"})
ReviewFilter = Literal["waiting", "all", "corrected", "rejected", "assigned", "unassigned"]
Role = Literal["operator", "supervisor"]
CopyKind = Literal["backup", "export", "annotations", "evaluation", "replaced", "merged"]


@dataclass(frozen=True)
class Consent:
    purpose: str
    operator: str
    given_at: str


@dataclass(frozen=True)
class Subject:
    key: int
    id: str
    sample_count: int
    has_consent: bool
    created_at: str
    name: str = ""
    notes: str = ""
    alert: str = ""
    fields: tuple[tuple[str, str], ...] = ()  # titles and values, in the order of the columns


@dataclass(frozen=True)
class Copy:
    """People's data outside the database. `replaced` is a file that a restore kept."""

    kind: CopyKind
    path: Path
    made_at: str


@dataclass(frozen=True)
class Findings:
    """The cache of what was computed from an original. A failed sample has no template."""

    version: int
    status: Status
    doubts: tuple[Doubt, ...]
    quality: float
    side: Side | None
    template: bytes | None
    index_code: bytes | None


@dataclass(frozen=True)
class NewSample:
    subject_id: str  # empty for a picture with no subject
    original: bytes | None  # None in a simulated gallery
    findings: Findings
    file_name: str = ""
    finder: FinderName = "auto"
    corrections: Corrections = NO_CORRECTIONS
    labels: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Sample:
    key: int
    subject_id: str  # empty for a picture with no subject. Two such are not one person's.
    created_at: str
    file_name: str
    finder: FinderName
    status: Status
    doubts: tuple[Doubt, ...]
    quality: float
    side: Side | None
    review_state: ReviewState
    review_reason: str  # the operator's own words for a rejection
    corrections: Corrections
    labels: Mapping[str, str]
    flags: frozenset[Flag]  # they outlast a rejection, and end with acceptance
    is_vouched: bool  # somebody said that this hand is its subject's, or it fits one of which they did

    @property
    def names_subject(self) -> bool:
        return bool(self.subject_id) and self.is_vouched and self.flags.isdisjoint(HOLDING_FLAGS)

    @property
    def judgement(self) -> "Judgement":
        return Judgement(self.review_state, self.review_reason, self.flags, self.is_vouched)


@dataclass(frozen=True)
class Judgement:
    """All of a sample that accepting or rejecting it may change."""

    state: ReviewState
    reason: str = ""
    flags: frozenset[Flag] = frozenset()
    is_vouched: bool = True


@dataclass(frozen=True)
class IndexPosition:
    """How far a program has followed the search index."""

    entry: int = 0
    removal: int = 0


@dataclass(frozen=True)
class IndexChanges:
    """Removals apply first. The three parts of the additions run in step."""

    position: IndexPosition
    removed_sample_keys: list[int]
    sample_keys: list[int]
    subject_keys: list[int]
    index_codes: bytes  # one after another
