"""Looks for a second hand of like size, by painting over the first and searching again."""

import math
from pathlib import Path

import cv2
import numpy as np

from workstation.detection import anatomy
from workstation.detection.finders import landmarks, outline
from workstation.detection.finders.landmark_model import Palms, find_palms
from workstation.detection.geometry import Array, Box, Point
from workstation.detection.masks.segmentation import LOGARITHM, WORKING_PX, Scene
from workstation.detection.picture import Picture
from workstation.detection.records import Hand

# Chosen, in lengths of the first hand's middle finger.
_LEAST_LENGTH = 0.55  # of the second one's
_LEAST_AREA = 0.3  # that stands out from the ground, for a search to be worth its time
_PALM_RADIUS = 0.6
_THUMB_REACH = 1.15
_ARM_LENGTH = 4
_ARM_WIDTH = 1.3
_LEAST_APART = 0.6  # between the two palms

# Chosen: what is painted over of each finger.
_PAINT_FROM = -0.2  # in its lengths from its base
_PAINT_TO = 0.95
_PAINT_WIDTHS = 1.4

# Chosen.
_LEAST_FINGERS = 3
_LEAST_BREADTH = 0.35  # across the second one's fingers, in its own lengths
_GLANCE_PX = 100  # the longer side of the picture in which that area is counted
_UNLIKE_GROUND = 20  # levels, in any colour
_CLEAR_REDNESS = 0.15  # log of red over green: in such light, other skin is reddish too
_LEAST_REDNESS_SHARE = 0.2
_FINGER_PX = 70  # as long as the first hand's finger is while the second is sought
_FAINT_BELIEF = 0.03  # of 1
_MOST_FAINT_PALMS = 4
_LEAST_CONFIDENCE = {"landmarks": 0.45, "outline": 0.1}  # an outline's also falls with doubt about names


def find(detector: landmarks.PalmDetector, first: Hand, model_folder: Path | None) -> Hand | None:
    if len(first.places) < 2:
        return None
    picture = detector.picture
    length_px = anatomy.hand_length_px(first.places)
    glance = picture.reduced(_GLANCE_PX)
    covered = _covered(glance, first)
    if covered.all():
        return None
    ground = _median_colour(glance.pixels, 1 - covered)
    if _unexplained_area_px(glance, first, covered, ground) < _LEAST_AREA * length_px**2:
        return None
    may_show_palm = model_folder and _hints_at_another(detector.palms(model_folder), first)
    may_show_outline = first.finder != "landmarks"  # or the ground is too busy for one
    if not (may_show_palm or may_show_outline):
        return None
    longest_px = max(picture.size_px)
    wanted_px = min(_FINGER_PX * longest_px / length_px, longest_px / picture.scale)
    rest = _painted_over(picture.reduced(max(round(wanted_px), WORKING_PX)), first, ground)
    if model_folder and may_show_palm:
        palms = find_palms(model_folder, rest, landmarks.VIEWS[0].box_in(rest))
        crops = [it for it in palms.crops() if _may_hold_another(it, first)]
        # Its joints are read in the true picture, since the model also sees a hand in the paint.
        second = landmarks.find_in(crops, model_folder, picture, Hand("landmarks", first.segmentation))
        if _rivals(second, first):
            return second
    if not may_show_outline:
        return None
    second = outline.find(Scene(rest), quick=model_folder is not None)
    return second if _rivals(second, first) else None


def _hints_at_another(palms: Palms, first: Hand) -> bool:
    """Beside a clear palm, the detector believes only faintly in a second one."""
    return any(_may_hold_another(it, first) for it in palms.crops(_FAINT_BELIEF, _MOST_FAINT_PALMS))


def _median_colour(pixels: Array, where: Array) -> Array:
    """By histograms, which is several times faster than sorting."""
    counts = np.array([cv2.calcHist([pixels], [it], where, [256], [0, 256]).ravel() for it in range(3)])
    at_most = counts.cumsum(axis=1)
    return (2 * at_most >= at_most[:, -1:]).argmax(axis=1)


def _unexplained_area_px(picture: Picture, hand: Hand, covered: Array, ground: Array) -> float:
    """Of what may be skin, and is not this hand, its thumb or its arm."""
    is_ground = cv2.inRange(picture.pixels, ground - float(_UNLIKE_GROUND), ground + float(_UNLIKE_GROUND))
    stands_out = (is_ground == 0).view(np.uint8)
    red, green, _ = cv2.split(cv2.LUT(picture.pixels, LOGARITHM))
    redness = red - green
    if (own_redness := cv2.mean(redness, covered)[0]) > _CLEAR_REDNESS:
        stands_out &= redness > _LEAST_REDNESS_SHARE * own_redness
    region_count, regions = cv2.connectedComponents(stands_out)
    is_joined = (np.bincount(regions[(covered & stands_out) > 0], minlength=region_count) > 0).take(regions)
    length_px = anatomy.hand_length_px(hand.places)
    palm = anatomy.palm_centre(hand.places)
    elbow = palm - _ARM_LENGTH * length_px * anatomy.pointing(hand.places)
    reach = np.zeros_like(covered)
    cv2.circle(reach, _pixel(picture, palm), round(_THUMB_REACH * length_px / picture.scale), 1, cv2.FILLED)
    arm_width = math.ceil(_ARM_WIDTH * length_px / picture.scale)
    cv2.line(reach, _pixel(picture, palm), _pixel(picture, elbow), 1, arm_width)
    return float((stands_out & ~(covered | (reach & is_joined))).sum()) * picture.scale**2


def _may_hold_another(crop: Box, first: Hand) -> bool:
    length_px = anatomy.hand_length_px(first.places)
    apart_px = math.dist(crop.centre, anatomy.palm_centre(first.places))
    return crop.length_px > 2 * _LEAST_LENGTH * length_px and apart_px > _LEAST_APART * length_px


def distance_px(hand: Hand, point: Point) -> float:
    """To the nearest of its palm and its fingers."""
    parts = [anatomy.palm_centre(hand.places), *(place.axis.at(0.5) for place in hand.places)]
    return min(math.dist(point, part) for part in parts)


def _rivals(second: Hand, first: Hand) -> bool:
    if len(second.places) < _LEAST_FINGERS or second.confidence < _LEAST_CONFIDENCE[second.finder]:
        return False
    length_px = anatomy.hand_length_px(first.places)
    apart_px = math.dist(anatomy.palm_centre(first.places), anatomy.palm_centre(second.places))
    own_length_px = anatomy.hand_length_px(second.places)
    breadth_px = math.dist(second.places[0].axis.at(0.5), second.places[-1].axis.at(0.5))
    is_large = own_length_px > _LEAST_LENGTH * length_px
    is_broad = breadth_px > _LEAST_BREADTH * own_length_px  # the model can see four fingers in one thumb
    return is_large and is_broad and apart_px > _LEAST_APART * length_px


def _pixel(picture: Picture, point: Array) -> list[int]:
    return picture.frame.from_original(point).round().astype(int).tolist()


def _covered(picture: Picture, hand: Hand) -> Array:
    """1 on the hand's palm and fingers."""
    mask = np.zeros(picture.pixels.shape[:2], np.uint8)
    radius = _PALM_RADIUS * anatomy.hand_length_px(hand.places) / picture.scale
    cv2.circle(mask, _pixel(picture, anatomy.palm_centre(hand.places)), round(radius), 1, cv2.FILLED)
    for place in hand.places:
        thickness = math.ceil(_PAINT_WIDTHS * place.width_px / picture.scale)
        start = _pixel(picture, place.axis.at(_PAINT_FROM))
        end = _pixel(picture, place.axis.at(_PAINT_TO))
        cv2.line(mask, start, end, 1, thickness)
    return mask


def _painted_over(picture: Picture, hand: Hand, colour: Array) -> Picture:
    pixels = picture.pixels.copy()
    pixels[_covered(picture, hand) > 0] = colour
    return Picture(pixels, picture.scale)
