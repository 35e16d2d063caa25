"""A detection's ROIs, as they are for other programs, and made ready for the eye."""

from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from workstation.capture.photos import decode
from workstation.detection.fingers.rois import cut_roi
from workstation.detection.geometry import Array, Box
from workstation.detection.names import CreaseName, FingerName, Side, are_opposite
from workstation.detection.picture import Picture
from workstation.detection.records import Crease, Detection, Palm
from workstation.support.translation import tr
from workstation.workflows.errors import RefusedError
from workstation.workflows.samples.analysis import Analysis

ROI_PX = 128  # sharp at 200%
PALM_PX = 256
_LIGHT_SIGMA_PX = 10  # on the palm, what is broader is lighting
_SKIN_FLOOR = 8  # in grey levels: keeps the noise of a black background down
_EVEN_GREY = 128
LEAST_ROI_PX = 8
MOST_ROI_PX = 1024


@dataclass(frozen=True)
class RoiFormat:
    """ROIs with the picture's own levels. Raises RefusedError."""

    side_px: int | None = None  # None: at the original's resolution
    is_colour: bool = False

    def __post_init__(self) -> None:
        if self.side_px is not None and not LEAST_ROI_PX <= self.side_px <= MOST_ROI_PX:
            text = tr("Choose an ROI size from {least} to {most} pixels.")
            raise RefusedError(text.format(least=LEAST_ROI_PX, most=MOST_ROI_PX))

    def of_crease(self, picture: Picture, crease: Crease) -> Array:
        """Fingertip to the right."""
        sides_px = crease.box.length_px, crease.box.width_px
        shrink = min(1.0, MOST_ROI_PX / max(sides_px))
        columns, rows = (self.side_px or max(1, round(side * shrink)) for side in sides_px)
        return self._cut(picture, crease.box, columns, rows)

    def of_palm(self, picture: Picture, palm: Palm) -> Array:
        """A square, fingers at the top."""
        side_px = self.side_px or min(round(max(palm.box.length_px, palm.box.width_px)), MOST_ROI_PX)
        pixels = self._cut(picture, palm.box, side_px, side_px)
        return cv2.rotate(pixels, cv2.ROTATE_90_COUNTERCLOCKWISE)

    def _cut(self, picture: Picture, box: Box, columns: int, rows: int) -> Array:
        pixels = picture.cut(box.frame(columns, rows), columns, rows)
        return pixels if self.is_colour else cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)


def in_full(analysis: Analysis) -> Detection:
    """On the original's own pixels, of which the analysis may have decoded only a part."""
    detection = analysis.detection
    if detection.picture.scale == 1:
        return detection
    return replace(detection, picture=decode(analysis.original, max_scale=1))


@dataclass(frozen=True, eq=False)
class Rois:
    creases: dict[tuple[FingerName, CreaseName], Array] = field(default_factory=dict)  # tips to the right
    palm: Array | None = None  # fingers at the top
    side: Side | None = None

    def of(self, finger: FingerName, crease: CreaseName) -> Array | None:
        """One finger of unknown name is compared with each."""
        return self.creases.get((finger, crease), self.creases.get(("single", crease)))

    def is_other_side(self, other: "Rois") -> bool:
        return are_opposite(self.side, other.side)

    def on_side_of(self, other: "Rois") -> "Rois":
        """Mirrored if one is a left hand and the other a right one, as they are when they are matched."""
        if not self.is_other_side(other):
            return self
        creases = {place: np.flipud(roi) for place, roi in self.creases.items()}
        return Rois(creases, None if self.palm is None else np.fliplr(self.palm), other.side)


def cut_rois(detection: Detection) -> Rois:
    def cut(crease: Crease) -> Array:
        roi = cut_roi(detection, crease, ROI_PX, ROI_PX)
        return stretched(roi, roi[ROI_PX // 5 : -ROI_PX // 5])

    creases = {(finger.name, it.name): cut(it) for finger in detection.fingers for it in finger.creases}
    return Rois(creases, palm_for_the_eye(detection), detection.side)


def cut_palm(picture: Picture, palm: Palm, side_px: int) -> Array:
    return RoiFormat(side_px).of_palm(picture, palm)


def palm_for_the_eye(detection: Detection) -> Array | None:
    """Evenly lit: the shading of its hollow would drown its lines."""
    if detection.palm is None:
        return None
    grey = cut_palm(detection.picture, detection.palm, PALM_PX).astype(np.float32) + _SKIN_FLOOR
    even = cv2.convertScaleAbs(grey / cv2.GaussianBlur(grey, (0, 0), _LIGHT_SIGMA_PX), alpha=_EVEN_GREY)
    middle = np.s_[PALM_PX // 5 : -PALM_PX // 5]
    return stretched(even, even[middle, middle])


def stretched(grey: Array, skin: Array) -> Array:
    """To one brightness and contrast, so that the eye compares creases and not light.

    `skin` is a part of the image that is clear of the finger's dark edges.
    """
    mean, spread = (it.item() for it in cv2.meanStdDev(skin))
    levels = 150 + (np.arange(256) - mean) * 28 / max(spread, 4)
    return cv2.LUT(grey, levels.clip(0, 255).astype(np.uint8))


MOST_SHIFT = 0.2  # of the ROI's side
# What a line takes out of white. The two leave blue and orange, and together near black.
_FIRST_INK = np.array([0.9, 0.5, 0.05])
_SECOND_INK = np.array([0.02, 0.48, 0.92])


def overlay(first: Array, second: Array, *, is_palm: bool = False) -> Array:
    """RGB: lines of the first alone are blue, of the second alone orange, and of both dark.

    The second is shifted to where it fits best, and not bent: this shows more than a matcher's opinion.
    """
    lines = _palm_lines if is_palm else _lines
    own = lines(first)
    other = lines(second)
    height, width = own.shape
    margin = round(MOST_SHIFT * width)
    padded = np.pad(other, margin)
    left, top = cv2.minMaxLoc(cv2.matchTemplate(padded, own, cv2.TM_CCOEFF_NORMED))[3]
    moved = padded[top : top + height, left : left + width]
    light = (1 - own[..., None] * _FIRST_INK) * (1 - moved[..., None] * _SECOND_INK)
    return (250 * light).astype(np.uint8)


def _lines(roi: Array) -> Array:
    """From 0 on plain skin to 1 in a crease. The fingers' edges run along the rows, and are left out."""
    grey = cv2.GaussianBlur(roi.astype(np.float32), (0, 0), len(roi) / 110)
    depth = cv2.GaussianBlur(grey, (0, 0), sigmaX=len(roi) / 24, sigmaY=0.5) - grey
    return _inked(depth)


def _palm_lines(palm: Array) -> Array:
    """They run in every direction."""
    grey = cv2.GaussianBlur(palm.astype(np.float32), (0, 0), len(palm) / 170)
    return _inked(cv2.GaussianBlur(grey, (0, 0), len(palm) / 50) - grey)


def _inked(depth: Array) -> Array:
    return np.clip(depth / max(float(np.percentile(depth, 96)), 1), 0, 1).astype(np.float32)
