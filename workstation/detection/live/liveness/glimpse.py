"""A frame as it is remembered: the hand alone, upright and at one size."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from workstation.detection.geometry import Array, Frame, normal
from workstation.detection.live.liveness.pose import PALM_JOINTS, USUAL_BREADTH, palm_axes
from workstation.detection.picture import Picture

PALM_PX = 114  # from wrist to knuckles: about as fine as the matcher looks
FINGER_WIDTH_PX = 22
SIDE_PX = 320
_KNUCKLES_PIXEL = (160, 164)
_FINE_SIGMA_PX = 1.2
_COARSE_SIGMA_PX = 3  # what is broader is shading


def upright_frame(points: Array, reduction: int = 1) -> Frame:
    """Where a glimpse of this hand lies in its picture."""
    middle, across, along = palm_axes(points)
    length_px = math.hypot(*along)
    step_px = max(length_px, math.hypot(*across) / USUAL_BREADTH) / PALM_PX
    column, row = _KNUCKLES_PIXEL
    pixel = (column / reduction, row / reduction)
    return Frame.along(normal(along / length_px), step_px * reduction, middle, pixel)


@dataclass(frozen=True, eq=False)
class Glimpse:
    pixels: Array  # SIDE_PX x SIDE_PX, RGB
    points: Array  # the 21 joints, in these pixels

    @classmethod
    def of(cls, picture: Picture, points: Array) -> "Glimpse":
        frame = upright_frame(points)
        return cls(picture.cut(frame, SIDE_PX, SIDE_PX), frame.from_original(points))

    @property
    def smooth_green(self) -> Array:
        return cv2.GaussianBlur(self.pixels[..., 1].astype(np.float32), (0, 0), _FINE_SIGMA_PX)

    @cached_property
    def lines(self) -> Array:
        fine = self.smooth_green
        return np.asarray(fine - cv2.GaussianBlur(fine, (0, 0), _COARSE_SIGMA_PX))

    def laid_on(self, other: "Glimpse") -> "Glimpse":
        """Warped so that its palm lies where the other's does."""
        own = np.c_[self.points, np.ones(len(self.points))]
        warp = np.linalg.lstsq(own[PALM_JOINTS], other.points[PALM_JOINTS])[0]
        pixels = cv2.warpAffine(self.pixels, warp.T, (SIDE_PX, SIDE_PX), borderMode=cv2.BORDER_REPLICATE)
        return Glimpse(pixels, own @ warp)

    def covered_by(self, chains: list[Array], width_px: int) -> Array:
        """True within strokes of this width along chains of its joints."""
        strokes = [self.points[chain].round().astype(np.int32) for chain in chains]
        mask = np.zeros((SIDE_PX, SIDE_PX), np.uint8)
        return cv2.polylines(mask, strokes, False, (1,), width_px).astype(bool)

    def within(self, joints: Array | list[int], margin_px: int = 0) -> Array:
        """True in the convex hull of these joints."""
        hull = cv2.convexHull(self.points[joints].reshape(-1, 2).round().astype(np.int32))
        mask = cv2.fillConvexPoly(np.zeros((SIDE_PX, SIDE_PX), np.uint8), hull, (1,))
        return cv2.polylines(mask, [hull], True, (1,), 2 * margin_px + 1).astype(bool)
