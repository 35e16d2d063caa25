"""Places the frame in which a finger is matched, from its two creases and its tip."""

from collections.abc import Sequence

import numpy as np

from workstation.detection import anatomy
from workstation.detection.creases import Peak
from workstation.detection.geometry import Frame
from workstation.detection.records import FingerPlace, Strip
from workstation.detection.strips import CENTRE_ROW, SPAN, TIP_COLUMN

_MARK_WEIGHTS = np.array([0.5, 0.3, 0.2])  # proximal, distal, tip
_OWN_SCALE_SHARE = 0.3  # a bent finger is shorter than its hand says, but one finger's peaks are less steady


def place_fingers(
    places: Sequence[FingerPlace], strips: Sequence[Strip], peaks: Sequence[tuple[Peak, Peak]]
) -> list[Frame]:
    """Frames of `SPAN` steps to the middle finger's length, with (0, 0) at the proximal crease."""
    marks = np.array([(proximal.middle, distal.middle, TIP_COLUMN) for proximal, distal in peaks])
    usual = (
        np.array([np.array([*anatomy.CREASES[it.name], 1]) * anatomy.LENGTH[it.name] for it in places]) * SPAN
    )
    usual -= usual[:, :1]
    strip_steps = np.array([strip.frame.step_px for strip in strips])
    own = np.maximum(marks[:, 2] - marks[:, 0], SPAN / 4) / usual[:, 2] * strip_steps
    steps = own**_OWN_SCALE_SHARE * np.median(own) ** (1 - _OWN_SCALE_SHARE)
    anchors = (marks - usual * (steps / strip_steps)[:, None]) @ _MARK_WEIGHTS
    return [
        Frame.along(place.axis.direction, step, strip.frame.to_original((anchor, CENTRE_ROW)), (0, 0))
        for place, strip, step, anchor in zip(places, strips, steps, anchors, strict=True)
    ]
