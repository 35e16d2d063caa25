"""How much a palm shows that can be matched."""

import math

import cv2
import numpy as np

from workstation.detection.geometry import Array, Box
from workstation.detection.masks.segmentation import log_brightness
from workstation.detection.medians import median
from workstation.detection.palm.placement import PALM_STEPS
from workstation.detection.picture import Picture
from workstation.detection.skin_lines import Lines, line_directions

_CORE_MARGIN_STEPS = 12  # the box's rim may lie beyond the skin
_FILTER_MARGIN_STEPS = 4
_FINE_SIGMA_STEPS = 1.5
_COARSE_SIGMA_STEPS = 3
_ALONG_LINE_STEPS = 5
_ENOUGH_PX_A_STEP = 1.2  # more pixels add nothing

# Fitted by logistic regression, on real hands as they are and spoiled: the log odds that a picture scores
# 8 or more against a good one of its hand.
_ODDS_CONSTANT = 9.33
_PERSISTENCE_WEIGHT = -27.3  # blur and the blocks of a starved JPEG make directions last
_FINENESS_WEIGHT = -3.72  # noise is finer than lines
_STRENGTH_WEIGHT = 3.06
_LEVEL_WEIGHT = 2.74
_SIZE_WEIGHT = 4.25


def core_of(picture: Picture, box: Box) -> Array:
    inner = np.s_[_CORE_MARGIN_STEPS:-_CORE_MARGIN_STEPS]
    return picture.cut(box.frame(PALM_STEPS, PALM_STEPS), PALM_STEPS, PALM_STEPS)[inner, inner]


def odds_of_matching(core: Array, box: Box) -> float:
    """As a logarithm."""
    brightness = log_brightness(core)
    fine = _lines(brightness, _FINE_SIGMA_STEPS)
    strengths = cv2.magnitude(*fine)
    strength = _typical(strengths)
    coarse_strength = _typical(cv2.magnitude(*_lines(brightness, _COARSE_SIGMA_STEPS)))
    return (
        _ODDS_CONSTANT
        + _PERSISTENCE_WEIGHT * _persistence(fine, strengths + 0.1 * strength)
        + _FINENESS_WEIGHT * math.log(strength / coarse_strength)
        + _STRENGTH_WEIGHT * math.log(strength)
        + _LEVEL_WEIGHT * math.log(cv2.mean(core)[1] + 1)
        + _SIZE_WEIGHT * math.log(min(box.length_px / PALM_STEPS, _ENOUGH_PX_A_STEP))
    )


def _lines(brightness: Array, sigma_steps: float) -> Lines:
    return line_directions(brightness, sigma_steps, lengthwise_weight=1, slanted_weight=2)


def _typical(strengths: Array) -> float:
    inner = np.s_[_FILTER_MARGIN_STEPS:-_FILTER_MARGIN_STEPS:2]
    return median(strengths[inner, inner]) + 1e-5


def _persistence(lines: Lines, strengths: Array) -> float:
    """How well a line's direction holds a little further along it."""
    inner = np.s_[_FILTER_MARGIN_STEPS:-_FILTER_MARGIN_STEPS]
    cosine, sine = lines
    directions = cv2.merge([cosine / strengths, sine / strengths])
    angle = np.arctan2(sine, cosine)[inner, inner] / 2
    steps = np.arange(len(strengths), dtype=np.float32)[inner]
    further = (steps - _ALONG_LINE_STEPS * np.sin(angle), steps[:, None] + _ALONG_LINE_STEPS * np.cos(angle))
    there = cv2.remap(directions, *further, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return float(np.vdot(directions[inner, inner], there)) / angle.size
