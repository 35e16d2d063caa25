"""A look: a frame that has been analysed in full. Few frames are."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from workstation.detection.doubts import Doubt, Kind
from workstation.detection.live.tracking import Sighting
from workstation.detection.pipeline import detect
from workstation.detection.records import Detection, Parameters
from workstation.matching.template import Template, make_template
from workstation.workflows.samples.analysis import Analysis

_HIDING_NO_LINES = {Doubt.STRIPES}


@dataclass(frozen=True, eq=False)
class Look:
    """It holds the whole frame, room and all. Only `kept_sample` of it may be stored or shown."""

    time_s: float
    detection: Detection
    template: Template | None
    is_open: bool  # a usable palm with stretched fingers
    is_still: bool

    @classmethod
    def at(cls, sighting: Sighting, parameters: Parameters, *, is_still: bool) -> "Look":
        detection = detect(sighting.picture, parameters)
        template = make_template(detection) if detection.is_usable else None
        if sighting.shows_back:
            detection = _doubted(detection, Doubt.MAYBE_BACK if template else Doubt.BACK_OF_HAND)
        elif template and not sighting.is_open:
            detection = _doubted(detection, Doubt.SPREAD_FINGERS)
        is_palm = template is not None and Doubt.MAYBE_BACK not in detection.doubts
        return cls(sighting.time_s, detection, template, is_palm and sighting.is_open, is_still)

    @property
    def shows_hand(self) -> bool:
        return Doubt.NO_HAND not in self.detection.doubts

    @property
    def is_telling(self) -> bool:
        """Whether its lines are clear enough that a hand which does not fit them is another."""
        doubts = set(self.detection.doubts) - _HIDING_NO_LINES
        return self.is_open and not any(doubt.kind is Kind.LOOKS for doubt in doubts)

    @property
    def merit(self) -> tuple[bool, bool, bool, float]:
        return self.is_telling, self.is_open, self.is_still, self.detection.quality

    @property
    def probe(self) -> Analysis:
        """For searching only: it has no original."""
        found = self.detection
        return Analysis(b"", "", found.parameters, found.corrections, found, self.template, found)

    def repeats(self, other: "Look") -> bool:
        return bool(self.template and other.template and self.template.repeats(other.template))


class BestLooks:
    """The best few usable looks that differ, best first."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._looks: list[Look] = []

    def offer(self, look: Look) -> None:
        alike = [it for it in self._looks if it.repeats(look)]
        if look.template and all(look.merit > it.merit for it in alike):
            others = [it for it in self._looks if it not in alike]
            self._looks = sorted([*others, look], key=lambda it: it.merit, reverse=True)[: self._most]

    def remove(self, look: Look) -> None:
        self._looks.remove(look)

    def __iter__(self) -> Iterator[Look]:
        return iter(tuple(self._looks))


def _doubted(detection: Detection, doubt: Doubt) -> Detection:
    doubts = {*detection.doubts, doubt}
    if doubt is Doubt.BACK_OF_HAND:  # it explains what else went wrong
        doubts = {doubt} | (doubts & {Doubt.TWO_HANDS})
    return replace(detection, doubts=tuple(it for it in Doubt if it in doubts))
