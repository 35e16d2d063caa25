"""Reads a region's outline: the palm, and every protrusion that could be a finger."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from workstation.detection.geometry import Array, normal

STEPS_PER_RADIUS = 24  # chosen: outline points to one palm radius of arc

# Chosen, in palm radii along the outline from a tip.
_CAP_RADII = 0.4  # to where its sides begin
_ARM_RADII = 0.55  # to the two points that tell how sharp it is
_FIRST_AXIS_RADII = (0.3, 0.75)  # to the two cross-sections that give a first direction
_LONGEST_SIDE_RADII = 3

# Chosen, in palm radii.
NEAREST_TIP_RADII = 1.4  # from the palm's centre
_TURNED_BACK_RADII = 0.1
_SHORTEST_SIDE_RADII = 0.12
_LEAST_HALF_WIDTH_RADII = 0.07

# Chosen.
_LEAST_SHARPNESS = 0.6  # 0 on a straight line, 1 at a needle's point
_SWUNG_OUT_HALF_WIDTHS = 1.45
_MOST_FLARE = 0.13  # of a side: its offset over its depth
_TRACING_PASSES = 2
_EDGE_ROOM_FACTOR = 2.0  # a palm's largest radius over its centre's distance from the picture's edge

_BOTH_WAYS = np.outer([-1, 1], np.arange(_LONGEST_SIDE_RADII * STEPS_PER_RADIUS))
_CAP = round(_CAP_RADII * STEPS_PER_RADIUS)
_FIRST_WIDTH_STEP = _CAP + 3  # chosen: just past the cap
# Least squares for a line through a digit's cross-sections: its slope, and what it leaves over.
_SECTIONS = np.arange(12) / 13
_LINE = np.vander(_SECTIONS, 2)
_SLOPE_WEIGHTS = np.linalg.pinv(_LINE)[0]
_OFF_LINE = np.eye(len(_SECTIONS)) - _LINE @ np.linalg.pinv(_LINE)


@dataclass(frozen=True, eq=False)
class Palm:
    """The largest circle inside the region."""

    centre: Array
    radius: float


@dataclass(frozen=True, eq=False)
class Digit:
    """A finger-like protrusion, in pixels of the mask."""

    tip: Array
    direction: Array  # towards the tip
    width: float
    free_length: float  # of the part with both sides in the open
    crookedness: float  # how far its sides stray from straight lines, in widths


def find_palm(mask: Array) -> Palm:
    left, top, width, height = cv2.boundingRect(mask)
    x = np.arange(max(left - 1, 0), left + width + 1)
    y = np.arange(max(top - 1, 0), top + height + 1)
    depth = cv2.distanceTransform(mask[y[0] : y[-1] + 1, x[0] : x[-1] + 1], cv2.DIST_L2, 5)
    # The circle may cross the picture's edge, as a palm may, but not so far that an arm would win.
    x_room, y_room = (
        np.minimum(it + 1, size - it).astype(np.float32) * _EDGE_ROOM_FACTOR
        for it, size in zip((x, y), mask.shape[::-1], strict=True)
    )
    np.minimum(depth, x_room[: depth.shape[1]], out=depth)
    np.minimum(depth, y_room[: depth.shape[0], None], out=depth)
    _, radius, _, (column, row) = cv2.minMaxLoc(depth)
    return Palm(np.array([x[column], y[row]], float), radius)


def resample(outline: Array, step: float) -> Array:
    """Points at equal distances along a closed outline."""
    points = outline.reshape(-1, 2).astype(float) @ (1, 1j)
    ring = points.take(np.arange(-2, len(points) + 1), mode="wrap")
    closed = (ring[2:] + ring[1:-1] + ring[:-2]) / 3  # drops the staircase
    arc = np.concatenate([[0], abs(closed[1:] - closed[:-1]).cumsum()])
    even = np.interp(np.arange(0, arc[-1], step), arc, closed)
    return np.column_stack([even.real, even.imag])


def cyclic_peaks(values: Array, reach: int, least: float) -> Array:
    """Indices of the values that are the largest within `reach` on a ring, and above `least`."""
    ring = np.take(values, np.arange(-reach, len(values) + reach), mode="wrap")
    highest = cv2.dilate(ring[None], np.ones((1, 2 * reach + 1), np.uint8))[0, reach:-reach]
    peaks = np.flatnonzero((values >= highest) & (values > least))
    return peaks[np.diff(peaks, prepend=-reach - 1) > reach]


def find_digits(outline: Array, palm: Palm, most: int = 8) -> list[Digit]:
    """The digits in the order of the outline, which OpenCV walks against the angles' sense."""
    points = resample(outline, palm.radius / STEPS_PER_RADIUS)
    arm = round(_ARM_RADII * STEPS_PER_RADIUS)
    ring = points.take(np.arange(-arm, len(points) + arm), axis=0, mode="wrap")
    before = ring[: len(points)] - points
    after = ring[2 * arm :] - points
    convex = before[:, 0] * after[:, 1] - before[:, 1] * after[:, 0] > 0
    remote = np.hypot(*(points - palm.centre).T) > NEAREST_TIP_RADII * palm.radius
    sharpness = np.hypot(*(before + after).T) / (2 * _ARM_RADII * palm.radius) * (convex & remote)
    tips = cyclic_peaks(sharpness, arm, _LEAST_SHARPNESS)
    tips = np.sort(tips[np.argsort(-sharpness[tips])[: 2 * most]])
    digits = [digit for tip in tips if (digit := _trace(points, tip, palm)) is not None]
    longest = sorted(digits, key=lambda digit: digit.crookedness - digit.free_length / palm.radius)[:most]
    return [digit for digit in digits if digit in longest]


def _unit_vector(vector: Array) -> Array:
    return vector / (math.hypot(*vector) + 1e-9)


def _trace(points: Array, tip_index: int, palm: Palm) -> Digit | None:
    """Follow both sides from a tip for as long as they run parallel."""
    sides = points.take(tip_index + _BOTH_WAYS, axis=0, mode="wrap")
    near, far = (sides[:, round(share * STEPS_PER_RADIUS)].sum(axis=0) / 2 for share in _FIRST_AXIS_RADII)
    direction = _unit_vector(near - far)
    half_width = math.dist(*sides[:, _FIRST_WIDTH_STEP]) / 2
    for _ in range(_TRACING_PASSES):
        relative = sides - near
        depth = relative @ -direction
        offset = relative @ normal(direction)
        deepest = np.maximum.accumulate(depth, axis=1)
        turns_back = depth < deepest - _TURNED_BACK_RADII * palm.radius
        swings_out = abs(offset) > _SWUNG_OUT_HALF_WIDTHS * half_width + _MOST_FLARE * np.maximum(depth, 0)
        gone = turns_back | swings_out
        gone[:, :_CAP] = False
        gone[:, -1] = True
        ends = gone.argmax(axis=1)
        start = max(depth[:, _CAP])
        stop = min(deepest[0, ends[0] - 1], deepest[1, ends[1] - 1])
        if (
            stop < start + _SHORTEST_SIDE_RADII * palm.radius
            or half_width < _LEAST_HALF_WIDTH_RADII * palm.radius
        ):
            return None
        grid = start + (stop - start) * _SECTIONS
        edges = np.array(
            [np.interp(grid, deepest[side, :end], offset[side, :end]) for side, end in enumerate(ends)]
        )
        centre_line = edges.sum(axis=0) / 2
        slope = centre_line @ _SLOPE_WEIGHTS / (stop - start)
        intercept = (centre_line.sum() - slope * grid.sum()) / len(grid)
        near = near + intercept * normal(direction)
        direction = _unit_vector(direction - slope * normal(direction))
        widths = abs(edges[0] - edges[1])
        outer_widths = widths[: len(widths) // 2]
        half_width = outer_widths.sum() / (2 * len(outer_widths))
    if half_width < _LEAST_HALF_WIDTH_RADII * palm.radius:
        return None
    beyond = float(((sides[:, :_CAP] - near) @ direction).max())
    width = float(widths.sum()) / len(widths)
    strays = (edges @ _OFF_LINE).ravel()
    crookedness = math.sqrt(strays @ strays / len(strays)) / width
    return Digit(near + beyond * direction, direction, width, stop + beyond, crookedness)
