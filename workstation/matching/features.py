"""The `elastic` feature: the direction of the lines on a finger or a palm, whatever the light."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from workstation.detection.fingers.stripe_removal import without_local_waves, without_waves
from workstation.detection.geometry import Array, Frame
from workstation.detection.masks.segmentation import log_brightness
from workstation.detection.medians import median
from workstation.detection.palm.placement import PALM_STEPS
from workstation.detection.picture import Picture
from workstation.detection.records import Detection, Finger, Palm
from workstation.detection.skin_lines import line_directions, near_dye

# A feature map is CHANNELS x rows x columns of cells. A cell is two steps of the part's frame each way.
CHANNELS = 2
ROWS = 24  # of a finger
COLUMNS = 100
CREASE_COLUMN = 46  # where the proximal crease lies
PALM_CELLS = PALM_STEPS // 2
LEVEL = 10  # a map holds multiples of it: 15 levels match as well as 255, in half the space

_MOST_LEVELS = 7  # on each side of zero
_GAIN = 6  # nearly all values then lie within those
_MARGIN_STEPS = 4  # cut beyond the map, for the filters to run into
_FAINTEST_LINE = 0.1  # fitted, of the median strength: fainter lines count for less
_INSIDE = 0.37  # of the finger's width on each side of its axis; beyond lie its edges' own lines
_TAPER = np.linspace(1.15, 0.9, COLUMNS, dtype=np.float32)  # of that width, from the base to the tip
_ROWS_FROM_AXIS = abs(np.arange(ROWS, dtype=np.float32) - (ROWS - 1) / 2)[:, None]


@dataclass(frozen=True)
class _Filter:
    """All are fitted."""

    line_sigma_steps: float
    mean_sigma_cells: float  # of the surroundings, whose mean direction is taken off
    lengthwise_weight: float
    slanted_weight: float


# Shading makes lines along every finger, so those count less; slanted lines are the most personal.
# Coarser lines are shadows of the relief, which change as the hand turns under a lamp.
_FINGER = _Filter(1.7, 2.4, 0.7, 2.8)
_PALM = _Filter(1.5, 1.5, 1.0, 2.0)


def cell_frame(finger: Finger) -> Frame:
    placement = finger.placement
    crease = (CREASE_COLUMN - 0.25, (ROWS - 1) / 2)
    return Frame.along(finger.axis.direction, 2 * placement.step_px, placement.origin, crease)


def extract(finger: Finger, detection: Detection) -> Array:
    """The finger's feature map, int8."""
    cells = cell_frame(finger)
    return _feature_map(detection, cells, _on_finger(finger, cells), _FINGER, finger.width_px)


def extract_palm(palm: Palm, detection: Detection) -> Array:
    cells = palm.box.frame(PALM_CELLS, PALM_CELLS)
    on_palm = np.ones((PALM_CELLS, PALM_CELLS), np.float32)
    return _feature_map(detection, cells, on_palm, _PALM, palm.box.width_px)


def mirrored(maps: Array) -> Array:
    """What a mirror image gives: the rows change places, and each slant becomes the other."""
    return maps[..., ::-1, :] * np.array([1, -1], np.int8)[:, None, None]


@cache
def _grid(rows: int, columns: int) -> Array:
    """Each cell's column and row."""
    return np.indices((rows, columns), np.float32)[::-1].transpose(1, 2, 0)


def _on_finger(finger: Finger, cells: Frame) -> Array:
    """1 where a cell lies on the finger, and within the operator's boxes."""
    half_width = _INSIDE * finger.width_px / cells.step_px * _TAPER
    usable = (half_width + 0.5 - _ROWS_FROM_AXIS).clip(0, 1)
    for crease, half in zip(finger.creases, (np.less, np.greater_equal), strict=True):
        if crease.box_corrected:
            middle = cells.from_original([it.point for it in finger.creases])[:, 0].mean()
            is_in_box = crease.box.contains(cells.to_original(_grid(ROWS, COLUMNS)))
            usable *= is_in_box | ~half(np.arange(COLUMNS), middle)
    return usable


def _in_picture(picture: Picture, frame: Frame, rows: int, columns: int) -> Array | bool:
    cells = _grid(rows, columns)
    corners = frame.to_original(cells[:: rows - 1, :: columns - 1].reshape(-1, 2))
    if all(map(picture.contains, corners.tolist())):
        return True
    x, y = frame.to_original(cells.reshape(-1, 2)).T.reshape(2, rows, columns)
    width, height = picture.size_px
    return (x > 0) & (x < width) & (y > 0) & (y < height)


def _step_frame(cells: Frame) -> Frame:
    """Two steps to a cell, with the margin."""
    column_step, row_step = ((x / 2, y / 2) for x, y in (cells.column_step, cells.row_step))
    first_cell = (_MARGIN_STEPS + 0.5, _MARGIN_STEPS + 0.5)
    return Frame.through(cells.origin, first_cell, column_step, row_step)


def _feature_map(detection: Detection, cells: Frame, on_part: Array, how: _Filter, width_px: float) -> Array:
    picture = detection.picture
    rows, columns = on_part.shape
    steps = _step_frame(cells)
    pixels = picture.cut(steps, 2 * (columns + _MARGIN_STEPS), 2 * (rows + _MARGIN_STEPS))
    inner = np.s_[_MARGIN_STEPS:-_MARGIN_STEPS, _MARGIN_STEPS:-_MARGIN_STEPS]
    brightness = log_brightness(pixels)
    if stripes := detection.stripes:
        brightness = without_local_waves(without_waves(brightness, steps, width_px, stripes))
    usable = on_part * _in_picture(picture, cells, rows, columns)
    if detection.is_dyed:  # two people may wear one pattern
        usable *= 1 - near_dye(cv2.extractChannel(pixels, 1))[inner][::2, ::2]
    lines = line_directions(brightness, how.line_sigma_steps, how.lengthwise_weight, how.slanted_weight)
    strength: Array = cv2.magnitude(*lines)
    seen = strength[inner][::2, ::2][usable > 0.5]
    # A faint wrinkle tells as much as a deep crease, and light changes only the depth.
    strength += _FAINTEST_LINE * (median(seen) if len(seen) else 0) + 1e-6
    # At exactly half, resizing takes a 2 x 2 mean.
    directions = np.array([cv2.resize((channel / strength)[inner], (columns, rows)) for channel in lines])
    own = _less_nearby_mean(directions, usable, how.mean_sigma_cells)
    return np.rint(own * _GAIN).clip(-_MOST_LEVELS, _MOST_LEVELS).astype(np.int8) * LEVEL


def _less_nearby_mean(channels: Array, weight: Array, sigma_cells: float) -> Array:
    nearby_sums = np.array([cv2.GaussianBlur(it, (0, 0), sigma_cells) for it in channels * weight])
    nearby_weight = cv2.GaussianBlur(weight, (0, 0), sigma_cells)
    return (channels - nearby_sums / (nearby_weight + 1e-3)) * weight
