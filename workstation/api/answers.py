"""What a desk answers. The fields follow the commands' JSON, and hold none of the database's keys."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Enrolled:
    subject: str  # the id as it is stored
    samples: int  # how many the subject has now
    is_new: bool  # False if this very picture was stored before
    flags: tuple[str, ...]  # why it was flagged for review


@dataclass(frozen=True)
class Candidate:
    subject: str
    score: float


@dataclass(frozen=True)
class Answer:
    decision: Literal["match", "review", "no_match", "unusable"]
    candidates: tuple[Candidate, ...]  # best first, and listed for a stranger too
    reason: str
    risk: float | None  # the share of strangers who may be named
    stranger_risk: float | None  # the chance that a stranger does as well in this search
    mirrored: bool

    @property
    def subject(self) -> str | None:
        """Only a match names a person."""
        return self.candidates[0].subject if self.decision == "match" else None

    @property
    def score(self) -> float | None:
        """Of the best candidate."""
        return self.candidates[0].score if self.candidates else None

    def __bool__(self) -> bool:
        """Or `if desk.verify(...)` would let everybody in."""
        return self.decision == "match"
