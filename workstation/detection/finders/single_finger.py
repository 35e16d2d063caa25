"""Recognizes a picture of one finger, as Luo and Lin scanned them."""

from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from workstation.detection import anatomy
from workstation.detection.fingers.axis import principal_axis
from workstation.detection.geometry import Array, Axis, as_point, normal
from workstation.detection.names import FinderName
from workstation.detection.records import Evidence, FingerPlace, Hand, Segmentation

AxisOf = Callable[[Array], tuple[Array, Array]]  # from a binary region to its centroid and direction

# Chosen: counts of cross-sections.
_SECTIONS = 24
_END_SECTIONS = 8
_OUTER_SECTIONS = slice(_SECTIONS // 3, -2)  # clear of the base and of the tip's rounding

# Chosen, in widths of the finger.
_SHORTEST_WIDTHS = 2.3
_LONGEST_WIDTHS = 8
_BLUNTNESS_TESTED_WIDTHS = 0.45  # from the tip

# Chosen.
_LEAST_PICTURE_SHARE = 0.25  # the finger's length over the picture's longer side
_BORDER_PX = 2  # of the mask
_LENGTH_SPREAD = 0.12  # as a share: width is all there is to tell the length by


class _Sign(NamedTuple):
    """A measure that speaks for a finger: not at all at `none`, and fully `span` further on."""

    none: float
    span: float

    def merit(self, value: float) -> float:
        return (value - self.none) / self.span


# Chosen.
_SOLIDITY = _Sign(0.7, 0.25)  # its area over that of its convex hull
_BULGE = _Sign(1.6, -0.45)  # its greatest width, in widths
_ELONGATION = _Sign(_SHORTEST_WIDTHS, 1)
_ALONE = _Sign(0.3, 0.5)  # its share of all that lies above the threshold
_BLUNTNESS = _Sign(0.64, 0.14)  # its width near the tip, in widths


def _sections(outline: Array, centroid: Array, direction: Array) -> tuple[Array, Array, Array]:
    """At even steps along the axis: the position, and the outline's least and greatest offset from it."""
    along = (outline - centroid) @ direction
    across = (outline - centroid) @ normal(direction)
    bounds = np.linspace(along.min(), along.max(), _SECTIONS + 1)
    section = np.digitize(along, bounds[1:-1])
    low = np.full(_SECTIONS, across.max())
    high = np.full(_SECTIONS, across.min())
    np.minimum.at(low, section, across)
    np.maximum.at(high, section, across)
    return bounds, low, high


def find(finder: FinderName, stage: Segmentation, axis_of: AxisOf = principal_axis) -> Hand:
    """The mask as one finger: long, convex, of even width, large, and alone in the picture."""
    outlines, _ = cv2.findContours(stage.mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    if not outlines:
        return Hand(finder, stage)
    outline = max(outlines, key=len)
    points = outline[:, 0].astype(float)
    centroid, direction = axis_of(stage.mask)
    bounds, low, high = _sections(points, centroid, direction)
    widths = high - low
    length = bounds[-1] - bounds[0]
    width = float(np.median(widths))
    is_slender = _SHORTEST_WIDTHS * width < length < _LONGEST_WIDTHS * width
    if not is_slender or length < _LEAST_PICTURE_SHARE * max(stage.mask.shape):
        return Hand(finder, stage)

    # The tip is the end that does not leave the picture, or else the narrower one.
    last_pixel = np.array(stage.mask.shape[::-1]) - 1
    on_border = ((points < _BORDER_PX) | (points > last_pixel - _BORDER_PX)).any(axis=1)
    leaving = np.sign((points[on_border] - centroid) @ direction).sum()
    widening = widths[-_END_SECTIONS:].sum() - widths[:_END_SECTIONS].sum()
    if (leaving or widening) > 0:
        direction = -direction
        bounds, low, high = _sections(points, centroid, direction)
        widths = high - low
    width = float(np.median(widths[_OUTER_SECTIONS]))
    tip_offset = np.median((low + high)[-_END_SECTIONS:]) / 2
    tip = centroid + bounds[-1] * direction + tip_offset * normal(direction)
    base, tip = stage.frame.to_original([tip - width / anatomy.WIDTH["single"] * direction, tip])
    place = FingerPlace("single", Axis(as_point(base), as_point(tip)), width * stage.frame.step_px)

    solidity = cv2.contourArea(outline) / cv2.contourArea(cv2.convexHull(outline))
    # A closed hand is long and convex too, but it comes to a point.
    middles = (bounds[1:] + bounds[:-1]) / 2
    bluntness = np.interp(bounds[-1] - _BLUNTNESS_TESTED_WIDTHS * width, middles, widths) / width
    bulge = widths[_OUTER_SECTIONS].max() / width
    alone = cv2.countNonZero(stage.mask) / (int((stage.values > stage.threshold).sum()) + 1)
    signs = (
        _SOLIDITY.merit(solidity),
        _BULGE.merit(bulge),
        _ELONGATION.merit(length / width),
        _ALONE.merit(alone),
        _BLUNTNESS.merit(bluntness),
    )
    confidence = min(2 * min(signs) - 1, 1.0)
    if confidence <= 0:
        return Hand(finder, stage)
    return Hand(finder, stage, Evidence(tips=tip[None]), (place,), None, confidence, _LENGTH_SPREAD)
