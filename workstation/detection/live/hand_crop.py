"""Cuts a hand from its room, so that no face or bystander is kept with it.

Geometry bounds the hand from within and without. Between the bounds, the cut follows the strongest edge.
"""

import cv2
import numpy as np

from workstation.detection.geometry import Array, Frame, as_point
from workstation.detection.live.hand_bounds import (
    Part,
    draw_bounds,
    finger_width_px,
    hand_parts,
    has_joints,
    thumb_root,
)
from workstation.detection.picture import Picture
from workstation.detection.records import Detection

BLANK = (60, 70, 80)  # RGB. Bluish, unlike any skin, and not so dark that a dim hand is lost in it.
_EMPTY_SIDE_PX = 64

# Chosen: the cut is found on a reduced picture, whose pixels are called steps.
_STEPS_A_WIDTH = 20  # of a finger
_EDGE_SIGMA_STEPS = 0.8  # against noise
_OUTLINE_SIGMA_STEPS = 2.0  # against a ragged cut, whose teeth would count as lines
# Fitted: the levels of the smoothed cut at which the picture starts to show, and shows in full.
# They leave a rim of 3 steps. With the hand's own edge cut away, twice as many matches are missed.
_FADE = (0.05, 0.25)

# Chosen, in finger widths.
_BORDER_WIDTHS = 0.7  # of blank ground around the hand
_THUMB_REACH_WIDTHS = 4.0  # from its root
_THICKEST_THUMB_WIDTHS = 1.9
_BROADEST_THUMB_ROOT_WIDTHS = 3.3  # what lies along more of the palm is a neck or a cheek

_GROUND, _HAND = 1, 2  # the watershed's labels


def hand_alone(detection: Detection) -> Array:
    """An RGB crop around the hand, as fine as its picture, and BLANK beyond it. All blank with no hand."""
    picture = detection.picture
    parts = hand_parts(detection)
    width_px = finger_width_px(detection)
    if not parts:
        return _blank(_EMPTY_SIDE_PX, _EMPTY_SIDE_PX)
    step_px = max(width_px / _STEPS_A_WIDTH, picture.scale)
    low, high = _extent(detection, parts)
    frame = Frame(as_point(low), (step_px, 0.0), (0.0, step_px))
    columns, rows = np.ceil((high - low) / step_px).astype(int).tolist()
    sure, possible = draw_bounds(parts, frame, columns, rows)
    if not has_joints(detection):
        thumb = _thumb_by_mask(detection, frame, possible)
        sure |= thumb
        possible |= thumb
    cut = _along_edges(picture.cut(frame, columns, rows), sure, possible)
    return _cropped(picture, cut, frame, _BORDER_WIDTHS * width_px)


def _blank(columns: int, rows: int) -> Array:
    return cv2.merge([np.full((rows, columns), level, np.uint8) for level in BLANK])


def _extent(detection: Detection, parts: list[Part]) -> tuple[Array, Array]:
    """Two corners between which all of the hand lies, with room to spare."""
    points = np.vstack([part.points for part in parts])
    room_px = 2 * max(part.possible_px for part in parts)
    if not has_joints(detection):
        room_px += _THUMB_REACH_WIDTHS * finger_width_px(detection)
    return points.min(axis=0) - room_px, points.max(axis=0) + room_px


def _thumb_by_mask(detection: Detection, frame: Frame, possible: Array) -> Array:
    """1 on what the threshold's mask adds to the possible region, if it is placed and shaped as a thumb."""
    stage = detection.hand.segmentation
    none = np.zeros_like(possible)
    if detection.placed_palm is None or not stage.decided:
        return none
    mask = Picture(stage.mask, stage.frame.step_px).cut(frame, *none.shape[::-1], border=cv2.BORDER_CONSTANT)
    width_steps = finger_width_px(detection) / frame.step_px
    root = frame.from_original(thumb_root(detection, detection.placed_palm.box)).round().astype(int)
    near = none.copy()
    cv2.circle(near, root.tolist(), round(_THUMB_REACH_WIDTHS * width_steps), 1, cv2.FILLED)
    # The mask takes in a face that touches the hand, but a face is thicker than a thumb.
    thickest_steps = _THICKEST_THUMB_WIDTHS * width_steps
    beside = mask & ~possible
    is_thick = _depth(beside) > thickest_steps / 2
    thin: Array = beside & near & (_depth(~is_thick) > thickest_steps)
    count, pieces = cv2.connectedComponents(thin)
    contact_steps = np.bincount(pieces[_depth(possible == 0) == 1], minlength=count)
    sticks_out = (contact_steps > 0) & (contact_steps < _BROADEST_THUMB_ROOT_WIDTHS * width_steps)
    areas = np.bincount(pieces.ravel()) * sticks_out
    areas[0] = 0  # the ground
    return (pieces == areas.argmax()).view(np.uint8) if areas.any() else none


def _depth(region: Array) -> Array:
    """How many steps each pixel lies within it."""
    return cv2.distanceTransform(region.view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)


def _along_edges(pixels: Array, sure: Array, possible: Array) -> Array:
    """1 on the hand. It and the ground each spread from their bound until they meet."""
    labels = np.where(sure, _HAND, np.where(possible, 0, _GROUND)).astype(np.int32)
    cv2.watershed(cv2.GaussianBlur(pixels, (0, 0), _EDGE_SIGMA_STEPS), labels)
    return (labels != _GROUND).view(np.uint8) & possible


def _cropped(picture: Picture, cut: Array, frame: Frame, border_px: float) -> Array:
    """Where the picture's edge cuts the hand off, the crop's does too, so that this is still noticed."""
    x, y, width, height = cv2.boundingRect(cut)
    corners = frame.to_original([(x, y), (x + width, y + height)]) + border_px * np.array([[-1], [1]])
    limits = picture.pixels.shape[1::-1]
    (left, top), (right, bottom) = picture.frame.from_original(corners).round().astype(int).clip(0, limits)
    pixels = picture.pixels[top:bottom, left:right]
    if not pixels.size:
        return _blank(_EMPTY_SIDE_PX, _EMPTY_SIDE_PX)
    smooth = cv2.GaussianBlur(cut.astype(np.float32), (0, 0), _OUTLINE_SIGMA_STEPS)
    zoom = frame.step_px / picture.scale
    place = np.c_[zoom * np.eye(2), picture.frame.from_original(frame.origin) - (left, top)]
    start, full = _FADE
    shown = cv2.warpAffine((smooth - start) / (full - start), place, pixels.shape[1::-1]).clip(0, 1)
    return cv2.blendLinear(pixels, _blank(right - left, bottom - top), shown, 1 - shown)
