"""Reads a region as a mitten, whose fingers need not be apart: a palm, and the way that they point."""

from typing import NamedTuple

import cv2
import numpy as np

from workstation.detection.geometry import Array
from workstation.detection.masks.silhouette import Palm, find_palm
from workstation.detection.records import Segmentation

# Chosen: rays from the palm's centre tell where the fingers point.
_RAYS = 72
_RAY_SAMPLES_RADII = np.linspace(1.5, 4, 11)
_FINGER_SAMPLES = 7  # the first so many lie within a finger's reach
_ARM_WEIGHT = 0.3  # of a ray that does not end, against one that does
_FAN_COSINE = 0.7  # of the widest angle at which rays count together

# Fitted: a hand's area, in squares of its palm's radius.
_LEAST_AREA = 4.5
_MOST_AREA = 9.5
_LEAST_SEPARATION = 0.85  # fitted: the share of the channel's variance that the mask explains


class Mitten(NamedTuple):
    palm: Palm
    pointing: Array


def find(stage: Segmentation) -> Mitten | None:
    """None unless the region stands alone on a plain ground, and is as large as a hand with its palm."""
    area = cv2.countNonZero(stage.mask)
    if not 0 < area < stage.mask.size or not _is_well_separated(stage, area / stage.mask.size):
        return None
    palm = find_palm(stage.mask)
    if not _LEAST_AREA * palm.radius**2 < area < _MOST_AREA * palm.radius**2:
        return None
    direction = pointing(stage.mask, palm)
    return None if direction is None else Mitten(palm, direction)


def _is_well_separated(stage: Segmentation, area_share: float) -> bool:
    """By Otsu's measure."""
    mean, spread = (it.item() for it in cv2.meanStdDev(stage.values))
    contrast = cv2.mean(stage.values, stage.mask)[0] - mean
    variance_between = contrast**2 * area_share / (1 - area_share)
    return bool(variance_between > _LEAST_SEPARATION * spread**2)


def pointing(mask: Array, palm: Palm) -> Array | None:
    """Where the fingers point: to the bulk of the region at a finger's distance, but not the arm."""
    angles = np.linspace(0, 2 * np.pi, _RAYS, endpoint=False)
    rays = np.c_[np.cos(angles), np.sin(angles)]
    radii = palm.radius * _RAY_SAMPLES_RADII
    samples = palm.centre + radii[:, None, None] * rays
    x, y = samples.round().astype(int).transpose(2, 0, 1)
    rows, columns = mask.shape
    in_picture = (x >= 0) & (x < columns) & (y >= 0) & (y < rows)
    in_mask = mask[y.clip(0, rows - 1), x.clip(0, columns - 1)] > 0
    ends = ~in_mask[-1]  # an arm goes on, or leaves the picture
    bulk = (in_mask & in_picture)[:_FINGER_SAMPLES].sum(axis=0) * np.where(ends, 1, _ARM_WEIGHT)
    fans = np.maximum(rays @ rays.T - _FAN_COSINE, 0)
    weights = bulk * fans[np.argmax(fans @ bulk)]
    direction = weights @ rays
    return direction / np.hypot(*direction) if weights.any() else None
