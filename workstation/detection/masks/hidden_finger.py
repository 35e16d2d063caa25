"""Places a fourth finger that the outline does not show, because it touches its neighbour or the clutter."""

import math

import numpy as np

from workstation.detection import anatomy
from workstation.detection.geometry import Axis, as_point
from workstation.detection.names import HAND_FINGERS
from workstation.detection.records import FingerPlace, Segmentation

# The missing finger's base and direction as blends of the other three's, and how far the base
# then lies back towards the wrist, in hand lengths: the knuckles form an arch.
_BLENDS = {
    "index": ((2, -1, 0), (1.7, -0.7, 0), 0.06),
    "middle": ((0.5, 0.5, 0), (0.5, 0.5, 0), -0.03),
    "ring": ((0, 0.5, 0.5), (0, 0.6, 0.4), -0.03),
    "little": ((0, -0.9, 1.9), (0, -0.7, 1.7), 0.1),
}


def complete(places: tuple[FingerPlace, ...], stage: Segmentation) -> tuple[FingerPlace, ...]:
    """Three fingers become four if skin lies where the fourth should be."""
    if len(places) != 3:
        return places
    (name,) = set(HAND_FINGERS) - {place.name for place in places}
    by_base, by_direction, setback = _BLENDS[name]
    length = anatomy.hand_length_px(places)
    direction = np.array(by_direction) @ [place.axis.direction for place in places]
    direction /= math.hypot(*direction)
    base = np.array(by_base) @ [place.axis.base for place in places] - setback * length * direction
    axis = Axis(as_point(base), as_point(base + length * anatomy.LENGTH[name] * direction))
    x, y = stage.frame.from_original([axis.at(share) for share in np.linspace(0.3, 0.85, 12)]).astype(int).T
    rows, columns = stage.values.shape
    if (stage.values[y.clip(0, rows - 1), x.clip(0, columns - 1)] > stage.threshold).mean() < 0.7:
        return places
    fourth = FingerPlace(name, axis, length * anatomy.WIDTH[name])
    return tuple(sorted((*places, fourth), key=lambda place: HAND_FINGERS.index(place.name)))
