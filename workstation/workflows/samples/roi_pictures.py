"""A detection's ROIs, made ready for the eye."""

import cv2
import numpy as np

from workstation.detection.fingers.rois import cut_roi
from workstation.detection.geometry import Array
from workstation.detection.names import CreaseName, FingerName
from workstation.detection.records import Crease, Detection

Rois = dict[tuple[FingerName, CreaseName], Array]
ROI_PX = 128  # sharp at 200%


def cut_rois(detection: Detection) -> Rois:
    def cut(crease: Crease) -> Array:
        roi = cut_roi(detection, crease, ROI_PX, ROI_PX)
        return stretched(roi, roi[ROI_PX // 5 : -ROI_PX // 5])

    return {(finger.name, it.name): cut(it) for finger in detection.fingers for it in finger.creases}


def roi_of(rois: Rois, finger: FingerName, crease: CreaseName) -> Array | None:
    """One finger of unknown name is compared with each."""
    return rois.get((finger, crease), rois.get(("single", crease)))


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


def overlay(first: Array, second: Array) -> Array:
    """RGB: lines of the first alone are blue, of the second alone orange, and of both dark.

    The second is shifted to where it fits best, and not bent: this shows more than a matcher's opinion.
    """
    own = _lines(first)
    other = _lines(second)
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
    return np.clip(depth / max(float(np.percentile(depth, 96)), 1), 0, 1).astype(np.float32)
