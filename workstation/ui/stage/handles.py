"""What can be dragged, and the corrections that follow from moving it."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from workstation.detection import edits
from workstation.detection.corrections import MIN_SIZE_PX, Corrections
from workstation.detection.geometry import Array, Axis, Box, as_point
from workstation.detection.names import CREASE_NAMES, CreaseName, FingerName
from workstation.detection.records import Detection, Finger

Kind = Literal["threshold", "base", "tip", "peak", "box", "corner", "turn"]
KNOB_WIDTHS = 0.85  # from a box's centre to its turning knob


@dataclass(frozen=True)
class Handle:
    """Shifts are in the units of the handle's own plot: levels, strip columns or the original's pixels."""

    kind: Kind
    finger: FingerName | None = None
    crease: CreaseName = "proximal"
    corner: int = 0

    @property
    def box(self) -> "Handle | None":
        """The box that this handle is a part of."""
        return Handle("box", self.finger, self.crease) if self.kind in ("box", "corner", "turn") else None

    def box_on(self, finger: Finger) -> Box:
        return finger.creases[CREASE_NAMES.index(self.crease)].box

    def on(self, finger: Finger) -> Array:
        match self.kind:
            case "base" | "tip":
                return np.array(getattr(finger.axis, self.kind))
            case "peak":
                return np.array([finger.creases[CREASE_NAMES.index(self.crease)].column, 0.0])
            case "corner":
                return np.array(self.box_on(finger).corners[self.corner])
            case "turn":
                return self.box_on(finger).frame(1, 1).to_original((0, KNOB_WIDTHS))
            case _:
                return np.array(self.box_on(finger).centre)

    def moved(self, shift: Array, detection: Detection) -> Corrections:
        if self.finger is None:
            return edits.set_threshold(detection, detection.hand.segmentation.threshold + shift[0])
        if (finger := detection.finger(self.finger)) is None:
            return detection.corrections
        to = self.on(finger) + shift
        if self.kind == "peak":
            rows, columns = finger.strip.pixels.shape
            peak = finger.strip.frame.to_original((np.clip(to[0], 0, columns - 1), rows // 2))
            return edits.set_peak(detection, finger.name, self.crease, as_point(peak))
        point = as_point(within_reach(to, detection))
        if self.box:
            return edits.set_box(
                detection, finger.name, self.crease, self._moved_box(finger, np.array(point))
            )
        axis = Axis(point, finger.axis.tip) if self.kind == "base" else Axis(finger.axis.base, point)
        return edits.set_axis(detection, finger.name, axis)

    def _moved_box(self, finger: Finger, to: Array) -> Box:
        box = self.box_on(finger)
        if self.kind == "box":
            return replace(box, centre=as_point(to))
        if self.kind == "turn":
            x, y = to - box.centre
            return replace(box, angle_deg=math.degrees(math.atan2(-x, y)))
        frame = box.frame(1, 1)
        size = np.array([box.length_px, box.width_px])
        corner = frame.from_original(box.corners[self.corner])  # the opposite one stays
        shares = np.maximum((frame.from_original(to) + corner) * np.sign(corner), MIN_SIZE_PX / size)
        centre = frame.to_original(corner * (shares - 1))
        return Box(as_point(centre), *as_point(size * shares), box.angle_deg)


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
            handles += [Handle("peak", name, crease), Handle("box", name, crease)]
            handles += [Handle("corner", name, crease, corner) for corner in range(4)]
            handles.append(Handle("turn", name, crease))
    return handles
