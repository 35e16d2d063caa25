"""The lines on a piece of skin: their directions, and which of them are dye."""

import cv2
import numpy as np

from workstation.detection.geometry import Array
from workstation.detection.masks.segmentation import LOGARITHM

Lines = tuple[Array, Array]

# Fitted on real hands without dye, whose deepest lines stay below both.
_STROKE_STEPS = 9  # a stroke of dye is narrower than this, and a shadow is not
_DYE_DEPTH = 0.27  # in log green
# Once a hand is known to be dyed, paler strokes and whole blots are left out too.
_BLOT_STEPS = 21
_PALEST_DYE_DEPTH = 0.2
_DYE_HALO_STEPS = 11


def line_directions(
    brightness: Array, sigma_steps: float, lengthwise_weight: float, slanted_weight: float
) -> Lines:
    """(cos 2θ, sin 2θ) of the dark line through each pixel, times its strength, from second derivatives."""
    smooth = cv2.GaussianBlur(brightness, (0, 0), sigma_steps)
    xx = cv2.Sobel(smooth, -1, 2, 0)
    yy = cv2.Sobel(smooth, -1, 0, 2)
    return cv2.scaleAdd(yy, -lengthwise_weight, xx), cv2.Sobel(smooth, -1, 1, 1, scale=slanted_weight)


def dye(green: Array) -> Array:
    """1 on strokes that are darker than any crease, as those of henna are. A pixel is a step."""
    return _darker(green, _STROKE_STEPS, _DYE_DEPTH)


def near_dye(green: Array) -> Array:
    dyed = _darker(green, _BLOT_STEPS, _PALEST_DYE_DEPTH)
    return cv2.dilate(dyed, np.ones((_DYE_HALO_STEPS, _DYE_HALO_STEPS), np.uint8))


def _darker(green: Array, within_steps: int, depth: float) -> Array:
    surroundings = np.ones((within_steps, within_steps), np.uint8)
    smooth = cv2.blur(cv2.LUT(green, LOGARITHM), (2, 2))
    return (cv2.morphologyEx(smooth, cv2.MORPH_BLACKHAT, surroundings) > depth).view(np.uint8)
