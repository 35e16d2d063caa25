"""Mends a mask along the fingers: joins them across rings, and parts them at the seams where they touch."""

from collections.abc import Iterator

import cv2
import numpy as np

from workstation.detection.geometry import Array, Frame
from workstation.detection.masks.segmentation import Scene
from workstation.detection.masks.silhouette import Palm
from workstation.detection.records import Segmentation

_RADIUS = 56  # of the palm, in the straightened view
_COLUMNS = 4 * _RADIUS
_ROWS = 4 * _RADIUS


def _pointing(mask: Array, palm: Palm) -> Array | None:
    """Where the fingers point: to the bulk of the region at a finger's distance, but not the arm."""
    angles = np.linspace(0, 2 * np.pi, 72, endpoint=False)
    rays = np.c_[np.cos(angles), np.sin(angles)]
    radii = palm.radius * np.linspace(1.5, 4, 11)
    x, y = (palm.centre + radii[:, None, None] * rays).round().astype(int).transpose(2, 0, 1)
    seen = (x >= 0) & (x < mask.shape[1]) & (y >= 0) & (y < mask.shape[0])
    inside = mask[y.clip(0, mask.shape[0] - 1), x.clip(0, mask.shape[1] - 1)] > 0
    ends = ~inside[-1]  # an arm goes on, or leaves the picture
    bulk = (inside & seen)[:7].sum(axis=0) * np.where(ends, 1, 0.3)
    window = np.maximum(rays @ rays.T - 0.7, 0)
    around = bulk * window[np.argmax(window @ bulk)]
    direction = around @ rays
    return direction / np.hypot(*direction) if around.any() else None


def _bridged(above: Array, direction: Array, palm: Palm) -> Array:
    """Closes gaps along the fingers only: a ring cuts a finger off its hand."""
    reach = max(2, round(0.13 * palm.radius))
    start, end = (tuple(int(it) for it in (reach + sign * reach * direction).round()) for sign in (1, -1))
    line = cv2.line(np.zeros((2 * reach + 1,) * 2, np.uint8), start, end, 1)
    return above | cv2.morphologyEx(above, cv2.MORPH_CLOSE, line)


def cut(scene: Scene, stage: Segmentation, palm: Palm) -> Iterator[Array]:
    """The mask joined across rings; then less its plain seams; then its faint ones."""
    if (direction := _pointing(stage.mask, palm)) is None:
        return
    mask = _bridged((stage.values > stage.threshold).view(np.uint8), direction, palm) | stage.mask
    yield mask
    view = Frame.along(direction, palm.radius / _RADIUS, palm.centre, (0, _ROWS / 2))
    place = np.array([view.column_step, view.row_step, view.origin]).T
    sharp = Frame.along(
        direction, view.step_px * scene.small.scale, scene.frame.to_original(view.origin), (0, 0)
    )
    green = cv2.log(scene.picture.cut(sharp, _COLUMNS, _ROWS)[..., 1].astype(np.float32) + 8)
    # Seams run along the fingers and creases across them, so look across and average along.
    depth = cv2.morphologyEx(cv2.blur(green, (5, 1)), cv2.MORPH_BLACKHAT, np.ones((9, 1), np.uint8))
    depth[:, : round(1.25 * _RADIUS)] = 0
    for least in (0.2, 0.1, 0.05):
        lines = cv2.morphologyEx((depth > least).view(np.uint8), cv2.MORPH_CLOSE, np.ones((1, 7), np.uint8))
        count, labels, boxes, _ = cv2.connectedComponentsWithStats(lines)
        is_long = (boxes[:, cv2.CC_STAT_WIDTH] > 0.4 * _RADIUS) & (np.arange(count) > 0)
        lines = cv2.dilate(
            is_long.take(labels.astype(int)).view(np.uint8) * 255, np.ones((1, 9), np.uint8), anchor=(8, 0)
        )
        yield mask & (cv2.warpAffine(lines, place, mask.shape[::-1]) < 70)
