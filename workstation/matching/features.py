"""The `elastic` feature: the direction and strength of the lines on a finger, whatever the light."""

from functools import cache

import cv2
import numpy as np

from workstation.detection.fingers.stripe_removal import without_local_waves, without_waves
from workstation.detection.geometry import Array, Frame
from workstation.detection.masks.segmentation import LOGARITHM
from workstation.detection.picture import Picture
from workstation.detection.records import Finger, Waves

# A feature map is CHANNELS x ROWS x COLUMNS cells. A cell is two steps of the finger's placement.
CHANNELS = 2
ROWS = 24
COLUMNS = 100
CREASE_COLUMN = 46  # where the proximal crease lies
_MARGIN = 2  # cells cut beyond the map, for the filters to run into
_SIGMA = 1.5
_INSIDE = 0.37  # of the finger's width on each side of its axis; beyond lie its edges' own lines
_GAIN = 6  # nearly all values then lie within ±7
LEVEL = 10  # a map holds multiples of it: 15 levels match as well as 255, in half the space

# Where the bands of a spectrum part, in cycles across and along the matched part of a map. Those across
# have a sign, which tells the two slants of a line apart.
_BANDS_ACROSS = (-3, -1, 2, 4)
_BANDS_ALONG = (2, 6, 11, 18, 28)
SPECTRUM_SHAPE = (CHANNELS, len(_BANDS_ACROSS) + 1, len(_BANDS_ALONG) + 1)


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
    if not all(
        map(picture.contains, frame.to_original(_cells()[:: ROWS - 1, :: COLUMNS - 1]).reshape(-1, 2))
    ):
        points = frame.to_original(_cells())
        usable *= ((points > 0) & (points < picture.size_px)).all(axis=-1)
    middle = frame.from_original([crease.point for crease in finger.creases])[:, 0].mean()
    for crease, half in zip(finger.creases, (np.less, np.greater_equal), strict=True):
        if crease.box_corrected:
            usable *= crease.box.contains(frame.to_original(_cells())) | ~half(np.arange(COLUMNS), middle)
    return usable.astype(np.float32)


def _line_directions(strip: Array) -> Array:
    """(cos 2θ, sin 2θ) of the dark line through each pixel, times its strength, from second derivatives."""
    smooth = cv2.GaussianBlur(strip, (0, 0), _SIGMA)
    xx, yy, xy = (cv2.Sobel(smooth, cv2.CV_32F, *order) for order in ((2, 0), (0, 2), (1, 1)))
    # Shading makes lines along every finger, so those count less; slanted lines are the most personal.
    return cv2.merge([xx - 0.7 * yy, 2.8 * xy])


def extract(finger: Finger, picture: Picture, stripes: Waves) -> Array:
    """The finger's feature map, int8."""
    rows = ROWS + 2 * _MARGIN
    columns = COLUMNS + 2 * _MARGIN
    crease = (2 * (CREASE_COLUMN + _MARGIN), rows - 0.5)
    frame = Frame.along(finger.axis.direction, finger.placement.step_px, finger.placement.origin, crease)
    strip = cv2.LUT(cv2.extractChannel(picture.cut(frame, 2 * columns, 2 * rows), 1), LOGARITHM)
    if stripes:
        strip = without_local_waves(without_waves(strip, frame, finger.width_px, stripes))
    lines = _line_directions(strip)
    strength = cv2.magnitude(lines[..., 0], lines[..., 1])
    middle = np.sort(strength[rows - 12 : rows + 12 : 2, ::2], axis=None)
    typical = float(middle[len(middle) // 2]) + 1e-5
    # A faint wrinkle tells as much as a deep crease, and light changes only the depth.
    lines /= cv2.merge([strength + 0.1 * typical] * 2)
    inner = lines[2 * _MARGIN : -2 * _MARGIN, 2 * _MARGIN : -2 * _MARGIN]
    lines = cv2.resize(inner, (COLUMNS, ROWS))  # at exactly half, a 2 x 2 mean
    usable = cv2.merge([_usable(finger, picture)] * 2)
    local_mean = cv2.GaussianBlur(lines * usable, (0, 0), 2.2) / (
        cv2.GaussianBlur(usable, (0, 0), 2.2) + 1e-3
    )
    return (
        (((lines - local_mean) * usable * _GAIN).round().clip(-7, 7) * LEVEL)
        .astype(np.int8)
        .transpose(2, 0, 1)
    )


@cache
def _bands(rows: int, columns: int) -> tuple[Array, ...]:
    """Frequencies x bands, across and along. So scaled, an even spectrum's product with itself is 1."""
    across = np.fft.fftfreq(rows, 1 / rows).round()
    along = np.arange(columns // 2 + 1)
    in_across = np.digitize(across, _BANDS_ACROSS)[:, None] == np.arange(SPECTRUM_SHAPE[1])
    in_along = np.digitize(along, _BANDS_ALONG)[:, None] == np.arange(SPECTRUM_SHAPE[2])
    twice = np.where(along % (columns // 2), 2, 1)[:, None]  # a real FFT leaves out their mirror images
    return tuple(it * np.sqrt(it.sum() / it.sum(axis=0)) for it in (in_across, in_along * twice))


def spectrum(maps: Array) -> Array:
    """For each map, how its energy is shared among lines of each fineness and slant: x SPECTRUM_SHAPE."""
    cells = maps[..., 5:-5, 8:-8].astype(np.float32)
    across, along = _bands(*cells.shape[2:])
    energy = np.einsum("fcyx,fcyx->f", cells, cells) * cells[0, 0].size + 1
    return across.T @ abs(np.fft.rfft2(cells)) ** 2 @ along / energy[:, None, None, None]
