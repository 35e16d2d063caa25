"""Proportions of an average hand, fitted on the real sets. A finger's length runs from base crease to tip."""

from collections.abc import Iterable

import numpy as np

from workstation.detection.records import FingerName, FingerPlace

# In lengths of the middle finger.
LENGTH: dict[FingerName, float] = {"index": 0.9, "middle": 1.0, "ring": 0.93, "little": 0.76, "single": 1.0}
WIDTH: dict[FingerName, float] = {"index": 0.23, "middle": 0.23, "ring": 0.215, "little": 0.2, "single": 0.23}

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
    return float(np.median([place.axis.length_px / LENGTH[place.name] for place in places]))
