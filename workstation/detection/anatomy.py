"""Proportions of an average hand, fitted on the real sets. A finger's length runs from base crease to tip."""

import math
from collections.abc import Iterable, Sequence
from statistics import median

import numpy as np

from workstation.detection.geometry import Array
from workstation.detection.names import FingerName
from workstation.detection.records import FingerPlace

# In lengths of the middle finger.
LENGTH: dict[FingerName, float] = {"index": 0.9, "middle": 1.0, "ring": 0.93, "little": 0.76, "single": 1.0}
WIDTH: dict[FingerName, float] = {"index": 0.23, "middle": 0.23, "ring": 0.215, "little": 0.2, "single": 0.23}
PALM_BEHIND_FINGERS = 0.48  # from their bases to its middle

# In lengths of the finger itself, from its base: the proximal and the distal crease.
CREASES: dict[FingerName, tuple[float, float]] = {
    "index": (0.335, 0.645),
    "middle": (0.335, 0.67),
    "ring": (0.335, 0.65),
    "little": (0.335, 0.61),
    "single": (0.335, 0.67),
}


def hand_length_px(places: Iterable[FingerPlace]) -> float:
    """The middle finger's length as all fingers tell it: steadier than any one of them."""
    return median(place.axis.length_px / LENGTH[place.name] for place in places)


def pointing(places: Iterable[FingerPlace]) -> Array:
    """The fingers' mean direction."""
    x, y = np.mean([place.axis.direction for place in places], axis=0)
    angle = math.atan2(y, x)
    return np.array([math.cos(angle), math.sin(angle)])


def palm_centre(places: Sequence[FingerPlace]) -> Array:
    bases = np.mean([place.axis.base for place in places], axis=0)
    return bases - PALM_BEHIND_FINGERS * hand_length_px(places) * pointing(places)
