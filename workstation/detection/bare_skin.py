"""Tells bare fingers from a glove, a drawing or a thumb, which would match others of their kind.

All limits are fitted, to lie just beyond the worst real fingers.
"""

import math
import statistics

import cv2
import numpy as np

from workstation.detection.fingers.strips import BASE_COLUMN, TIP_COLUMN, core_rows
from workstation.detection.geometry import Array, Box, as_point, normal
from workstation.detection.masks.segmentation import LOGARITHM
from workstation.detection.medians import median, row_medians
from workstation.detection.names import HAND_FINGERS
from workstation.detection.picture import Picture
from workstation.detection.records import Detection, Finger, Segmentation

# Chosen: columns of the strip.
_FIRST_COLUMN = BASE_COLUMN + 32
_LAST_COLUMN = TIP_COLUMN - 23
_COLUMNS = np.arange(_FIRST_COLUMN, _LAST_COLUMN)
_CREASE_COLUMNS = 12  # on each side of a peak

_LEAST_RELIEF = 0.001  # log brightness a step
_COARSE_GRAIN = 0.05  # log brightness
_NO_CREASE = 3.5  # a peak of the Radon projection over its usual height
_FAINT_CREASE = 6.5  # in usual heights of the projection
# Redness is the logarithm of red over green. Light can take a palm's away, but hardly reverse it.
_BLUE = -0.15
_COLOURLESS = 0.05
_PALE = 0.15
_SURE_SHAPE = 0.6  # a finder's confidence

# A lone finger's shape: its length in the picture, in widths; its width near the tip over that at the middle
# joint; and the logarithm of that joint's crease prominence. A thumb falls short in each.
_USUAL_FINGER = np.array([3.96, 0.83, 3.18])
_LONG_ENOUGH = 4.0
_FINGER_WEIGHTS = np.array([8.75, 18.8, 2.7])
_THUMB_SHORTFALL = 5.2

# Chosen, in widths of the finger: where its taper is measured.
_NEAR_TIP_WIDTHS = 0.6
_MIDDLE_JOINT_WIDTHS = 2.4
_SECTION_REACH_WIDTHS = 0.08
_NARROWEST_SECTION_WIDTHS = 0.1

# Chosen: the patch whose redness is taken, in shares of the finger's length and width.
_PATCH_MIDDLE = 0.55
_PATCH_LENGTH = 0.6
_PATCH_WIDTH = 0.5
_PATCH_SAMPLES = (24, 4)  # columns and rows

# Chosen.
_GRAIN_SIGMA_STEPS = 1
_SURROUND_SIGMA_STEPS = 4
_RELIEF_SIGMA_STEPS = 2
_THUMBNAIL_PX = 32
_LEAST_COLOUR_LEVELS = 2  # between the channels of any one pixel


def is_bare(detection: Detection, palm_core: Array | None) -> bool:
    fingers = detection.fingers
    if palm_core is not None and not fingers:
        return _is_bare_palm(palm_core, detection.picture)
    redness = _hand_redness(detection, palm_core)
    if redness < _BLUE or _is_flat(fingers, palm_core):  # dyed, or a drawing
        return False
    is_colourless = redness < _COLOURLESS and _has_colour(detection.picture)
    lacks_fingers = 1 < len(detection.hand.places) < len(HAND_FINGERS) and not detection.has_tip_outside
    is_unsure = 0 < detection.hand.confidence < _SURE_SHAPE
    fainter_crease = statistics.median(min(_crease_prominences(finger)) for finger in fingers)
    if fainter_crease > _FAINT_CREASE:
        return not (is_colourless and lacks_fingers and is_unsure)  # an empty glove has folds
    # Some people's creases are faint, so it takes a second sign.
    is_knitted = statistics.median(map(_grain_between_creases, fingers)) > _COARSE_GRAIN
    is_creaseless = fainter_crease < _NO_CREASE
    is_limp = lacks_fingers or is_unsure
    return not (is_knitted or (is_creaseless and is_colourless) or (redness < _PALE and is_limp))


def _is_bare_palm(core: Array, picture: Picture) -> bool:
    """With no creases to go by, it must have the colour of skin, and neither be flat nor coarse."""
    is_reddish = _redness(core) > _COLOURLESS or not _has_colour(picture)
    green = core[..., 1]
    return is_reddish and _relief(green) > _LEAST_RELIEF and median(_grain(green)) < _COARSE_GRAIN


def _hand_redness(detection: Detection, palm_core: Array | None) -> float:
    """Of the palm, or of the fingers if the palm is pale and they are redder. A flash may spare either."""
    of_palm = -math.inf if palm_core is None else _redness(palm_core)
    if of_palm >= _PALE:
        return of_palm
    patches = (_colour_patch(detection.picture, finger) for finger in detection.fingers)
    return max(of_palm, statistics.median(map(_redness, patches)))


def _is_flat(fingers: tuple[Finger, ...], palm_core: Array | None) -> bool:
    if palm_core is not None and _relief(palm_core[..., 1]) >= _LEAST_RELIEF:
        return False
    return statistics.median(_relief(_core(finger)) for finger in fingers) < _LEAST_RELIEF


def is_thumb(detection: Detection) -> bool:
    """Of a picture of one finger. Too short a piece of a finger cannot be told from a thumb."""
    finger = detection.fingers[0] if detection.fingers else None
    if finger is None or finger.name != "single":
        return False
    from_tip, across = _mask_in_widths(detection.hand.segmentation, finger)
    near_tip = across[abs(from_tip - _NEAR_TIP_WIDTHS) < _SECTION_REACH_WIDTHS]
    at_joint = across[abs(from_tip - _MIDDLE_JOINT_WIDTHS) < _SECTION_REACH_WIDTHS]
    if not (len(near_tip) and len(at_joint)):
        return True
    shape = (
        min(from_tip.max(), _LONG_ENOUGH),
        np.ptp(near_tip) / max(np.ptp(at_joint), np.ptp(near_tip), _NARROWEST_SECTION_WIDTHS),
        math.log(max(_crease_prominences(finger)[0], 1)),
    )
    return bool((_USUAL_FINGER - shape) @ _FINGER_WEIGHTS > _THUMB_SHORTFALL)


def _mask_in_widths(stage: Segmentation, finger: Finger) -> tuple[Array, Array]:
    """For each pixel of the mask, how far it lies below the fingertip, and beside the axis."""
    y, x = np.nonzero(stage.mask)
    offsets = (stage.frame.to_original(np.c_[x, y]) - finger.axis.tip) / finger.width_px
    return offsets @ -finger.axis.direction, offsets @ normal(finger.axis.direction)


def _has_colour(picture: Picture) -> bool:
    return bool(np.ptp(picture.reduced(_THUMBNAIL_PX).pixels, axis=2).max() > _LEAST_COLOUR_LEVELS)


def _core(finger: Finger) -> Array:
    return finger.strip.pixels[core_rows(finger.strip, finger.width_px), _FIRST_COLUMN:_LAST_COLUMN]


def _grain_between_creases(finger: Finger) -> float:
    proximal, distal = (abs(_COLUMNS - crease.line_column) > _CREASE_COLUMNS for crease in finger.creases)
    return median(_grain(_core(finger))[:, proximal & distal])


def _grain(green: Array) -> Array:
    """How far log brightness strays from its surroundings."""
    logarithm = cv2.LUT(green, LOGARITHM)
    surround = cv2.GaussianBlur(logarithm, (0, 0), _SURROUND_SIGMA_STEPS)
    return abs(cv2.GaussianBlur(logarithm, (0, 0), _GRAIN_SIGMA_STEPS) - surround)


def _colour_patch(picture: Picture, finger: Finger) -> Array:
    axis = finger.axis
    middle = as_point(axis.at(_PATCH_MIDDLE))
    patch = Box(middle, _PATCH_LENGTH * axis.length_px, _PATCH_WIDTH * finger.width_px, axis.angle_deg)
    return picture.cut(patch.frame(*_PATCH_SAMPLES), *_PATCH_SAMPLES)


def _redness(pixels: Array) -> float:
    colours = cv2.LUT(pixels, LOGARITHM)
    return median(colours[..., 0] - colours[..., 1])


def _relief(green: Array) -> float:
    """How fast log brightness changes, a step, in the direction where it changes least.

    Flat paint has none, nor have stripes along their own direction.
    """
    smooth = cv2.GaussianBlur(cv2.LUT(green, LOGARITHM), (0, 0), _RELIEF_SIGMA_STEPS)
    gradient = [cv2.Sobel(smooth, -1, *order, ksize=1, scale=0.5) for order in ((1, 0), (0, 1))]
    slopes = np.array([it[2:-2:2, 2:-2:2].ravel() for it in gradient])
    slopes -= row_medians(slopes)[:, None]
    _, _, (_, calmest) = cv2.eigen(slopes @ slopes.T)
    return median(abs(calmest @ slopes))


def _crease_prominences(finger: Finger) -> list[float]:
    """Each peak of the Radon projection over its usual height."""
    usual = median(finger.projection[_FIRST_COLUMN:_LAST_COLUMN]) + 1e-4
    return [finger.projection.take(round(it.line_column), mode="clip") / usual for it in finger.creases]
