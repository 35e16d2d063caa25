"""The Radon peaks of the `meanshift` finder, carried over to the strip that every finder shows."""

import numpy as np

from workstation.detection.fingers.creases import Reading
from workstation.detection.geometry import Array
from workstation.detection.papers.xu_constants import MeanShiftConstants
from workstation.detection.papers.xu_knuckles import locate_knuckles
from workstation.detection.picture import Picture
from workstation.detection.records import FingerPlace, Strip

_NEAR_ZERO = 1e-9


def read_finger(
    picture: Picture, place: FingerPlace, strip: Strip, constants: MeanShiftConstants, shared: Reading
) -> Reading:
    """The projection and its peaks, in columns of `strip`. `shared` is what the other finders read there."""
    knuckles = locate_knuckles(picture, place, constants)

    def in_strip(columns: Array) -> Array:
        return strip.frame.from_original(knuckles.on_axis(columns))[:, 0]

    covered = in_strip(np.arange(len(knuckles.excess)))
    columns = np.arange(len(shared.projection))
    depths = _as_depths(knuckles.excess, np.interp(covered, columns, shared.projection))
    proximal, distal = in_strip(np.array(knuckles.columns)).tolist()
    return Reading(np.interp(columns, covered, depths, left=0, right=0), (proximal, distal))


def _as_depths(excess: Array, depths: Array) -> Array:
    """Gives the curve the median and the top of `depths`, and keeps its shape.

    CLAHE makes faint creases as dark as deep ones, and the quality stage must still tell them apart.
    """
    above = excess - np.median(excess)
    usual = np.median(depths)
    return np.maximum(usual + above * (depths.max() - usual) / (above.max() + _NEAR_ZERO), 0)
