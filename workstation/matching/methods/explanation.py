"""What a method shows of its work: rows of pictures, a caption and a legend. No window is needed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from workstation.detection.geometry import Array
from workstation.detection.names import CreaseName, FingerName
from workstation.detection.records import Crease, Detection, Finger
from workstation.matching.template import Template

Colour = tuple[int, int, int]  # red, green and blue, to 255


class Sample(Protocol):
    """A picture after detection. It has a template unless the detection failed."""

    @property
    def detection(self) -> Detection: ...

    @property
    def template(self) -> Template | None: ...


@dataclass(frozen=True)
class Heading:
    """What stands beside a row: the part of the hand, the step's name, or one above the other."""

    part: Literal[FingerName, CreaseName, "palm"] | None = None
    step: str = ""
    height: int = 1  # of the row, against the others


@dataclass(frozen=True)
class Row:
    heading: Heading
    pictures: tuple[Array | None, ...]  # RGB, uint8: the probe's and the stored sample's, or one for both


Rows = Mapping[FingerName | None, Sequence[Row]]  # shown one finger at a time, or all at once under None
Steps = Mapping[Heading, Array]  # the pictures of one finger, from the top


@dataclass(frozen=True)
class Explanation:
    """Its text is translated already."""

    rows: Rows = field(default_factory=dict)
    caption: str = ""
    legend: Sequence[tuple[Colour, str]] = ()


def rows_by_finger(probe: Sample, stored: Sample | None, draw: Callable[[Detection, Finger], Steps]) -> Rows:
    """Each finger's steps, beside those of the same finger in the stored sample."""

    def steps(sample: Sample | None, name: FingerName) -> Steps:
        if sample is None:
            return {}
        finger = sample.detection.finger(name) or sample.detection.finger("single")
        return draw(sample.detection, finger) if finger else {}

    def rows(name: FingerName) -> list[Row]:
        others = steps(stored, name)
        return [Row(heading, (own, others.get(heading))) for heading, own in steps(probe, name).items()]

    names = [finger.name for finger in probe.detection.fingers]
    if stored and names == ["single"]:  # it may be any of the stored fingers
        names = [finger.name for finger in stored.detection.fingers]
    return {name: rows(name) for name in names}


def rows_by_roi(probe: Sample, stored: Sample | None, draw: Callable[[Detection, Crease], Array]) -> Rows:
    """For a method with one picture an ROI."""

    def steps(detection: Detection, finger: Finger) -> Steps:
        return {Heading(crease.name): draw(detection, crease) for crease in finger.creases}

    return rows_by_finger(probe, stored, steps)
