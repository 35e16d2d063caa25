"""Tells bare fingers from a glove, a drawing or a thumb, which would match others of their kind.

All limits are fitted, to lie just beyond the worst real fingers.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

from workstation.detection.fingers.strips import BASE_COLUMN, TIP_COLUMN, core_rows
from workstation.detection.geometry import Array, Box, as_point, normal
from workstation.detection.masks.segmentation import LOGARITHM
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


class _Surface(NamedTuple):
    redness: float
    relief: float  # how fast log brightness changes, a step, in the direction where it changes least
    grain: float  # how far log brightness strays from its surroundings, between the creases
    crease_prominence: float  # of the fainter crease


def is_bare(detection: Detection, palm_core: Array | None) -> bool:
    if palm_core is not None and not detection.fingers:
        return _is_bare_palm(palm_core, detection.picture)
    surfaces = [_surface(detection.picture, finger) for finger in detection.fingers]
    skin = _Surface(*np.median(surfaces, axis=0))
    if palm_core is not None:  # a flash may burn out the fingers and spare the palm
        palm = _palm_surface(palm_core)
        skin = skin._replace(redness=max(skin.redness, palm.redness), relief=max(skin.relief, palm.relief))
    if skin.relief < _LEAST_RELIEF or skin.redness < _BLUE:  # a drawing, or dyed
        return False
    is_colourless = skin.redness < _COLOURLESS and _has_colour(detection.picture)
    lacks_fingers = 1 < len(detection.hand.places) < len(HAND_FINGERS) and not detection.has_tip_outside
    is_unsure = 0 < detection.hand.confidence < _SURE_SHAPE
    if skin.crease_prominence > _FAINT_CREASE:
        return not (is_colourless and lacks_fingers and is_unsure)  # an empty glove has folds
    # Some people's creases are faint, so it takes a second sign.
    is_knitted = skin.grain > _COARSE_GRAIN
    is_creaseless = skin.crease_prominence < _NO_CREASE
    is_limp = lacks_fingers or is_unsure
    return not (is_knitted or (is_creaseless and is_colourless) or (skin.redness < _PALE and is_limp))


def _is_bare_palm(core: Array, picture: Picture) -> bool:
    """With no creases to go by, it must have the colour of skin, and neither be flat nor coarse."""
    skin = _palm_surface(core)
    is_reddish = skin.redness > _COLOURLESS or not _has_colour(picture)
    return is_reddish and skin.relief > _LEAST_RELIEF and skin.grain < _COARSE_GRAIN


def _palm_surface(core: Array) -> _Surface:
    red, green, _ = cv2.split(cv2.LUT(core, LOGARITHM))
    grain = float(np.median(abs(_detail(green))))
    return _Surface(float(np.median(red - green)), _relief(green), grain, crease_prominence=0)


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


def _surface(picture: Picture, finger: Finger) -> _Surface:
    core = cv2.LUT(finger.strip.pixels[core_rows(finger.strip, finger.width_px), _COLUMNS], LOGARITHM)
    detail = _detail(core)
    between = np.all(
        [abs(_COLUMNS - crease.line_column) > _CREASE_COLUMNS for crease in finger.creases], axis=0
    )
    grain = float(np.median(abs(detail[:, between])))
    return _Surface(_redness(picture, finger), _relief(core), grain, min(_crease_prominences(finger)))


def _detail(core: Array) -> Array:
    surround = cv2.GaussianBlur(core, (0, 0), _SURROUND_SIGMA_STEPS)
    return cv2.GaussianBlur(core, (0, 0), _GRAIN_SIGMA_STEPS) - surround


def _redness(picture: Picture, finger: Finger) -> float:
    axis = finger.axis
    middle = as_point(axis.at(_PATCH_MIDDLE))
    patch = Box(middle, _PATCH_LENGTH * axis.length_px, _PATCH_WIDTH * finger.width_px, axis.angle_deg)
    colours = LOGARITHM[picture.cut(patch.frame(*_PATCH_SAMPLES), *_PATCH_SAMPLES)]
    return float(np.median(colours[..., 0] - colours[..., 1]))


def _relief(core: Array) -> float:
    """Flat paint has none, nor have stripes along their own direction."""
    smooth = cv2.GaussianBlur(core, (0, 0), _RELIEF_SIGMA_STEPS)
    slopes = np.array(np.gradient(smooth))[:, 2:-2:2, 2:-2:2].reshape(2, -1)
    slopes -= np.median(slopes, axis=1, keepdims=True)
    calmest = np.linalg.eigh(slopes @ slopes.T).eigenvectors[:, 0]
    return float(np.median(abs(calmest @ slopes)))


def _crease_prominences(finger: Finger) -> list[float]:
    """Each peak of the Radon projection over its usual height."""
    usual = np.median(finger.projection[_COLUMNS]) + 1e-4
    return [finger.projection.take(round(it.line_column), mode="clip") / usual for it in finger.creases]
