"""What can be dragged, and the corrections that follow from moving it."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from workstation.detection import edits
from workstation.detection.corrections import MIN_SIZE_PX, Corrections
from workstation.detection.geometry import Array, Axis, Box, as_point
from workstation.detection.names import CREASE_NAMES, CreaseName, FingerName
from workstation.detection.records import Detection, Finger, Palm

Kind = Literal["threshold", "base", "tip", "peak", "box", "corner", "turn"]
Part = Finger | Palm
PartName = Literal[FingerName, "palm"]
KNOB_WIDTHS = 0.85  # from a box's centre to its turning knob
PALM_KNOB_WIDTHS = 0.65


@dataclass(frozen=True)
class Handle:
    """Shifts are in the units of the handle's own plot: levels, strip columns or the original's pixels."""

    kind: Kind
    finger: FingerName | None = None  # None for the threshold, and on the palm's box
    crease: CreaseName = "proximal"
    corner: int = 0

    @property
    def box(self) -> "Handle | None":
        """The box that this handle is a part of."""
        return Handle("box", self.finger, self.crease) if self.kind in ("box", "corner", "turn") else None

    @property
    def part_name(self) -> PartName | None:
        return self.finger or ("palm" if self.box else None)

    def part_in(self, detection: Detection) -> Part | None:
        """None also for one that is left out."""
        if self.finger:
            return detection.finger(self.finger)
        return detection.palm if self.box else None

    def box_on(self, part: Part) -> Box:
        return part.box if isinstance(part, Palm) else part.creases[CREASE_NAMES.index(self.crease)].box

    def is_corrected(self, part: Part) -> bool:
        """Of a handle on the image."""
        if isinstance(part, Palm):
            return part.placed_by == "operator"
        return (
            part.creases[CREASE_NAMES.index(self.crease)].box_corrected if self.box else part.axis_corrected
        )

    def on(self, part: Part) -> Array:
        match self.kind, part:
            case "base" | "tip", Finger():
                return np.array(getattr(part.axis, self.kind))
            case "peak", Finger():
                return np.array([part.creases[CREASE_NAMES.index(self.crease)].column, 0.0])
            case "corner", _:
                return np.array(self.box_on(part).corners[self.corner])
            case "turn", _:
                widths = KNOB_WIDTHS if self.finger else PALM_KNOB_WIDTHS
                return self.box_on(part).frame(1, 1).to_original((0, widths))
            case _:
                return np.array(self.box_on(part).centre)

    def moved(self, shift: Array, detection: Detection) -> Corrections:
        if not shift.any():
            return detection.corrections
        if self.kind == "threshold":
            return edits.set_threshold(detection, detection.hand.segmentation.threshold + shift[0])
        part = self.part_in(detection)
        if part is None:
            return detection.corrections
        to = self.on(part) + shift
        reached = within_reach(to, detection)
        if isinstance(part, Palm):
            return edits.set_palm_box(detection, self._moved_box(part.box, reached))
        if self.kind == "peak":
            rows, columns = part.strip.pixels.shape
            peak = part.strip.frame.to_original((np.clip(to[0], 0, columns - 1), rows // 2))
            return edits.set_peak(detection, part.name, self.crease, as_point(peak))
        if self.box:
            return edits.set_box(
                detection, part.name, self.crease, self._moved_box(self.box_on(part), reached)
            )
        point = as_point(reached)
        axis = Axis(point, part.axis.tip) if self.kind == "base" else Axis(part.axis.base, point)
        return edits.set_axis(detection, part.name, axis)

    def _moved_box(self, box: Box, to: Array) -> Box:
        """It keeps its slant."""
        if self.kind == "box":
            return replace(box, centre=as_point(to))
        if self.kind == "turn":
            x, y = to - box.centre
            return replace(box, angle_deg=math.degrees(math.atan2(-x, y) + math.atan(box.slant)))
        frame = box.frame(1, 1)
        size = np.array([box.length_px, box.width_px])
        corner = frame.from_original(box.corners[self.corner])  # the opposite one stays
        shares = np.maximum((frame.from_original(to) + corner) * np.sign(corner), MIN_SIZE_PX / size)
        centre = frame.to_original(corner * (shares - 1))
        return Box(as_point(centre), *as_point(size * shares), box.angle_deg, box.slant)


PALM_BOX = Handle("box")


def box_handles(box: Handle) -> list[Handle]:
    """Its middle, its corners and its knob."""
    corners = [replace(box, kind="corner", corner=corner) for corner in range(4)]
    return [box, *corners, replace(box, kind="turn")]


def within_reach(point: Array, detection: Detection) -> Array:
    """A finger's base may lie outside the picture, but a handle must not get lost out there."""
    size = np.array(detection.picture.size_px)
    return np.asarray(np.clip(point, -size.max() / 2, size + size.max() / 2))


def handles_of(detection: Detection) -> list[Handle]:
    """In the order in which the keyboard steps through them."""
    handles = [Handle("threshold")]
    for name in (finger.name for finger in detection.fingers):
        handles += [Handle("base", name), Handle("tip", name)]
        for crease in CREASE_NAMES:
            handles += [Handle("peak", name, crease), *box_handles(Handle("box", name, crease))]
    return handles + box_handles(PALM_BOX) if detection.palm else handles
