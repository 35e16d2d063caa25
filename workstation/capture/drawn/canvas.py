"""Where the hand lies in the picture, and the layers that its shapes leave there."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from workstation.capture.drawn.lines import Ink
from workstation.detection.geometry import Array


def as_pairs(points: Array) -> Array:
    """Complex points as OpenCV takes them."""
    return np.c_[points.real, points.imag].astype(np.float32)


@dataclass(frozen=True)
class Canvas:
    columns: int
    rows: int
    origin_px: complex
    step_px: complex  # of one millimetre along the hand's x, so both scale and turn
    mirrored: bool

    @property
    def px_per_mm(self) -> float:
        return abs(self.step_px)

    def reduced(self, factor: int) -> "Canvas":
        """The same view with larger pixels, for layers that change slowly."""
        return replace(
            self,
            columns=self.columns // factor,
            rows=self.rows // factor,
            origin_px=(self.origin_px + 0.5 + 0.5j) / factor - 0.5 - 0.5j,
            step_px=self.step_px / factor,
        )

    def to_pixels(self, points: Array) -> Array:
        return self.origin_px + self.step_px * (-points.conj() if self.mirrored else points)

    def hand_points(self) -> Array:
        """The point of the hand under each pixel."""
        pixels = np.arange(self.columns) + 1j * np.arange(self.rows)[:, None]
        points = ((pixels - self.origin_px) / self.step_px).astype(np.complex64)
        return -points.conj() if self.mirrored else points

    def spread(self, layer: Array) -> Array:
        """A layer of any size, stretched over this canvas."""
        return cv2.resize(layer, (self.columns, self.rows), interpolation=cv2.INTER_LINEAR)

    def blur(self, layer: Array, sigma_mm: float) -> Array:
        return cv2.GaussianBlur(layer, (0, 0), sigma_mm * self.px_per_mm)

    def fill(self, outline: Array) -> Array:
        """1 inside the outline and 0 outside."""
        sixteenths = self.to_pixels(outline) * 16
        corners = np.c_[sixteenths.real, sixteenths.imag].round().astype(np.int32)
        mask = np.zeros((self.rows, self.columns), np.uint8)
        cv2.fillPoly(mask, [corners], (255,), cv2.LINE_AA, shift=4)
        return mask * np.float32(1 / 255)

    def stamp(self, ink: Ink) -> Array:
        """Ink per square millimetre. Each dot is shared among four pixels, which keeps lines smooth."""
        pixels = self.to_pixels(ink.points)
        x = pixels.real
        y = pixels.imag
        seen = (x >= 0) & (x < self.columns - 1) & (y >= 0) & (y < self.rows - 1)
        right, column = np.modf(x[seen])
        down, row = np.modf(y[seen])
        first = (row * self.columns + column).astype(np.intp)
        amounts = ink.amounts[seen] * self.px_per_mm**2
        layer = np.zeros(self.rows * self.columns, np.float32)
        for row_offset, row_share in ((0, 1 - down), (self.columns, down)):
            for offset, share in ((0, 1 - right), (1, right)):
                portions = (amounts * row_share * share).astype(np.float32)
                np.add.at(layer, first + row_offset + offset, portions)
        return layer.reshape(self.rows, self.columns)
