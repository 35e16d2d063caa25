"""The `elastic` feature: the direction and strength of the lines on a finger, whatever the light."""

from functools import cache

import cv2
import numpy as np

from workstation.detection.geometry import Array, Frame
from workstation.detection.picture import Picture
from workstation.detection.records import Finger
from workstation.detection.segmentation import LOGARITHM

# A feature map is CHANNELS x ROWS x COLUMNS cells. A cell is two steps of the finger's placement.
CHANNELS, ROWS, COLUMNS = 2, 22, 100
CREASE_COLUMN = 42  # where the proximal crease lies
_MARGIN = 3  # cells cut beyond the map, for the filters to run into
_SIGMA = 1.6
_INSIDE = 0.4  # of the finger's width on each side of its axis; beyond lie its edges' own lines
_GAIN = 100  # to 8 bits


def cell_frame(finger: Finger) -> Frame:
    placement = finger.placement
    crease = (CREASE_COLUMN - 0.25, (ROWS - 1) / 2)
    return Frame.along(finger.axis.direction, 2 * placement.step_px, placement.origin, crease)


@cache
def _cells() -> Array:
    return np.indices((ROWS, COLUMNS), np.float32)[::-1].transpose(1, 2, 0)


def _usable(finger: Finger, picture: Picture) -> Array:
    """1 where a cell lies on the finger, in the picture and within the operator's boxes."""
    frame = cell_frame(finger)
    half_width = _INSIDE * finger.width_px / frame.step_px * np.linspace(1.15, 0.9, COLUMNS)
    usable = (half_width + 0.5 - abs(_cells()[..., 1] - (ROWS - 1) / 2)).clip(0, 1)
    points = frame.to_original(_cells())
    usable *= ((points > 0) & (points < picture.size_px)).all(axis=-1)
    middle = frame.from_original([crease.point for crease in finger.creases])[:, 0].mean()
    for crease, half in zip(finger.creases, (np.less, np.greater_equal), strict=True):
        if crease.box_corrected:
            usable *= crease.box.contains(points) | ~half(np.arange(COLUMNS), middle)
    return usable.astype(np.float32)


def _line_directions(strip: Array) -> Array:
    """(cos 2θ, sin 2θ) of the dark line through each pixel, times its strength, from second derivatives."""
    smooth = cv2.GaussianBlur(strip, (0, 0), _SIGMA)
    xx, yy, xy = (cv2.Sobel(smooth, cv2.CV_32F, *order) for order in ((2, 0), (0, 2), (1, 1)))
    return cv2.merge([xx - yy, 2 * xy])


def extract(finger: Finger, picture: Picture) -> Array:
    """The finger's feature map, int8."""
    rows, columns = ROWS + 2 * _MARGIN, COLUMNS + 2 * _MARGIN
    crease = (2 * (CREASE_COLUMN + _MARGIN), rows - 0.5)
    frame = Frame.along(finger.axis.direction, finger.placement.step_px, finger.placement.origin, crease)
    strip = cv2.LUT(cv2.extractChannel(picture.cut(frame, 2 * columns, 2 * rows), 1), LOGARITHM)
    lines = _line_directions(strip)
    strength = cv2.magnitude(lines[..., 0], lines[..., 1])
    typical = float(np.median(strength[rows - 12 : rows + 12 : 2, ::2])) + 1e-5
    lines = cv2.resize(lines / (strength + typical)[..., None], (columns, rows), interpolation=cv2.INTER_AREA)
    lines = (lines - cv2.GaussianBlur(lines, (0, 0), 3))[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN]
    return (lines.transpose(2, 0, 1) * _usable(finger, picture) * _GAIN).round().clip(-127, 127).astype(np.int8)
