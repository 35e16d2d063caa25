"""The whole hand against its ground, for export. Nothing is matched by it."""

from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from workstation.detection import anatomy
from workstation.detection.geometry import Array, Box, Frame
from workstation.detection.records import Detection, FingerPlace

# Chosen.
_WORKING_PX = 360  # the longer side of the cut-out that GrabCut works on
_ROUNDS = 3
_LEAST_COVERED_SHARE = 0.9  # of each finger's axis, for the threshold's mask to be this hand's
_AXIS_POINTS = np.linspace(0.05, 0.95, 19)
_SMOOTHING_PX = 0.8  # of the small mask: takes the staircase off its enlarged edge
_WRIST_LENGTHS = 0.68  # of the palm's box, behind its centre
FINGER_WIDTH_PALMS = 0.22  # in widths of the palm's box

# Chosen, in finger widths: how thick the bones are drawn for each degree of belief.
_SURE_WIDTHS = 0.25
_LIKELY_WIDTHS = 0.9
_POSSIBLE_WIDTHS = 1.8
_POSSIBLE_PALM_WIDTHS = 3.0
_UNSEEN_THUMB_WIDTHS = 7.0  # around the palm, where no joint tells the thumb's place

# In MediaPipe's numbering.
_DIGITS = [slice(first, first + 4) for first in range(1, 21, 4)]
_PALM_JOINTS = [0, 1, 2, 5, 9, 13, 17]


@dataclass(frozen=True, eq=False)
class HandMask:
    pixels: Array  # as the detection's picture: 255 on the hand, else 0
    source: Literal["threshold", "grabcut"]


@dataclass(frozen=True, eq=False)
class _Skeleton:
    """In pixels of the original."""

    digits: list[Array]  # each a line through some points
    palm: Array  # points whose hull lies on the palm; there may be none
    finger_width_px: float
    has_thumb: bool


def hand_mask(detection: Detection) -> HandMask | None:
    """Up to the wrist, where a palm was placed. None where no hand was found."""
    places = [*(FingerPlace(it.name, it.axis, it.width_px) for it in detection.fingers), *detection.left_out]
    if not places and detection.placed_palm is None:
        return None
    stage = detection.hand.segmentation
    is_outlined = stage.decided and detection.hand.places and places
    if is_outlined and all(_covers(stage.mask, stage.frame, it) for it in places):
        return HandMask(_enlarged(stage.mask, stage.frame, detection, cv2.BORDER_REPLICATE), "threshold")
    if grown := _grab_cut(detection, _skeleton(detection, places)):
        return HandMask(_enlarged(*grown, detection, cv2.BORDER_CONSTANT), "grabcut")
    return None


def _covers(mask: Array, frame: Frame, place: FingerPlace) -> bool:
    points = frame.from_original([place.axis.at(share) for share in _AXIS_POINTS])
    columns, rows = points.round().astype(int).clip(0, np.subtract(mask.shape[::-1], 1)).T
    return bool(mask[rows, columns].mean() >= _LEAST_COVERED_SHARE)


def _skeleton(detection: Detection, places: list[FingerPlace]) -> _Skeleton:
    """The model's joints follow bent fingers and the thumb. What the operator drew comes first."""
    palm = detection.placed_palm
    joints = detection.hand.joints
    width_px = FINGER_WIDTH_PALMS * palm.box.width_px if palm else 0.0
    if places:
        width_px = anatomy.WIDTH["middle"] * anatomy.hand_length_px(places)
    drawn = [it for it in places if detection.corrections.of(it.name).axis]
    if palm and len(joints) and palm.box.contains(joints[_PALM_JOINTS].mean(axis=0)):
        digits = [joints[digit] for digit in _DIGITS] + [_line(it, width_px) for it in drawn]
        return _Skeleton(digits, joints[_PALM_JOINTS], width_px, has_thumb=True)
    digits = [_line(it, width_px) for it in places]
    if palm is None:
        return _Skeleton(digits, np.empty((0, 2)), width_px, has_thumb=False)
    inner = palm.box.centre + (palm.box.corners - palm.box.centre) / 2
    return _Skeleton(digits, np.vstack([inner, *(it[:1] for it in digits)]), width_px, has_thumb=False)


def _line(place: FingerPlace, width_px: float) -> Array:
    """It ends short of the tip, since it is drawn with round ends."""
    return np.array([place.axis.base, place.axis.tip - place.axis.direction * width_px / 2])


def _grab_cut(detection: Detection, skeleton: _Skeleton) -> tuple[Array, Frame] | None:
    """Learns the colours of hand and ground from the bones and their surroundings, and cuts along edges."""
    palm_widths = _POSSIBLE_PALM_WIDTHS if skeleton.has_thumb else _UNSEEN_THUMB_WIDTHS
    points = np.vstack([*skeleton.digits, skeleton.palm])
    margin_px = (palm_widths / 2 + 1) * skeleton.finger_width_px
    low = points.min(axis=0) - margin_px
    size_px = points.max(axis=0) + margin_px - low
    step_px = size_px.max() / _WORKING_PX
    frame = Frame((low[0], low[1]), (step_px, 0.0), (0.0, step_px))
    columns, rows = np.ceil(size_px / step_px).astype(int)
    beliefs: Array = np.full((rows, columns), cv2.GC_BGD, np.uint8)
    _draw(beliefs, frame, skeleton, cv2.GC_PR_BGD, _POSSIBLE_WIDTHS, palm_widths)
    _draw(beliefs, frame, skeleton, cv2.GC_PR_FGD, _LIKELY_WIDTHS, _LIKELY_WIDTHS)
    _draw(beliefs, frame, skeleton, cv2.GC_FGD, _SURE_WIDTHS, 0)
    sure = beliefs == cv2.GC_FGD
    if not sure.any():
        return None
    pixels = detection.picture.cut(frame, columns, rows)
    cv2.setRNGSeed(0)  # its colour clusters start at random
    unused: Array = np.zeros((1, 65))
    cv2.grabCut(pixels, beliefs, (0, 0, 0, 0), unused, unused.copy(), _ROUNDS, cv2.GC_INIT_WITH_MASK)
    _, regions = cv2.connectedComponents(np.isin(beliefs, (cv2.GC_FGD, cv2.GC_PR_FGD)).view(np.uint8))
    return np.isin(regions, np.unique(regions[sure])).view(np.uint8), frame


def _draw(
    beliefs: Array, frame: Frame, skeleton: _Skeleton, belief: int, digit_widths: float, palm_widths: float
) -> None:
    def placed(points: Array) -> Array:
        return frame.from_original(points).round().astype(np.int32)

    def thickness(widths: float) -> int:
        return max(1, round(widths * skeleton.finger_width_px / frame.step_px))

    cv2.polylines(beliefs, list(map(placed, skeleton.digits)), False, belief, thickness(digit_widths))
    if len(skeleton.palm):
        hull = cv2.convexHull(placed(skeleton.palm))
        cv2.fillConvexPoly(beliefs, hull, belief)
        cv2.polylines(beliefs, [hull], True, belief, thickness(palm_widths))


def _enlarged(mask: Array, frame: Frame, detection: Detection, border: int) -> Array:
    picture = detection.picture
    soft = cv2.GaussianBlur(mask * np.uint8(255), (0, 0), _SMOOTHING_PX)
    steps = np.array([frame.column_step, frame.row_step]) / picture.scale
    place = np.vstack([steps, picture.frame.from_original(frame.origin)]).T
    large = cv2.warpAffine(soft, place, picture.pixels.shape[1::-1], borderMode=border)
    large = cv2.threshold(large, 127, 255, cv2.THRESH_BINARY)[1]
    if palm := detection.placed_palm:
        forearm = picture.frame.from_original(_behind_wrist(palm.box, sum(picture.size_px)))
        cv2.fillConvexPoly(large, forearm.round().astype(np.int32), 0)
    return large


def _behind_wrist(palm: Box, reach_px: float) -> Array:
    """The corners of a region that holds all the picture on the arm's side of the wrist."""
    far = reach_px / min(palm.length_px, palm.width_px)
    corners = [(-_WRIST_LENGTHS, -far), (-_WRIST_LENGTHS, far), (-far, far), (-far, -far)]
    return palm.frame(1, 1).to_original(corners)
