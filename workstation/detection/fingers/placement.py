"""Places the frame in which a finger is matched, from its axis, its two creases and its hand."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workstation.detection import anatomy
from workstation.detection.fingers.creases import GROUP_REACH_STEPS
from workstation.detection.fingers.strips import CENTRE_ROW, SPAN, TIP_COLUMN
from workstation.detection.geometry import Frame
from workstation.detection.medians import median
from workstation.detection.records import FingerPlace, Strip

# Chosen: shares, from 0 to 1.
_MARK_WEIGHTS = np.array([0.4, 0.3, 0.3])  # proximal, distal, tip
_OWN_SCALE_SHARE = 0.4  # a bent finger is shorter than its hand says, but one finger's length is less steady
_PEAK_SHARE_ON_DRAWN_AXIS = 0.7
_PEAK_SHARE_ON_FOUND_AXIS = 0.3

_LEAST_PEAK_TO_TIP_STEPS = SPAN / 4  # chosen
_REDRAWN_LENGTHS = 0.05  # chosen: an axis whose end moved so far counts as drawn anew


@dataclass(frozen=True, eq=False)
class Marked:
    """A finger with its two peaks, as they are drawn."""

    place: FingerPlace
    strip: Strip
    peaks: tuple[float, float]  # columns of the strip
    axis_moved: float  # by the operator, in its lengths; infinite if none was found
    proximal_moved_steps: float


def _peak_share(finger: Marked) -> float:
    """How much of a finger's length is told by its proximal peak rather than by its axis.

    A peak can be the wrong one, so a found axis is steadier. A drawn axis has only a rough base, and a peak
    that the operator set is sure. The share grows with the move, so that a touch alone changes nothing.
    """
    if not (finger.axis_moved or finger.proximal_moved_steps):
        return _PEAK_SHARE_ON_FOUND_AXIS
    on_axis = np.interp(
        finger.axis_moved, (0, _REDRAWN_LENGTHS), (_PEAK_SHARE_ON_FOUND_AXIS, _PEAK_SHARE_ON_DRAWN_AXIS)
    )
    return float(np.interp(finger.proximal_moved_steps, (0, GROUP_REACH_STEPS), (on_axis, 1)))


def place_fingers(fingers: Sequence[Marked]) -> list[Frame]:
    """Frames of `SPAN` steps to the middle finger's length, with (0, 0) at the proximal crease."""
    places = [finger.place for finger in fingers]
    strips = [finger.strip for finger in fingers]
    marks = np.array([(*finger.peaks, TIP_COLUMN) for finger in fingers])
    lengths = np.array([anatomy.LENGTH[place.name] for place in places])
    usual = np.array([(*anatomy.CREASES[place.name], 1) for place in places]) * lengths[:, None] * SPAN
    usual -= usual[:, :1]
    strip_steps = np.array([strip.frame.step_px for strip in strips])
    peak_to_tip = np.maximum(TIP_COLUMN - marks[:, 0], _LEAST_PEAK_TO_TIP_STEPS)
    by_peak = peak_to_tip / usual[:, -1]
    shares = np.array([_peak_share(finger) for finger in fingers])
    own = strip_steps * by_peak**shares / lengths ** (1 - shares)
    steps = own**_OWN_SCALE_SHARE * median(own) ** (1 - _OWN_SCALE_SHARE)
    anchors = (marks - usual * (steps / strip_steps)[:, None]) @ _MARK_WEIGHTS
    return [
        Frame.along(place.axis.direction, step, strip.frame.to_original((anchor, CENTRE_ROW)), (0, 0))
        for place, strip, step, anchor in zip(places, strips, steps, anchors, strict=True)
    ]
