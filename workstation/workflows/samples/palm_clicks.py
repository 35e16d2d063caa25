"""Places the palm's box from three points that anybody can find, where detection would have put it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workstation.detection import edits
from workstation.detection.corrections import Corrections
from workstation.detection.geometry import Axis, Box, Point, as_point, normal
from workstation.detection.names import Side
from workstation.detection.records import Detection

# Where the middle of the wrist's crease and the bases of the index and the little finger lie in the box, in
# its sides from its centre: towards the fingers, and towards the little finger. Medians of real hands.
CLICKS_IN_BOX = np.array([(-0.587, 0.037), (0.569, -0.345), (0.404, 0.360)])
PALM_CLICKS = len(CLICKS_IN_BOX)
_FROM_CLICKS = np.linalg.inv(np.c_[CLICKS_IN_BOX, np.ones(PALM_CLICKS)])
_LEAST_ASPECT = 0.1  # of the box's shorter side to its longer one


def place_palm(detection: Detection, clicks: Sequence[Point]) -> Corrections:
    """Clicks in a line change nothing. They also tell the side of a hand that has none."""
    along, across, centre = _FROM_CLICKS @ np.array(clicks)
    axis = Axis((0, 0), as_point(along))
    signed_width_px = float(across @ normal(axis.direction))
    width_px = abs(signed_width_px)
    if min(width_px, axis.length_px) <= _LEAST_ASPECT * max(np.hypot(*across), axis.length_px):
        return detection.corrections
    slant = float(across @ axis.direction / signed_width_px)
    placed = edits.set_palm_box(
        detection, Box(as_point(centre), axis.length_px, width_px, axis.angle_deg, slant)
    )
    side: Side = "left" if signed_width_px > 0 else "right"
    return placed if detection.side else replace(placed, side=side)
