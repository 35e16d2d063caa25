"""Two ROIs laid on one another, for deciding by eye."""

import cv2
import numpy as np

from workstation.detection.geometry import Array

MOST_SHIFT = 0.2  # of the ROI's side
# What a line takes out of white. The two leave blue and orange, and together near black.
_FIRST_INK, _SECOND_INK = np.array([0.9, 0.5, 0.05]), np.array([0.02, 0.48, 0.92])


def overlay(first: Array, second: Array) -> Array:
    """RGB: lines of the first alone are blue, of the second alone orange, and of both dark.

    The second is shifted to where it fits best, and not bent: this shows more than a matcher's opinion.
    """
    own, other = _lines(first), _lines(second)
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
