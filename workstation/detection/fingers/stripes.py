"""The stripes stage: finds a regular pattern that the scanner or the light laid over the hand.

Two pictures with the same pattern look alike whoever is in them. A grid, a moiré or a row of sharp lines is
a sum of several waves.
"""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from workstation.detection import anatomy
from workstation.detection.fingers.strips import SPAN
from workstation.detection.geometry import Array, Box, Frame, as_point
from workstation.detection.masks.segmentation import LOGARITHM
from workstation.detection.medians import row_medians
from workstation.detection.picture import Picture
from workstation.detection.records import FingerPlace, Palm, Waves

# Chosen. A step is 1 / SPAN of the middle finger's length, as in a strip.
_PALM_STEPS = 128  # the side of the square that is searched
_PALM_SHARE = 0.75  # of the length of the palm's box, which that square covers
_FINGER_SHAPE = (32, 144)  # rows and columns of steps, searched where no palm shows
_SPECTRUM_BINS = 256
_SHADING_SIGMA_STEPS = 6
_LONGEST_PERIOD_STEPS = 40  # slower bands leave no trace in a template
_MOST_WAVES = 24
_CANDIDATES = 40
_FINGER_MIDDLE = 0.55  # in its lengths from its base
_PEAK_WINDOW_BINS = 5
_ROUNDNESS_FACTOR = 4  # across one finger, a wave must be so many times as fast
_NEIGHBOUR_BINS = np.r_[-20:-5, 6:21]
_BLACK_LEVEL = 8  # of 255
_NARROWEST_BORDER_STEPS = _LONGEST_PERIOD_STEPS // 2 + 1  # a narrower black band may be a stripe
_BORDER_EDGE_STEPS = 3

# Fitted: no real palm without stripes reaches both.
_LEAST_PROMINENCE = 13.0  # of a wave's amplitude over that of slower and faster ones in its direction
_LEAST_DEPTH = 0.007  # as a share of the brightness

# Chosen: once stripes are certain, fainter waves are taken out too.
_FURTHER_PROMINENCE = 6.0
_FURTHER_DEPTH = _LEAST_DEPTH / 4


def find_waves(picture: Picture, places: Sequence[FingerPlace], palm: Palm | None) -> Waves:
    """The strongest first. None on a picture without stripes."""
    if not (places or palm):
        return ()
    frame, rows, columns = _searched_skin(picture, places, palm)
    depths = _spectrum(_skin_detail(cv2.extractChannel(picture.cut(frame, columns, rows), 1)))
    peaks = _peaks(depths, is_narrow=rows < columns)
    prominences = _prominences(depths, peaks)
    is_deep = depths[peaks[:, 1], peaks[:, 0]] > _LEAST_DEPTH
    if not (is_deep & (prominences > _LEAST_PROMINENCE)).any():
        return ()
    cycles_a_step = [
        _exact(depths, peak) / _SPECTRUM_BINS for peak in peaks[prominences > _FURTHER_PROMINENCE]
    ]
    steps = np.array([frame.column_step, frame.row_step])
    return tuple(as_point(np.linalg.solve(steps, it)) for it in cycles_a_step[:_MOST_WAVES])


def _searched_skin(
    picture: Picture, places: Sequence[FingerPlace], palm: Palm | None
) -> tuple[Frame, int, int]:
    """The frame, rows and columns of the middle of the palm, or else of a finger."""
    if palm and (picture.contains(np.array(palm.box.centre)) or not places):
        side_px = _PALM_SHARE * palm.box.length_px
        square = Box(palm.box.centre, side_px, side_px, palm.box.angle_deg)
        return square.frame(_PALM_STEPS, _PALM_STEPS), _PALM_STEPS, _PALM_STEPS
    step_px = anatomy.hand_length_px(places) / SPAN
    axis = max(places, key=lambda place: place.axis.length_px).axis
    rows, columns = _FINGER_SHAPE
    return (
        Frame.along(axis.direction, step_px, axis.at(_FINGER_MIDDLE), (columns / 2, rows / 2)),
        rows,
        columns,
    )


def without_shading(logarithm: Array) -> Array:
    return logarithm - _shading(logarithm)


def _shading(image: Array) -> Array:
    return cv2.GaussianBlur(image, (0, 0), _SHADING_SIGMA_STEPS)


def _skin_detail(green: Array) -> Array:
    """Zero on a black border, such as pads a picture to a square. Its hard edge would alias into waves."""
    logarithm = cv2.LUT(green, LOGARITHM)
    is_black = green < _BLACK_LEVEL
    if not is_black.any():
        return without_shading(logarithm)
    inside_border = cv2.erode(is_black.view(np.uint8), _square(_NARROWEST_BORDER_STEPS))
    border = cv2.dilate(inside_border, _square(_NARROWEST_BORDER_STEPS + 2 * _BORDER_EDGE_STEPS))
    skin = (1 - border).astype(np.float32)
    return (logarithm - _shading(logarithm * skin) / (_shading(skin) + 1e-6)) * skin


def _square(side: int) -> Array:
    return np.ones((side, side), np.uint8)


def _spectrum(detail: Array) -> Array:
    """The amplitude of every wave, with frequency zero at the corners."""
    rows, columns = detail.shape
    padded = np.zeros((_SPECTRUM_BINS, _SPECTRUM_BINS), np.float32)
    padded[:rows, :columns] = detail * _window(rows, columns)
    spectrum = cv2.dft(padded, flags=cv2.DFT_COMPLEX_OUTPUT, nonzeroRows=rows)
    return abs(spectrum.view(np.complex64)[..., 0])


@cache
def _window(rows: int, columns: int) -> Array:
    window = cv2.createHanningWindow((columns, rows), cv2.CV_32F)
    return window * (2 / window.sum())


def _peaks(depths: Array, *, is_narrow: bool) -> Array:
    """The bins (x, y) of the deepest waves, deepest first, and without their mirror images."""
    half = _SPECTRUM_BINS // 2
    y, x = np.divmod(np.flatnonzero(depths[:, :half] > _FURTHER_DEPTH), half)
    y = (y + half) % _SPECTRUM_BINS - half
    slowest = _SPECTRUM_BINS / _LONGEST_PERIOD_STEPS
    # Across one finger, slow bands cannot be told from its roundness.
    is_wanted = np.hypot(x, y / _ROUNDNESS_FACTOR if is_narrow else y) > slowest
    reach = _PEAK_WINDOW_BINS // 2
    wrapped = cv2.copyMakeBorder(depths, reach, reach, reach, 0, cv2.BORDER_WRAP)[:, : half + 2 * reach]
    highest_nearby = cv2.dilate(wrapped, _square(_PEAK_WINDOW_BINS))[reach:-reach, reach:]
    is_peak = depths[y, x] >= highest_nearby[y, x]
    peaks = np.column_stack([x, y])[is_peak & is_wanted & ((x > 0) | (y > 0))]
    return peaks[np.argsort(-depths[peaks[:, 1], peaks[:, 0]])[:_CANDIDATES]]


def _prominences(depths: Array, peaks: Array) -> Array:
    """A line of the skin holds every frequency of its direction, and a wave just one."""
    directions = peaks / np.hypot(*peaks.T)[:, None]
    neighbours = peaks[:, None] + _NEIGHBOUR_BINS[:, None] * directions[:, None]
    x, y = neighbours.round().astype(int).transpose(2, 0, 1) % _SPECTRUM_BINS
    return depths[peaks[:, 1], peaks[:, 0]] / (row_medians(depths[y, x]) + 1e-6)


def _exact(depths: Array, peak: Array) -> Array:
    """The top of the parabola through a peak and its neighbours, in each direction."""
    offsets = []
    for step in np.eye(2, dtype=int):
        x, y = np.array([peak - step, peak, peak + step]).T % _SPECTRUM_BINS
        before, top, after = np.log(depths[y, x] + 1e-9)
        offsets.append((after - before) / (2 * (2 * top - before - after) + 1e-9))
    return peak + np.clip(offsets, -0.5, 0.5)
