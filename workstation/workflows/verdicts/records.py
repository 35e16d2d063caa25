"""The answer about a hand."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from workstation.detection.doubts import Doubt
from workstation.matching.decision import Decision, Reason
from workstation.support.translation import tr
from workstation.workflows.check_ins.recording import CheckIn


@dataclass(frozen=True)
class NamedCandidate:
    subject_id: str
    sample_key: int  # the subject's sample most like the probe, for Desk.load_sample
    score: float
    subject_key: int
    name: str


@dataclass(frozen=True)
class Recognition:
    """The person whose hand it is, and what their record says."""

    candidate: NamedCandidate
    fields: Mapping[str, str]
    alert: str  # empty if there is none
    is_enrolled_picture: bool = False  # the probe is a picture that the record holds
    check_in: CheckIn | None = None  # the one that this hand has made


@dataclass(frozen=True)
class Identification:
    """A hand that fits a record with an alert is answered `review`, so that no door opens for it."""

    decision: Decision | Literal["unusable"]
    ground: Reason | None  # None where the probe could not be searched for
    candidates: tuple[NamedCandidate, ...] = ()  # best first. Only a match names the person: the first.
    # The chance that a stranger does as well in this search, and the share of strangers who may be named.
    # None where no verdict was reached: the probe is unusable, or the method only ranks.
    stranger_risk: float | None = None
    risk: float | None = None
    unsearched_samples: int = 0  # whose template could not be rebuilt; the reason says so too
    doubts: tuple[Doubt, ...] = ()  # of the probe
    failure: str = ""  # why the probe's file could not be read, or the method cannot use it
    is_mirrored: bool = False  # the probe is the mirror image of the first candidate's nearest sample
    recognition: Recognition | None = None  # of a match, and of one that an alert has overruled
    owner: Recognition | None = None  # whose hand it is, if a claim failed and a search would name them
    may_have_alert: bool = False  # a close call, and a record that it is close to has an alert
    awaited_samples: int = 0  # whose template the window has yet to rebuild

    @property
    def alert(self) -> str:
        """On the record of whoever's hand it is, whichever id they claimed."""
        person = self.recognition or self.owner
        return person.alert if person else ""

    @property
    def is_enrolled_picture(self) -> bool:
        return self.recognition is not None and self.recognition.is_enrolled_picture

    @property
    def check_in(self) -> CheckIn | None:
        return self.recognition.check_in if self.recognition else None

    @property
    def reason(self) -> str:
        """For the operator, in their language."""
        sentences = [self.ground.text if self.ground else self.failure, *(it.text for it in self.doubts)]
        if self.may_have_alert:
            sentences.append(tr("A record that this hand is like has an alert."))
        return " ".join(filter(None, [*sentences, *self.remarks]))

    @property
    def remarks(self) -> list[str]:
        """The part of the reason that is worth saying even of a match."""
        remarks = []
        if self.is_mirrored:
            remarks.append(tr("One of the two pictures is a mirror image."))
        if count := self.unsearched_samples:
            remarks.append(
                tr("Stored samples that could not be searched: %n. They wait in Review.", "", count)
            )
        if count := self.awaited_samples:
            remarks.append(tr("Stored samples still to be updated for this version: %n.", "", count))
        return remarks

    def score_text(self, candidate: NamedCandidate) -> str:
        """The methods that only rank score from 0 to 1."""
        return f"{candidate.score:.{3 if self.ground is Reason.RANKS_ONLY else 1}f}"
