"""The paper's ROI: a rectangle over both crease groups, measured from the origin at the fingertip."""

import math

import numpy as np

from workstation.detection import anatomy
from workstation.detection.geometry import Array, Box, as_point
from workstation.detection.picture import Picture
from workstation.detection.records import Finger
from workstation.matching.methods.legendre.constants import LegendreConstants

_WHITE = 255
_LEAST_LIGHT = 1  # in grey levels: black stays black
_LEAST_CONTRAST = 1e-3  # a blank rectangle stays blank


def place_rectangle(finger: Finger, constants: LegendreConstants) -> Box:
    length_px = _steady_length_px(finger, constants.crease_share)
    middle_px = length_px * (constants.near + constants.far) / 2
    return Box(
        centre=as_point(finger.axis.tip - middle_px * finger.axis.direction),
        length_px=length_px * (constants.far - constants.near),
        width_px=constants.width * finger.width_px,
        angle_deg=finger.axis.angle_deg,
    )


def _steady_length_px(finger: Finger, crease_share: float) -> float:
    """A lone finger's axis takes its length from the width, which changes with pressure and roll.

    The creases' distances from the tip are a second witness, whose errors are other ones.
    """
    from_tip_px = sum(math.dist(crease.point, finger.axis.tip) for crease in finger.creases)
    usual_shares = sum(1 - share for share in anatomy.CREASES[finger.name])
    return (from_tip_px / usual_shares) ** crease_share * finger.axis.length_px ** (1 - crease_share)


def levelled(picture: Picture, box: Box) -> Array:
    """The box in grey levels, as fine as the picture, with the fingertip to the right."""
    from skimage.color import rgb2gray

    columns, rows = (max(round(side / picture.scale), 2) for side in (box.length_px, box.width_px))
    pixels = picture.cut(box.frame(columns, rows), columns, rows)
    return rgb2gray(pixels.astype(np.float32) / _WHITE) * _WHITE


def cut_rectangle(picture: Picture, box: Box, constants: LegendreConstants) -> Array:
    from skimage.transform import resize

    return resize(levelled(picture, box), (constants.rows, constants.columns), mode="edge")


def normalise_light(rectangle: Array, constants: LegendreConstants) -> Array:
    """The paper's scanner lit every finger alike, and it needs no such step: that is `raw`."""
    from skimage.filters import gaussian

    if constants.light == "raw":
        return rectangle
    if constants.light == "even":
        light = gaussian(rectangle, constants.light_blur * constants.columns, mode="reflect")
        rectangle = rectangle / np.maximum(light, _LEAST_LIGHT)
    return (rectangle - rectangle.mean()) / (rectangle.std() + _LEAST_CONTRAST)
