"""What a desk answers. The fields follow the commands' JSON, and hold none of the database's keys."""

from dataclasses import dataclass, field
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
class CheckIn:
    """Times are ISO 8601, in UTC."""

    subject: str
    time: str
    operator: str
    how: str  # "match" or "verify"
    earlier: str | None  # when they first arrived today, if it was before this


@dataclass(frozen=True)
class Answer:
    """A hand that fits a record with an alert is answered `review`, never `match`."""

    decision: Literal["match", "review", "no_match", "unusable"]
    candidates: tuple[Candidate, ...]  # best first, and listed for a stranger too
    reason: str
    risk: float | None  # the share of strangers who may be named
    stranger_risk: float | None  # the chance that a stranger does as well in this search
    mirrored: bool
    alert: str | None  # on the record of whoever's hand it is
    fields: dict[str, str] = field(hash=False)  # of the record that the hand fits
    enrolled_picture: bool  # the sample is the very picture that was enrolled, which checks nobody in
    owner: str | None  # whose hand it is, where `verify` finds it to be somebody else's
    check_in: CheckIn | None  # the one that this call recorded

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
