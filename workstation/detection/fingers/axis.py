"""The axis stage: traces a roughly placed finger's two edges and its tip, and takes the principal axis.

Every finder passes through here, which is why a hand found by one matches the same hand found by another.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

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

# Chosen: the edges are sought in slices, each the mean of some columns.
_SLICES = 10
_SLICE_STEPS = 12
_FIRST_COLUMN = BASE_COLUMN + 44
_SKIN_REACH_STEPS = 8  # to each side of the axis: where the skin's tone is sampled

# Chosen: the straight pairs of edges that are tried, and how far they tend to lie from the finder's.
_TAPER = np.linspace(1.1, 0.88, _SLICES)  # each slice's width over that at the pivot
_SLOPES = np.linspace(-0.15, 0.15, 13)  # rows a column
_OFFSETS = np.arange(-12, 13)  # steps
_HALF_WIDTHS = np.arange(11, 32)  # steps
_SLOPE_SPREAD = 0.08  # rows a column
_OFFSET_SPREAD_STEPS = 6
_WIDTH_SPREAD = 0.14  # of the logarithm
_PRIOR_WEIGHT = 0.016  # edge strength a squared spread
_BEND_SPREAD_STEPS = 2.5  # of one slice's edge from the straight line

# Chosen, in steps: the search for the tip.
_TIP_REACH_STEPS = 22  # to each side of the finder's tip
_TIP_SPREAD_STEPS = 8
_TIP_BAND_REACH_STEPS = 4  # to each side of the axis
_TIP_SKIN_STEPS = 10  # before the search: where the skin's tone is sampled
_TIP_RISE_REACH_STEPS = 2  # to each side of a column
_TIP_PEAK_SIGMA_STEPS = 3

# Chosen: unlikeness to the skin, which runs from 0 to 1.
_HALF_UNLIKE_TONES = 0.9  # the distance in skin tones at which it is 0.5
_LEAST_TIP_UNLIKENESS = 0.22
_RISE_FLOOR = 0.01  # keeps the root of a faint rise from magnifying noise

_EXTENDED_LENGTH = 1.2  # chosen, in lengths of the finger: where a tip is sought next

_SLICED_COLUMNS = slice(_FIRST_COLUMN, _FIRST_COLUMN + _SLICE_STEPS * _SLICES)
_SLICE_MIDDLES = _FIRST_COLUMN + _SLICE_STEPS * (np.arange(_SLICES) + 0.5) - 0.5
_OUTLINE_COLUMNS = np.concatenate([_SLICE_MIDDLES, _SLICE_MIDDLES[::-1]])  # along one edge, and back
_PIVOT_COLUMN = float(_SLICE_MIDDLES.mean())
_ROWS = np.arange(ROWS)
_RISE_KERNEL = np.array([[-0.5], [-0.5], [0], [0.5], [0.5]])

# The row that an edge crosses: by its slope, its row at the pivot, and the slice.
_TAPERED_ROWS = CENTRE_ROW + (_ROWS[:, None] - CENTRE_ROW) * _TAPER
_TILTS = _SLOPES[:, None, None] * (_SLICE_MIDDLES - _PIVOT_COLUMN)
_EDGE_ROWS = (_TAPERED_ROWS + _TILTS).round().astype(int).clip(0, ROWS - 1)
# The same as indices into a flat rows x slices array, slice first, which sums fastest.
_EDGE_CELLS = np.ascontiguousarray((_EDGE_ROWS * _SLICES + np.arange(_SLICES)).transpose(2, 0, 1))
# Each edge's row at the pivot: by offset and half width.
_UPPER_ROWS = (CENTRE_ROW + _OFFSETS[:, None] - _HALF_WIDTHS).clip(0, ROWS - 1)
_LOWER_ROWS = (CENTRE_ROW + _OFFSETS[:, None] + _HALF_WIDTHS).clip(0, ROWS - 1)

_ROW_NEARNESS = np.exp(-0.5 * ((_ROWS[:, None] - _ROWS) / _BEND_SPREAD_STEPS) ** 2)
_SLOPE_COSTS = (_SLOPES[:, None, None] / _SLOPE_SPREAD) ** 2
_OFFSET_COSTS = (_OFFSETS[:, None] / _OFFSET_SPREAD_STEPS) ** 2
_AXIS_COSTS = (_PRIOR_WEIGHT * (_SLOPE_COSTS + _OFFSET_COSTS)).astype(np.float32)


class _Edges(NamedTuple):
    upper: Array  # its row in each slice
    lower: Array
    strength: float  # of the weaker one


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


def _unlikeness(tones: Array, skin: Array) -> Array:
    """0 on the skin, levelling off at 1, so that the first step away from it counts most."""
    offset = tones - skin
    distance = np.sqrt(np.einsum("...i,...i", offset, offset))
    return distance / (distance + _HALF_UNLIKE_TONES)


def _find_edges(rise: Array, half_width_steps: float) -> _Edges:
    """`rise` is how fast unlikeness grows downwards: rows x slices."""
    outward_rise = np.maximum(np.array([-rise, rise]), 0)  # for the upper side, then the lower
    evidence = np.sqrt(outward_rise + _RISE_FLOOR) - math.sqrt(_RISE_FLOOR)
    along_lines = evidence.reshape(2, -1).take(_EDGE_CELLS, axis=1)
    strengths = along_lines.sum(axis=1) / _SLICES  # side x slope x row
    merit = strengths[0].take(_UPPER_ROWS, axis=1) + strengths[1].take(_LOWER_ROWS, axis=1) - _AXIS_COSTS
    width_deviations = np.log(_HALF_WIDTHS / half_width_steps, dtype=np.float32) / _WIDTH_SPREAD
    merit -= _PRIOR_WEIGHT * width_deviations**2
    slope, offset, width = np.unravel_index(merit.argmax(), merit.shape)
    rows = [_UPPER_ROWS[offset, width], _LOWER_ROWS[offset, width]]
    # Fingers are not quite straight: each slice's edge may leave the line a little.
    nearness = _ROW_NEARNESS[_EDGE_ROWS[slope, rows]]
    weight = nearness * (evidence.transpose(0, 2, 1) ** 2 + 1e-4)
    upper, lower = weight @ _ROWS / weight.sum(axis=2)
    return _Edges(upper, lower, float(strengths[[0, 1], slope, rows].min()))


def _axis_between(edges: _Edges) -> tuple[Array, Array]:
    """The centroid and direction of the region that the edges enclose."""
    rows = np.concatenate([edges.upper, edges.lower[::-1]])
    return principal_axis(np.column_stack([_OUTLINE_COLUMNS, rows]).astype(np.float32))


def _bell(offsets: Array, sigma: float) -> Array:
    return np.exp(-0.5 * (offsets / sigma) ** 2)


def _tip_column(logarithm: Array, centroid: Array, direction: Array) -> float | None:
    """Where the skin ends along the axis, near where the finder put it. None if it goes on."""
    row = round(centroid[1] + (TIP_COLUMN - centroid[0]) * direction[1] / direction[0])
    rows = slice(max(row - _TIP_BAND_REACH_STEPS, 0), row + _TIP_BAND_REACH_STEPS + 1)
    first_column = TIP_COLUMN - _TIP_REACH_STEPS - _TIP_SKIN_STEPS
    end_column = TIP_COLUMN + _TIP_REACH_STEPS + _TIP_RISE_REACH_STEPS
    band = skin_tones(logarithm[rows, first_column:end_column]).mean(axis=0)
    skin = band[:_TIP_SKIN_STEPS].mean(axis=0)
    unlikeness = _unlikeness(band, skin)[_TIP_SKIN_STEPS - _TIP_RISE_REACH_STEPS :]
    if unlikeness[-_TIP_REACH_STEPS:].max() < _LEAST_TIP_UNLIKENESS:
        return None
    rise_steps = 2 * _TIP_RISE_REACH_STEPS
    rise = np.maximum(unlikeness[rise_steps:] - unlikeness[:-rise_steps], 0)
    offsets = np.arange(-_TIP_REACH_STEPS, _TIP_REACH_STEPS)
    weight = rise**2 * _bell(offsets, _TIP_SPREAD_STEPS)
    weight *= _bell(offsets - offsets[weight.argmax()], _TIP_PEAK_SIGMA_STEPS)
    return TIP_COLUMN + float(weight @ offsets / (weight.sum() + 0.01))


def trace(picture: Picture, place: FingerPlace, *, may_extend: bool) -> Traced:
    """`may_extend` suits a place from a mask, which can end early where the light on a finger changes."""
    frame: Frame = strip_frame(place.axis)
    logarithm = cv2.LUT(picture.cut(frame, COLUMNS, ROWS), LOGARITHM)
    sliced = cv2.resize(logarithm[:, _SLICED_COLUMNS], (_SLICES, ROWS), interpolation=cv2.INTER_AREA)
    slices = skin_tones(sliced)
    near_axis = slices[CENTRE_ROW - _SKIN_REACH_STEPS : CENTRE_ROW + _SKIN_REACH_STEPS + 1]
    skin = np.sort(near_axis, axis=0)[_SKIN_REACH_STEPS]  # the median
    rise = cv2.filter2D(_unlikeness(slices, skin), -1, _RISE_KERNEL)
    edges = _find_edges(rise, place.width_px / frame.step_px / 2)
    centroid, direction = _axis_between(edges)
    tip_column = _tip_column(logarithm, centroid, direction)
    if tip_column is None and may_extend:
        longer = Axis(place.axis.base, as_point(place.axis.at(_EXTENDED_LENGTH)))
        further = trace(picture, replace(place, axis=longer), may_extend=False)
        if further.has_tip:
            return further
    columns_to_tip = (tip_column or TIP_COLUMN) - centroid[0]
    tip = centroid + direction * columns_to_tip / direction[0]
    base, tip = frame.to_original([tip - SPAN * direction, tip])
    width_px = float((edges.lower - edges.upper).mean()) * frame.step_px
    traced = FingerPlace(place.name, Axis(as_point(base), as_point(tip)), width_px)
    return Traced(traced, edges.strength, has_tip=tip_column is not None, tones=skin)
