"""Xu et al. centre an ROI on the centroid line of a crease group: steadier than its darkest line."""

from dataclasses import replace

import numpy as np

from workstation.detection.fingers.strips import CENTRE_ROW
from workstation.detection.geometry import as_point
from workstation.detection.records import Crease, Finger

_WINDOW_SIGMA = 0.2  # in finger widths
_ROUNDS = 5  # of moving the window to its centroid
_LEAST_WEIGHT = 1e-9  # where there is no line, the window stays


def centred_creases(finger: Finger) -> list[Crease]:
    """What the operator has placed stays where it is."""
    return [it if it.peak_corrected or it.box_corrected else _centred(finger, it) for it in finger.creases]


def _centred(finger: Finger, crease: Crease) -> Crease:
    columns = np.arange(len(finger.projection))
    lines = np.maximum(finger.projection, 0) + _LEAST_WEIGHT
    sigma = _WINDOW_SIGMA * finger.width_px / finger.strip.frame.step_px
    centre = crease.column
    for _ in range(_ROUNDS):
        centre = np.average(columns, weights=lines * np.exp(-0.5 * ((columns - centre) / sigma) ** 2))
    point = as_point(finger.strip.frame.to_original((centre, CENTRE_ROW)))
    return replace(crease, box=replace(crease.box, centre=point))
