"""Places a fourth finger that the outline does not show, because it touches its neighbour or the clutter."""

import math
from typing import NamedTuple

import numpy as np

from workstation.detection import anatomy
from workstation.detection.geometry import Axis, as_point
from workstation.detection.names import HAND_FINGERS
from workstation.detection.records import FingerPlace, Segmentation


class _Blend(NamedTuple):
    """A missing finger, in weights of the other three."""

    base: tuple[float, float, float]
    direction: tuple[float, float, float]
    setback: float  # of its base towards the wrist, in hand lengths: the knuckles form an arch


# Chosen.
_BLENDS = {
    "index": _Blend((2, -1, 0), (1.7, -0.7, 0), 0.06),
    "middle": _Blend((0.5, 0.5, 0), (0.5, 0.5, 0), -0.03),
    "ring": _Blend((0, 0.5, 0.5), (0, 0.6, 0.4), -0.03),
    "little": _Blend((0, -0.9, 1.9), (0, -0.7, 1.7), 0.1),
}
_SKIN_TESTED_AT = np.linspace(0.3, 0.85, 12)  # in lengths of the finger from its base
_LEAST_SKIN_SHARE = 0.7  # of those points


def complete(places: tuple[FingerPlace, ...], stage: Segmentation) -> tuple[FingerPlace, ...]:
    """Three fingers become four if skin lies where the fourth should be."""
    if len(places) != 3:
        return places
    (name,) = set(HAND_FINGERS) - {place.name for place in places}
    blend = _BLENDS[name]
    length = anatomy.hand_length_px(places)
    direction = np.array(blend.direction) @ [place.axis.direction for place in places]
    direction /= math.hypot(*direction)
    base = np.array(blend.base) @ [place.axis.base for place in places] - blend.setback * length * direction
    axis = Axis(as_point(base), as_point(base + length * anatomy.LENGTH[name] * direction))
    x, y = stage.frame.from_original([axis.at(share) for share in _SKIN_TESTED_AT]).astype(int).T
    rows, columns = stage.values.shape
    is_skin = stage.values[y.clip(0, rows - 1), x.clip(0, columns - 1)] > stage.threshold
    if is_skin.mean() < _LEAST_SKIN_SHARE:
        return places
    fourth = FingerPlace(name, axis, length * anatomy.WIDTH[name])
    return tuple(sorted((*places, fourth), key=lambda place: HAND_FINGERS.index(place.name)))
