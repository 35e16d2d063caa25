"""The `threshold` finder of Luo and Lin (2007): a level from the grey histogram, and axes by moments.

They scan one finger. In a whole hand each finger is cut off the palm, and takes the same steps.
scikit-image is imported where it is called, so that the other finders never load it.
"""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from workstation.detection.finders import published
from workstation.detection.geometry import Array, Point, normal
from workstation.detection.masks import finger_naming, segmentation
from workstation.detection.masks.segmentation import Scene
from workstation.detection.masks.silhouette import Digit, find_palm
from workstation.detection.papers.luo_lin_constants import ThresholdConstants
from workstation.detection.records import Evidence, Hand, Segmentation

_CHANNEL_BY_GROUND = {"dark": "grey", "light": "inverted grey"}
CHANNELS = tuple(_CHANNEL_BY_GROUND.values())
_WHITE = 255


def find(scene: Scene, constants: ThresholdConstants, palm: Point | None = None) -> Hand:
    """The first level that shows a finger or a hand, on the likelier ground first."""
    names = CHANNELS if constants.ground == "either" else [_CHANNEL_BY_GROUND[constants.ground]]
    levels = {name: _level(_values(scene, name), constants.rule) for name in names}
    likelier_first = sorted(names, key=lambda it: published.border_count(_values(scene, it) > levels[it]))
    return published.best(
        find_at_level(scene, constants, name, level, palm)
        for name in likelier_first
        for level in _with_retries(_values(scene, name), levels[name], constants)
    )


def find_at_level(
    scene: Scene, constants: ThresholdConstants, name: str, level: int, palm: Point | None = None
) -> Hand:
    stage = segmentation.segment(scene, name, level, palm, _values(scene, name))
    outline = next(segmentation.regions(stage.mask), None)
    if outline is None:
        return Hand("threshold", stage)
    circle = find_palm(stage.mask)
    reading = finger_naming.read_outline(outline, circle)
    if reading is not None:
        fingers = {key: _by_moments(stage.mask, digit, constants) for key, digit in reading.fingers.items()}
        reading = replace(reading, fingers=fingers)
    hand = published.to_hand("threshold", stage, circle, reading, axis_by_moments)
    return replace(hand, evidence=Evidence(tips=np.reshape([it.axis.tip for it in hand.places], (-1, 2))))


def axis_by_moments(region: Array) -> tuple[Array, Array]:
    """A binary region's centroid and direction, as x and y: equations 1 to 3."""
    from skimage.measure import centroid, moments_central

    by_x_and_y = region.T.astype(float)
    centre = centroid(by_x_and_y)
    mu = moments_central(by_x_and_y, centre, order=2)
    angle = 0.5 * np.arctan2(2 * mu[1, 1], mu[2, 0] - mu[0, 2])
    return centre, np.array([np.cos(angle), np.sin(angle)])


def measured_regions(stage: Segmentation, constants: ThresholdConstants) -> list[Array]:
    """The parts of the mask whose moments gave an axis: each finger of a hand, or else the whole."""
    outline = next(segmentation.regions(stage.mask), None)
    if outline is None:
        return []
    reading = finger_naming.read_outline(outline, find_palm(stage.mask))
    if reading is None or reading.score < finger_naming.LEAST_SCORE:
        return [stage.mask]
    regions = (_region(stage.mask, digit, constants) for digit in reading.fingers.values())
    return [it for it in regions if it is not None]


def _values(scene: Scene, name: str) -> Array:
    return scene.channel("grey") if name == "grey" else _WHITE - scene.channel("grey")


def _level(values: Array, rule: str) -> int:
    """White, above which nothing lies, where the histogram gives no level."""
    from skimage import filters

    if values.min() == values.max():
        return _WHITE
    try:
        return int(getattr(filters, f"threshold_{rule}")(values))
    except RuntimeError:  # `minimum` found no valley between two peaks
        return _WHITE


def _with_retries(values: Array, level: int, constants: ThresholdConstants) -> Iterator[int]:
    """Then one nearer the ground, for dim fingers, and one nearer the hand, for shadows between them."""
    yield level
    for side, outward in ((values <= level, -1), (values > level, 1)):
        if constants.retry_share and side.any():
            moved = level + constants.retry_share * (values[side].mean() - level)
            yield int(np.clip(round(moved) - outward * constants.retry_margin, 0, _WHITE))


def _by_moments(mask: Array, digit: Digit, constants: ThresholdConstants) -> Digit:
    """The digit on the principal axis of its own region, with the origin at its tip."""
    region = _region(mask, digit, constants)
    if region is None:
        return digit
    centroid, direction = axis_by_moments(region)
    direction = direction if direction @ digit.direction > 0 else -direction
    return replace(digit, tip=centroid + (digit.tip - centroid) @ direction * direction, direction=direction)


def _region(mask: Array, digit: Digit, constants: ThresholdConstants) -> Array | None:
    """This digit alone, down to where it joins a neighbour. None if it is too stubby to tell a direction."""
    if digit.free_length < constants.least_elongation * digit.width:
        return None
    across = constants.region_reach * digit.width * normal(digit.direction)
    along = digit.free_length * digit.direction
    corners = digit.tip + np.array([across, -across, -across - along, across - along])
    window = cv2.fillConvexPoly(np.zeros_like(mask), corners.round().astype(np.int32), 1)
    outlines, _ = cv2.findContours(mask & window, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return segmentation.filled(max(outlines, key=cv2.contourArea), mask) if outlines else None
