"""Mends a mask along the fingers: joins them across rings, and parts them at the seams where they touch."""

from collections.abc import Iterator

import cv2
import numpy as np

from workstation.detection.geometry import Array, Frame
from workstation.detection.masks.mitten import pointing
from workstation.detection.masks.segmentation import LOGARITHM_OFFSET, Scene
from workstation.detection.masks.silhouette import Palm
from workstation.detection.records import Segmentation

# Chosen, in palm radii.
_BRIDGE_REACH_RADII = 0.13
_SEAM_START_RADII = 1.25  # from the palm's centre
_SHORTEST_SEAM_RADII = 0.4

# Chosen, in steps of the straightened view, in which the fingers point to the right.
_RADIUS_STEPS = 56  # of the palm
_VIEW_STEPS = 4 * _RADIUS_STEPS
_AVERAGED_STEPS = 5
_WIDEST_SEAM_STEPS = 9
_CLOSED_GAP_STEPS = 7
_EXTENSION_STEPS = 8  # of a seam towards the fingertips

# Chosen.
_LEAST_BRIDGE_REACH_PX = 2  # of the mask
_SEAM_DEPTHS = (0.2, 0.1, 0.05)  # in log brightness, from plain to faint
_CUT_LEVEL = 70  # of 255: a pixel of the mask goes if a seam covers this much of it


def _bridged(above: Array, direction: Array, palm: Palm) -> Array:
    """Closes gaps along the fingers only: a ring cuts a finger off its hand."""
    reach = max(_LEAST_BRIDGE_REACH_PX, round(_BRIDGE_REACH_RADII * palm.radius))
    start, end = (tuple(int(it) for it in (reach + sign * reach * direction).round()) for sign in (1, -1))
    line = cv2.line(np.zeros((2 * reach + 1,) * 2, np.uint8), start, end, 1)
    return above | cv2.morphologyEx(above, cv2.MORPH_CLOSE, line)


def _seam_depths(scene: Scene, view: Frame, direction: Array) -> Array:
    """How much darker each pixel of the view is than the skin to both sides of it."""
    step_px = view.step_px * scene.small.scale
    in_original = Frame.along(direction, step_px, scene.frame.to_original(view.origin), (0, 0))
    green = scene.picture.cut(in_original, _VIEW_STEPS, _VIEW_STEPS)[..., 1]
    logarithm = cv2.log(green.astype(np.float32) + LOGARITHM_OFFSET)
    # Seams run along the fingers and creases across them, so look across and average along.
    averaged = cv2.blur(logarithm, (_AVERAGED_STEPS, 1))
    depths = cv2.morphologyEx(averaged, cv2.MORPH_BLACKHAT, np.ones((_WIDEST_SEAM_STEPS, 1), np.uint8))
    depths[:, : round(_SEAM_START_RADII * _RADIUS_STEPS)] = 0
    return depths


def _long_seams(is_deep: Array) -> Array:
    """255 on the long lines among these pixels, drawn on a little towards the fingertips."""
    lines = cv2.morphologyEx(
        is_deep.view(np.uint8), cv2.MORPH_CLOSE, np.ones((1, _CLOSED_GAP_STEPS), np.uint8)
    )
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(lines)
    is_long = boxes[:, cv2.CC_STAT_WIDTH] > _SHORTEST_SEAM_RADII * _RADIUS_STEPS
    is_long[0] = False  # the background
    seams = is_long.take(labels.astype(int)).view(np.uint8) * 255
    return cv2.dilate(seams, np.ones((1, _EXTENSION_STEPS + 1), np.uint8), anchor=(_EXTENSION_STEPS, 0))


def cut(scene: Scene, stage: Segmentation, palm: Palm) -> Iterator[Array]:
    """The mask joined across rings; then less its plain seams; then its faint ones."""
    direction = pointing(stage.mask, palm)
    if direction is None:
        return
    above = (stage.values > stage.threshold).view(np.uint8)
    mask = _bridged(above, direction, palm) | stage.mask
    yield mask
    view = Frame.along(direction, palm.radius / _RADIUS_STEPS, palm.centre, (0, _VIEW_STEPS / 2))
    view_to_mask = np.array([view.column_step, view.row_step, view.origin]).T
    depths = _seam_depths(scene, view, direction)
    for least_depth in _SEAM_DEPTHS:
        seams = cv2.warpAffine(_long_seams(depths > least_depth), view_to_mask, mask.shape[::-1])
        yield mask & (seams < _CUT_LEVEL)
