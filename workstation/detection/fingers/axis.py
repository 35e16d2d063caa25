"""The axis stage: traces a roughly placed finger's two edges and its tip, and takes the principal axis.

Every finder passes through here, which is why a hand found by one matches the same hand found by another.
"""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from workstation.detection.fingers.strips import (
    BASE_COLUMN,
    CENTRE_ROW,
    COLUMNS,
    ROWS,
    SPAN,
    TIP_COLUMN,
    strip_frame,
)
from workstation.detection.geometry import Array, Axis, Frame, as_point
from workstation.detection.masks.segmentation import LOGARITHM, skin_tones
from workstation.detection.picture import Picture
from workstation.detection.records import FingerPlace

_SLICE = 12  # columns averaged into one cross-section
_FIRST = BASE_COLUMN + 44
_SLICES = 10
_MIDDLES = _FIRST + _SLICE * (np.arange(_SLICES) + 0.5) - 0.5
_PIVOT = float(_MIDDLES.mean())
_TAPER = np.linspace(1.1, 0.88, _SLICES)
_SLOPES = np.linspace(-0.15, 0.15, 13)
_OFFSETS = np.arange(-12, 13)
_HALF_WIDTHS = np.arange(11, 32)
_HALF_UNLIKE = 0.9  # a distance in skin tones
_PRIOR_WEIGHT = 0.016
_TIP_SPREAD = 8
_TIP_REACH = 22
_LEAST_TIP_STEP = 0.22
_ROWS = np.arange(ROWS)
# The row that an edge crosses in each slice, by slope and by its row at the pivot.
_EDGE_ROWS = (
    (CENTRE_ROW + (_ROWS[:, None] - CENTRE_ROW) * _TAPER + _SLOPES[:, None, None] * (_MIDDLES - _PIVOT))
    .round()
    .astype(int)
    .clip(0, ROWS - 1)
)
_EDGE_CELLS = np.ascontiguousarray((_EDGE_ROWS * _SLICES + np.arange(_SLICES)).transpose(2, 0, 1))
_NEARNESS = np.exp(-0.5 * ((_ROWS[:, None] - _ROWS) / 2.5) ** 2)
_AXIS_PRIOR = (_PRIOR_WEIGHT * ((_SLOPES[:, None, None] / 0.08) ** 2 + (_OFFSETS[:, None] / 6) ** 2)).astype(
    np.float32
)
_UPPER = (CENTRE_ROW + _OFFSETS[:, None] - _HALF_WIDTHS).clip(0, ROWS - 1)
_LOWER = (CENTRE_ROW + _OFFSETS[:, None] + _HALF_WIDTHS).clip(0, ROWS - 1)


@dataclass(frozen=True, eq=False)
class Traced:
    place: FingerPlace
    edge_strength: float  # of the weaker side; near 0 where no finger is
    has_tip: bool
    tones: Array  # the brightness and two hues of each slice along it


def principal_axis(mask: Array) -> tuple[Array, Array]:
    """A region's centroid and direction: θ = ½·atan2(2μ11, μ20 − μ02) (Luo and Lin, equation 3)."""
    moments = cv2.moments(mask)
    angle = 0.5 * math.atan2(2 * moments["mu11"], moments["mu20"] - moments["mu02"])
    centroid = np.array([moments["m10"], moments["m01"]]) / moments["m00"]
    return centroid, np.array([math.cos(angle), math.sin(angle)])


def _unlike(tones: Array, skin: Array) -> Array:
    """0 on the skin, levelling off at 1, so that the first step away from it counts most."""
    offset = tones - skin
    distance = np.sqrt(np.einsum("...i,...i", offset, offset))
    return distance / (distance + _HALF_UNLIKE)


def _edges(rise: Array, half_width: float) -> tuple[Array, Array, float]:
    """The upper and lower edge's row in each slice. `rise` is rows x slices."""
    outward = np.sqrt(np.maximum(np.array([-rise, rise]), 0) + 0.01) - 0.1
    lines = outward.reshape(2, -1).take(_EDGE_CELLS, axis=1).sum(axis=1) / _SLICES  # side x slope x row
    merit = lines[0].take(_UPPER, axis=1) + lines[1].take(_LOWER, axis=1) - _AXIS_PRIOR
    merit -= _PRIOR_WEIGHT * (np.log(_HALF_WIDTHS / half_width, dtype=np.float32) / 0.14) ** 2
    slope, offset, width = np.unravel_index(merit.argmax(), merit.shape)
    rows = [_UPPER[offset, width], _LOWER[offset, width]]
    # Fingers are not quite straight: each slice's edge may leave the line a little.
    weight = _NEARNESS[_EDGE_ROWS[slope, rows]] * (outward.transpose(0, 2, 1) ** 2 + 1e-4)
    upper, lower = weight @ _ROWS / weight.sum(axis=2)
    return upper, lower, float(lines[[0, 1], slope, rows].min())


def _tip_column(tones: Array, centroid: Array, direction: Array) -> float | None:
    """Where the skin ends along the axis, near where the finder put it. None if it goes on."""
    row = round(centroid[1] + (TIP_COLUMN - centroid[0]) * direction[1] / direction[0])
    band = tones[max(row - 4, 0) : row + 5, TIP_COLUMN - _TIP_REACH - 10 : TIP_COLUMN + _TIP_REACH + 2].mean(
        axis=0
    )
    unlike = _unlike(band, band[:10].mean(axis=0))[8:]
    if unlike[-_TIP_REACH:].max() < _LEAST_TIP_STEP:
        return None
    offsets = np.arange(-_TIP_REACH, _TIP_REACH)
    weight = np.maximum(unlike[4:] - unlike[:-4], 0) ** 2 * np.exp(-0.5 * (offsets / _TIP_SPREAD) ** 2)
    weight *= np.exp(-0.5 * ((offsets - offsets[weight.argmax()]) / 3) ** 2)
    return TIP_COLUMN + float(weight @ offsets / (weight.sum() + 0.01))


def trace(picture: Picture, place: FingerPlace, *, may_extend: bool) -> Traced:
    """`may_extend` suits a place from a mask, which can end early where the light on a finger changes."""
    frame: Frame = strip_frame(place.axis)
    tones = skin_tones(cv2.LUT(picture.cut(frame, COLUMNS, ROWS), LOGARITHM))
    slices = cv2.resize(
        tones[:, _FIRST : _FIRST + _SLICE * _SLICES], (_SLICES, ROWS), interpolation=cv2.INTER_AREA
    )
    skin = np.sort(slices[CENTRE_ROW - 8 : CENTRE_ROW + 9], axis=0)[8]
    rise = cv2.filter2D(_unlike(slices, skin), -1, np.array([[-0.5], [-0.5], [0], [0.5], [0.5]]))
    upper, lower, strength = _edges(rise, place.width_px / frame.step_px / 2)
    outline = np.c_[np.r_[_MIDDLES, _MIDDLES[::-1]], np.r_[upper, lower[::-1]]]
    centroid, direction = principal_axis(outline.astype(np.float32))
    tip_column = _tip_column(tones, centroid, direction)
    if tip_column is None and may_extend:
        longer = replace(place, axis=Axis(place.axis.base, as_point(place.axis.at(1.2))))
        if (further := trace(picture, longer, may_extend=False)).has_tip:
            return further
    tip = centroid + direction * ((tip_column or TIP_COLUMN) - centroid[0]) / direction[0]
    base, tip = frame.to_original([tip - SPAN * direction, tip])
    width_px = float((lower - upper).mean()) * frame.step_px
    return Traced(
        FingerPlace(place.name, Axis(as_point(base), as_point(tip)), width_px),
        strength,
        tip_column is not None,
        skin,
    )
