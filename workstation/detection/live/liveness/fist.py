"""Whether the pixels show fingers that have curled over the palm."""

import cv2
import numpy as np

from workstation.detection.geometry import Array
from workstation.detection.live.liveness.glimpse import FINGER_WIDTH_PX, Glimpse
from workstation.detection.live.liveness.pose import FINGER_JOINTS, PALM_JOINTS

# Fitted on simulated prints, drawn hands and one real fist.
_LEAST_COVERED = 0.1  # of the palm
_MOST_PALM_LIKENESS = 0.5  # a print that is folded back still shows its palm where the tips are said to be
_LEAST_SEAMS = 1.5  # the back of a sheet has none

# Chosen.
_MOST_TINT = 0.2  # in log colour: the backs of fingers are darker than a palm, but of much its hue
_TINT_PERCENTILE = 75
_BLACK_LEVEL = 8  # so that black has a logarithm
_SLACK_PX = 14


def is_fist(opened: Glimpse, closed: Glimpse) -> bool:
    """Something must hide the top of the palm, be of its colour, and be divided as fingers are."""
    closed = closed.laid_on(opened)
    palm = opened.within(PALM_JOINTS)
    covered = palm & closed.within(FINGER_JOINTS[:, 1:])
    bare = palm & ~closed.covered_by(list(FINGER_JOINTS), FINGER_WIDTH_PX)
    return bool(
        covered.sum() > _LEAST_COVERED * palm.sum()
        and bare.any()
        and _likeness(opened, closed, covered) < _MOST_PALM_LIKENESS
        and _seams(closed, covered) > _LEAST_SEAMS * _seams(opened, covered)
        and _tint(closed.pixels[covered], closed.pixels[bare]) < _MOST_TINT
    )


def _likeness(opened: Glimpse, closed: Glimpse, place: Array) -> float:
    left, top, width, height = cv2.boundingRect(place.view(np.uint8))
    wanted = closed.lines[top : top + height, left : left + width]
    searched = np.pad(opened.lines, _SLACK_PX)[top:, left:][: height + 2 * _SLACK_PX, : width + 2 * _SLACK_PX]
    return float(cv2.matchTemplate(searched, wanted, cv2.TM_CCOEFF_NORMED).max())


def _seams(glimpse: Glimpse, place: Array) -> float:
    """The strength of lengthwise lines. A median, so that one edge of a sheet counts for nothing."""
    return float(np.median(abs(cv2.Sobel(glimpse.lines, -1, 1, 0)[place])))


def _tint(colours: Array, skin: Array) -> float:
    off = np.log(colours.astype(float) + _BLACK_LEVEL) - np.log(np.median(skin, axis=0) + _BLACK_LEVEL)
    hue_off = off - off.mean(axis=1, keepdims=True)
    return float(np.percentile(np.linalg.norm(hue_off, axis=1), _TINT_PERCENTILE))
