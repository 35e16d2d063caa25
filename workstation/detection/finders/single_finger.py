"""Recognizes a picture of one finger, as Luo and Lin scanned them."""

import cv2
import numpy as np

from workstation.detection import anatomy
from workstation.detection.fingers.axis import principal_axis
from workstation.detection.geometry import Array, Axis, as_point, normal
from workstation.detection.names import FinderName
from workstation.detection.records import Evidence, FingerPlace, Hand, Segmentation

_SECTIONS = 24
_LENGTH_SPREAD = 0.12  # width is all there is to tell the length by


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


def find(finder: FinderName, stage: Segmentation) -> Hand:
    """The mask as one finger: long, convex, of even width, large, and alone in the picture."""
    outlines, _ = cv2.findContours(stage.mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    if not outlines:
        return Hand(finder, stage)
    outline = max(outlines, key=len)
    points = outline[:, 0].astype(float)
    centroid, direction = principal_axis(stage.mask)
    bounds, low, high = _sections(points, centroid, direction)
    widths = high - low
    length = bounds[-1] - bounds[0]
    width = float(np.median(widths))
    if not 2.3 * width < length < 8 * width or length < 0.25 * max(stage.mask.shape):
        return Hand(finder, stage)

    # The tip is the end that does not leave the picture, or else the narrower one.
    on_border = ((points < 2) | (points > np.array(stage.mask.shape[::-1]) - 3)).any(axis=1)
    leaving = np.sign((points[on_border] - centroid) @ direction).sum()
    if (leaving or widths[-8:].sum() - widths[:8].sum()) > 0:
        direction = -direction
        bounds, low, high = _sections(points, centroid, direction)
        widths = high - low
    outer = slice(_SECTIONS // 3, -2)
    width = float(np.median(widths[outer]))
    tip = centroid + bounds[-1] * direction + np.median((low + high)[-8:]) / 2 * normal(direction)
    base, tip = stage.frame.to_original([tip - width / anatomy.WIDTH["single"] * direction, tip])
    place = FingerPlace("single", Axis(as_point(base), as_point(tip)), width * stage.frame.step_px)

    solidity = cv2.contourArea(outline) / cv2.contourArea(cv2.convexHull(outline))
    # A closed hand is long and convex too, but it comes to a point.
    bluntness = np.interp(bounds[-1] - 0.45 * width, (bounds[1:] + bounds[:-1]) / 2, widths) / width
    bulge = widths[outer].max() / width
    alone = cv2.countNonZero(stage.mask) / (int((stage.values > stage.threshold).sum()) + 1)
    signs = (
        (solidity - 0.7) / 0.25,
        (1.6 - bulge) / 0.45,
        length / width - 2.3,
        (alone - 0.3) / 0.5,
        (bluntness - 0.64) / 0.14,
    )
    confidence = min(2 * min(signs) - 1, 1.0)
    if confidence <= 0:
        return Hand(finder, stage)
    return Hand(finder, stage, Evidence(tips=tip[None]), (place,), None, confidence, _LENGTH_SPREAD)
