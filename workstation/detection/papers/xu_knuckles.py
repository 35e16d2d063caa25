"""Xu et al.'s ROI location: a strip, CLAHE, and the two peaks of its Radon projection."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from workstation.detection import anatomy
from workstation.detection.geometry import Array, Box, Frame, as_point
from workstation.detection.names import FingerName
from workstation.detection.papers.xu_constants import MeanShiftConstants
from workstation.detection.picture import Picture
from workstation.detection.records import FingerPlace

_STRIP_LIMITS_WIDTHS = (1, 8)  # of its columns: a drawn axis may have any length
_LEAST_EXCESS = 1e-4  # on a blank strip, a knuckle lies at its usual place
_LEAST_GAP = 0.1  # between the two peaks, as a share of the axis
_CENTROID_ROUNDS = 5


@dataclass(frozen=True, eq=False)
class Knuckles:
    """The base is on the left. Each curve has one value a column."""

    frame: Frame
    strip: Array  # grey, uint8
    equalised: Array  # from 0 to 1
    projection: Array  # the mean darkness
    average: Array  # of the projection, around each column
    excess: Array  # of the peak-to-average ratio over 1
    groups: Array  # that, smoothed over a knuckle's lines
    columns: list[float]  # of the centroid lines: proximal, distal

    def on_axis(self, columns: ArrayLike) -> Array:
        """Where columns cross the axis, in the original."""
        return self.frame.to_original(
            np.stack(np.broadcast_arrays(columns, (len(self.strip) - 1) / 2), axis=1)
        )


def equalise(grey: Array, tile_px: float, clip_limit: float) -> Array:
    """CLAHE. The result runs from 0 to 1."""
    from skimage.exposure import equalize_adapthist

    if grey.min() == grey.max():  # scikit-image would stretch its own rounding into a pattern
        return np.full(grey.shape, 0.5, np.float32)
    return np.asarray(equalize_adapthist(grey, round(tile_px), clip_limit), np.float32)


def blurred(values: Array, sigma_px: float) -> Array:
    from skimage.filters import gaussian

    return np.asarray(gaussian(values, sigma_px, mode="mirror"))


def locate_knuckles(picture: Picture, place: FingerPlace, constants: MeanShiftConstants) -> Knuckles:
    width_px = constants.strip_width_px
    frame, strip = _strip(picture, place, constants)
    equalised = equalise(strip, constants.clahe_tile_widths * width_px, constants.clahe_clip)
    projection = _radon(1 - equalised)
    average = blurred(projection, constants.average_widths * width_px)
    excess = np.maximum((projection - average) / (average + _LEAST_EXCESS), _LEAST_EXCESS)
    groups = blurred(excess, constants.group_widths * width_px)
    peaks = _two_peaks(groups, place.name, constants)
    columns = [_centroid(excess, peak, constants.centroid_widths * width_px) for peak in peaks]
    return Knuckles(frame, strip, equalised, projection, average, excess, groups, columns)


def _strip(picture: Picture, place: FingerPlace, constants: MeanShiftConstants) -> tuple[Frame, Array]:
    axis = place.axis
    rows = constants.strip_width_px
    length_px = (constants.strip_end - constants.strip_start) * axis.length_px
    columns = round(rows * np.clip(length_px / place.width_px, *_STRIP_LIMITS_WIDTHS))
    centre = as_point(axis.at((constants.strip_start + constants.strip_end) / 2))
    frame = Box(centre, length_px, place.width_px, axis.angle_deg).frame(columns, rows)
    return frame, cv2.cvtColor(picture.cut(frame, columns, rows), cv2.COLOR_RGB2GRAY)


def _radon(strip: Array) -> Array:
    """The transform across the finger, over the number of rows. scikit-image pads it to the diagonal."""
    from skimage.transform import radon

    rows, columns = strip.shape
    padded = radon(strip, [0], circle=False, preserve_range=True)[:, 0]
    first = len(padded) // 2 - columns // 2
    return np.asarray(padded[first : first + columns] / rows)


def _two_peaks(groups: Array, name: FingerName, constants: MeanShiftConstants) -> tuple[int, int]:
    """The highest pair of columns, less what it costs to lie where knuckles seldom do."""
    shares = np.linspace(constants.strip_start, constants.strip_end, len(groups))
    usual = anatomy.CREASES[name]
    proximal, distal = (np.log(groups) - 0.5 * ((shares - it) / constants.place_spread) ** 2 for it in usual)
    gaps = shares - shares[:, None]
    gap_costs = 0.5 * ((gaps - usual[1] + usual[0]) / constants.gap_spread) ** 2
    merits = np.where(gaps > _LEAST_GAP, proximal[:, None] + distal - gap_costs, -np.inf)
    return divmod(int(merits.argmax()), len(groups))


def _centroid(excess: Array, column: float, sigma_px: float) -> float:
    """Moves a window from a peak to the centroid of the lines in it."""
    columns = np.arange(len(excess))
    for _ in range(_CENTROID_ROUNDS):
        weights = excess * np.exp(-0.5 * ((columns - column) / sigma_px) ** 2)
        column = float(weights @ columns / weights.sum())
    return column
