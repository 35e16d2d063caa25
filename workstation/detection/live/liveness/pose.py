"""How open a hand is, measured against its own palm, so that place, size, turn and tilt drop out."""

from dataclasses import dataclass

import numpy as np

from workstation.detection.finders.landmark_model import KNUCKLES, WRIST
from workstation.detection.geometry import Array

_THUMB_ROOT = 1
PALM_JOINTS = [WRIST, _THUMB_ROOT, *KNUCKLES]
FINGER_JOINTS = np.add.outer(KNUCKLES, range(4))  # fingers x joints, from the knuckle to the tip
THUMB_JOINTS = np.array([3, 4])  # its last joint and its tip
USUAL_BREADTH = 0.7  # of the row of knuckles, in palm lengths

# Chosen.
_BREADTHS = (0.5, 1.15)  # beyond these the palm is seen too much from its edge for its joints to be trusted
_STRAIGHT_REACH = 0.5  # in palm lengths, of every finger
_FIST_REACH = -0.08  # of the fingers' mean: their tips have come down past the knuckles
_THUMB_OVER_PALM = -0.4  # in breadths from the middle of the knuckles, towards the little finger


@dataclass(frozen=True)
class Pose:
    fan: float  # from index to little fingertip across the hand, in breadths. About 1 if they touch.
    reach: float  # of the tips beyond the knuckles, in palm lengths. Negative over the palm.
    is_flat: bool  # all fingers are straight, and the thumb leaves the palm free

    @property
    def is_fist(self) -> bool:
        return self.reach < _FIST_REACH


def palm_axes(points: Array) -> tuple[Array, Array, Array]:
    """The middle of the knuckles, the way from the first to the last of them, and the way from the wrist."""
    knuckles = points[list(KNUCKLES)]
    middle = knuckles.mean(axis=0)
    return middle, knuckles[-1] - knuckles[0], middle - points[WRIST]


def pose_of(points: Array) -> Pose | None:
    """None unless the palm is seen fairly squarely."""
    middle, across, along = palm_axes(points)
    axes = np.array([across, along])
    least_area, most_area = np.multiply(_BREADTHS, along @ along)
    if not least_area < abs(np.linalg.det(axes)) < most_area:
        return None
    sideways, forwards = ((points - middle) @ np.linalg.inv(axes)).T
    reaches = forwards[FINGER_JOINTS[:, -1]] - forwards[FINGER_JOINTS[:, 0]]
    index, *_, little = sideways[FINGER_JOINTS[:, -2:]].mean(axis=1)
    is_flat = reaches.min() > _STRAIGHT_REACH and sideways[THUMB_JOINTS[-1]] < _THUMB_OVER_PALM
    return Pose(float(little - index), float(reaches.mean()), bool(is_flat))
