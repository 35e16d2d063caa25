"""Whether a hand is open. Detection can take a fist's knuckles for creases, so a camera asks the joints."""

import numpy as np

from workstation.detection.finders.landmark_model import KNUCKLES, WRIST
from workstation.detection.geometry import Array
from workstation.detection.palm.placement import box_from_joints

_THUMB_TIP = 4
_TIPS = [knuckle + 3 for knuckle in KNUCKLES]
# Fitted, so that the hands of the real sets pass and the clips' gestures do not.
_LEAST_REACH = 1.35  # of a fingertip from the wrist, in its knuckle's distance
_COVERING_SHARE = 0.36  # of the palm's sides from its centre: a thumb's tip within it hides lines


def is_open(joints: Array) -> bool:
    """The fingers are stretched, though they may touch, and the thumb is off the palm."""
    reaches = np.linalg.norm(joints - joints[WRIST], axis=1)
    thumb = box_from_joints(joints).frame(1, 1).from_original(joints[_THUMB_TIP])
    are_stretched = (reaches[_TIPS] > _LEAST_REACH * reaches[list(KNUCKLES)]).all()
    return bool(are_stretched and abs(thumb).max() > _COVERING_SHARE)
