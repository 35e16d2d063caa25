"""The palm stage: places the palm's box from the model's joints, or else from the outline and the fingers.

The box's length runs towards the fingers. It is slanted as the hand is seen, so that any view fills it alike.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workstation.detection import anatomy
from workstation.detection.corrections import MIN_SIZE_PX, Corrections
from workstation.detection.fingers.assignment import found_places
from workstation.detection.geometry import Array, Box, as_point, normal
from workstation.detection.masks.silhouette import find_palm
from workstation.detection.names import HAND_FINGERS, Side
from workstation.detection.records import FINGERTIP_LANDMARKS, FingerPlace, Hand, Palm

PALM_STEPS = 128  # along each side of the box, as it is matched

# Where the four knuckles, the wrist and the root of the thumb lie in the box, in its sides from its
# centre: towards the fingers, and towards the little finger. Fitted.
_JOINTS = [5, 9, 13, 17, 0, 1]
_IN_BOX = np.array(
    [(0.439, -0.318), (0.470, -0.076), (0.417, 0.129), (0.311, 0.318), (-0.576, 0.015), (-0.424, -0.273)]
)
_FROM_JOINTS = np.linalg.pinv(np.c_[_IN_BOX, np.ones(len(_JOINTS))])
_KNUCKLE_LINE = 0.42  # from the centre, in lengths
_USUAL_LENGTH = 0.89  # in widths
_WIDTH_SHARE = 0.45  # of the length's logarithm
_INNER_SHARE = 0.36  # of the box's sides from its centre: fingertips within it hide the palm
_MOST_TIPS_ON_PALM = 1
_LEAST_FINGERS = 2  # to place it without joints
# From the fingers' bases, in finger lengths. A knuckle or a circle elsewhere is not this hand's.
_FARTHEST_KNUCKLE = 0.6
_NEAREST_CIRCLE = 0.25
_FARTHEST_CIRCLE = 1.0
_LEAST_CIRCLE_ALIGNMENT = 0.5  # the cosine between the way to it and the way back from the fingertips

# Points of a right hand as complex numbers. Each row weighs the fingers' pointing, their breadth, and then
# the way to the mask's largest circle and its radius. The rows give the box's centre from the middle of the
# fingers' bases, its length and its width. Fitted to the boxes that the joints give.
_FROM_OUTLINE = np.array(
    [
        (-0.097 + 0.013j, 0.156 - 0.229j, 0.166 - 0.017j, 0.577 + 0.029j),
        (0.362 - 0.063j, -0.304 + 0.466j, -0.261 + 0.064j, -0.791 - 0.167j),
        (0.041 + 0.179j, -1.930 - 0.146j, 0.020 + 0.062j, 0.252 - 0.959j),
    ]
)
_FROM_FINGERS = np.array(
    [
        (-0.316 - 0.017j, 0.088 - 1.067j),
        (0.680 + 0.009j, -0.251 + 1.645j),
        (-0.083 + 0.379j, -2.986 - 0.328j),
    ]
)


def place_palm(
    hand: Hand, places: Sequence[FingerPlace], side: Side | None, corrections: Corrections
) -> Palm | None:
    """None where no palm shows. A left-out one is placed too, so that it can be taken back."""
    if side is None:
        return None
    if corrections.palm_box:
        return Palm(corrections.palm_box, "operator")
    joints = hand.joints
    fits_fingers = len(joints) > 0 and (not places or _side_of(joints) == side)
    if fits_fingers and not _is_elsewhere(joints, places, corrections):
        box = box_from_joints(joints)
        return None if _is_fist(joints, box) else Palm(box, "joints")
    found = found_places(hand, corrections)
    named = [place for place in (found if _is_kept(found, places) else places) if place.name != "single"]
    if len(named) < _LEAST_FINGERS:
        return None
    cues = outline_cues(hand, named, side)
    weights = _FROM_FINGERS if len(cues.vectors) == _FROM_FINGERS.shape[1] else _FROM_OUTLINE
    centre, length, width = (_as_seen(it, side) for it in weights @ cues.vectors)
    return Palm(box_from_sides(cues.bases + centre, length, width), "outline")


def _is_kept(found: Sequence[FingerPlace], places: Sequence[FingerPlace]) -> bool:
    """Whether enough found fingers stand unchanged. Then moving another leaves the palm's box where it is."""
    return sum(place in places for place in found) >= _LEAST_FINGERS


def _is_elsewhere(joints: Array, places: Sequence[FingerPlace], corrections: Corrections) -> bool:
    """Whether the operator has placed the fingers on another hand than the model saw."""
    if not any(corrections.of(place.name).axis for place in places):
        return False
    knuckles = joints[_JOINTS[: len(HAND_FINGERS)]]
    apart_px = np.median([np.linalg.norm(knuckles - place.axis.base, axis=1).min() for place in places])
    return bool(apart_px > _FARTHEST_KNUCKLE * anatomy.hand_length_px(places))


def _side_of(joints: Array) -> Side:
    along, across, _ = _FROM_JOINTS @ joints[_JOINTS]
    return "left" if across @ normal(along) > 0 else "right"


def box_from_joints(joints: Array) -> Box:
    along, across, centre = _FROM_JOINTS @ joints[_JOINTS]
    # The wrist is the least sure joint, so the length leans on the width, and grows from the knuckles.
    stretch = (_USUAL_LENGTH * math.hypot(*across) / (math.hypot(*along) + 1e-9)) ** _WIDTH_SHARE
    return box_from_sides(centre + _KNUCKLE_LINE * (1 - stretch) * along, stretch * along, across)


def _is_fist(joints: Array, box: Box) -> bool:
    tips = box.frame(1, 1).from_original(joints[FINGERTIP_LANDMARKS])
    return bool((abs(tips).max(axis=1) < _INNER_SHARE).sum() > _MOST_TIPS_ON_PALM)


def box_from_sides(centre: Array, along: Array, across: Array) -> Box:
    length_px = max(math.hypot(*along), MIN_SIZE_PX)
    angle = math.atan2(along[1], along[0])
    direction = np.array([math.cos(angle), math.sin(angle)])
    signed_width_px = float(across @ normal(direction))
    width_px = max(abs(signed_width_px), MIN_SIZE_PX)
    slant = float(across @ direction) / math.copysign(width_px, signed_width_px)
    return Box(as_point(centre), length_px, width_px, math.degrees(angle), slant)


class Cues(NamedTuple):
    bases: Array  # the middle of the four fingers' bases, missing ones allowed for
    vectors: Array  # complex, as on a right hand


def outline_cues(hand: Hand, places: Sequence[FingerPlace], side: Side) -> Cues:
    ranks = np.array([HAND_FINGERS.index(place.name) for place in places]) - (len(HAND_FINGERS) - 1) / 2
    finger_to_finger, bases = np.polyfit(ranks, [place.axis.base for place in places], 1)
    length_px = anatomy.hand_length_px(places)
    vectors = [length_px * anatomy.pointing(places), finger_to_finger]
    stage = hand.segmentation
    if hand.places and hand.finder != "landmarks" and stage.mask.any():
        circle = find_palm(stage.mask)
        to_circle = stage.frame.to_original(circle.centre) - bases
        is_behind = -to_circle @ anatomy.pointing(places) > _LEAST_CIRCLE_ALIGNMENT * math.hypot(*to_circle)
        if is_behind and _NEAREST_CIRCLE < math.hypot(*to_circle) / length_px < _FARTHEST_CIRCLE:
            vectors += [to_circle, to_circle / math.hypot(*to_circle) * circle.radius * stage.frame.step_px]
    as_complex = np.array(vectors) @ (1, 1j)
    return Cues(bases, as_complex if side == "right" else as_complex.conj())


def _as_seen(vector: complex, side: Side) -> Array:
    return np.array([vector.real, vector.imag if side == "right" else -vector.imag])
