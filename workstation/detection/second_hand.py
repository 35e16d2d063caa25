"""Looks for a second hand of like size, by painting over the first and searching again."""

import math
from pathlib import Path

import cv2
import numpy as np

from workstation.detection import anatomy, landmarks, outline
from workstation.detection.geometry import Array, Point
from workstation.detection.picture import Picture
from workstation.detection.records import Hand
from workstation.detection.segmentation import WORKING_PX, Scene

# In lengths of the first hand's middle finger.
_LEAST_LENGTH = 0.55  # of the second one's
_LEAST_AREA = 0.55  # that stands out from the ground, for a search to be worth its time
_PALM_RADIUS = 0.6
_LEAST_APART = 0.6  # between the two palms

_LEAST_BREADTH = 0.35  # across the second one's fingers, in its own lengths
_GLANCE_PX = 100  # the longer side of the picture in which that area is counted
_UNLIKE_GROUND = 20  # levels, in any colour
_FINGER_PX = 70  # as long as the first hand's finger is while the second is sought
_LEAST_CONFIDENCE = 0.45


def find(picture: Picture, first: Hand, model_folder: Path | None) -> Hand | None:
    if len(first.places) < 2:
        return None
    length_px = anatomy.hand_length_px(first.places)
    glance = picture.reduced(_GLANCE_PX)
    beside = glance.pixels[_covered(glance, first) == 0]
    if not len(beside):
        return None
    ground = np.median(beside, axis=0)
    unlike_ground = (abs(beside - ground).max(axis=1) > _UNLIKE_GROUND).sum() * glance.scale**2
    if unlike_ground < _LEAST_AREA * length_px**2:
        return None
    longest_px = max(picture.size_px)
    wanted_px = min(_FINGER_PX * longest_px / length_px, longest_px / picture.scale)
    rest = _painted_over(picture.reduced(max(round(wanted_px), WORKING_PX)), first, ground)
    second = outline.find(Scene(rest), quick=model_folder is not None or first.confidence > 0.8)
    if model_folder and not _rivals(second, first):
        second = landmarks.find_another(model_folder, picture, rest, second, _LEAST_LENGTH * length_px)
    return second if _rivals(second, first) else None


def distance_px(hand: Hand, point: Point) -> float:
    """To the nearest of its palm and its fingers."""
    parts = [anatomy.palm_centre(hand.places), *(place.axis.at(0.5) for place in hand.places)]
    return min(math.dist(point, part) for part in parts)


def _rivals(second: Hand, first: Hand) -> bool:
    if len(second.places) < 3 or second.confidence < _LEAST_CONFIDENCE:
        return False
    length_px = anatomy.hand_length_px(first.places)
    apart_px = math.dist(anatomy.palm_centre(first.places), anatomy.palm_centre(second.places))
    own_length_px = anatomy.hand_length_px(second.places)
    breadth_px = math.dist(second.places[0].axis.base, second.places[-1].axis.base)
    is_large = own_length_px > _LEAST_LENGTH * length_px
    is_broad = breadth_px > _LEAST_BREADTH * own_length_px  # the model can see four fingers in one thumb
    return is_large and is_broad and apart_px > _LEAST_APART * length_px


def _covered(picture: Picture, hand: Hand) -> Array:
    """1 on the hand's palm and fingers."""

    def pixel(point: Array) -> list[int]:
        return picture.frame.from_original(point).round().astype(int).tolist()

    mask = np.zeros(picture.pixels.shape[:2], np.uint8)
    radius = _PALM_RADIUS * anatomy.hand_length_px(hand.places) / picture.scale
    cv2.circle(mask, pixel(anatomy.palm_centre(hand.places)), round(radius), 1, cv2.FILLED)
    for place in hand.places:
        thickness = math.ceil(1.4 * place.width_px / picture.scale)
        cv2.line(mask, pixel(place.axis.at(-0.2)), pixel(place.axis.at(0.95)), 1, thickness)
    return mask


def _painted_over(picture: Picture, hand: Hand, colour: Array) -> Picture:
    pixels = picture.pixels.copy()
    pixels[_covered(picture, hand) > 0] = colour
    return Picture(pixels, picture.scale)
