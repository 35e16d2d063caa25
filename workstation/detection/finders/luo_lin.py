"""The `threshold` finder of Luo and Lin (2007): a level from the grey histogram, and axes by moments.

They scan one finger. In a whole hand each finger is cut off the palm, and takes the same steps.
"""

from dataclasses import replace

import cv2
import numpy as np

from workstation.detection.finders import published
from workstation.detection.fingers.axis import principal_axis
from workstation.detection.geometry import Array, Point, normal
from workstation.detection.masks import finger_naming, segmentation
from workstation.detection.masks.segmentation import Scene
from workstation.detection.masks.silhouette import Digit, find_palm
from workstation.detection.records import Evidence, Hand, Segmentation

CHANNELS = ("grey", "inverted grey")  # the hand may be lighter or darker than its ground
_LEAST_ELONGATION = 1.5  # chosen, in widths: the moments of a stubbier region tell no direction
_REGION_REACH_WIDTHS = 0.7  # chosen: to each side of a digit's axis


def find(scene: Scene, palm: Point | None = None) -> Hand:
    """The paper does not say how the histogram gives the level: Otsu's, then one on either side."""

    def border_count(name: str) -> int:
        values = _values(scene, name)
        return published.border_count(values > segmentation.otsu_level(values))

    return published.best(
        find_at_level(scene, name, level(_values(scene, name)), palm)
        for name in sorted(CHANNELS, key=border_count)
        for level in (segmentation.otsu_level, segmentation.lenient_level, _strict_level)
    )


def find_at_level(scene: Scene, name: str, level: int, palm: Point | None = None) -> Hand:
    return _read(segmentation.segment(scene, name, level, palm, _values(scene, name)))


def _strict_level(values: Array) -> int:
    """Nearer the hand than Otsu's level, for shadows between the fingers."""
    return max(255 - segmentation.lenient_level(255 - values), 0)


def _values(scene: Scene, name: str) -> Array:
    return scene.channel("grey") if name == "grey" else 255 - scene.channel("grey")


def _read(stage: Segmentation) -> Hand:
    outline = next(segmentation.regions(stage.mask), None)
    if outline is None:
        return Hand("threshold", stage)
    palm = find_palm(stage.mask)
    reading = finger_naming.read_outline(outline, palm)
    if reading is not None:
        fingers = {name: _by_moments(stage.mask, digit) for name, digit in reading.fingers.items()}
        reading = replace(reading, fingers=fingers)
    hand = published.to_hand("threshold", stage, palm, reading)
    return replace(hand, evidence=Evidence(tips=np.reshape([it.axis.tip for it in hand.places], (-1, 2))))


def _by_moments(mask: Array, digit: Digit) -> Digit:
    """The digit on the principal axis of its own region, with the origin at its tip."""
    if digit.free_length < _LEAST_ELONGATION * digit.width:
        return digit
    centroid, direction = principal_axis(_region(mask, digit))
    direction = direction if direction @ digit.direction > 0 else -direction
    return replace(digit, tip=centroid + (digit.tip - centroid) @ direction * direction, direction=direction)


def _region(mask: Array, digit: Digit) -> Array:
    """The part of the mask that is this digit alone, down to where it joins a neighbour."""
    across = _REGION_REACH_WIDTHS * digit.width * normal(digit.direction)
    along = digit.free_length * digit.direction
    corners = digit.tip + np.array([across, -across, -across - along, across - along])
    window = cv2.fillConvexPoly(np.zeros_like(mask), corners.round().astype(np.int32), 1)
    pieces, _ = cv2.findContours(mask & window, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return segmentation.filled(max(pieces, key=cv2.contourArea), mask) if pieces else window
