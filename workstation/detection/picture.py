"""A decoded image that knows its scale, and the ways to cut pieces from it."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from workstation.detection.geometry import Array, Frame


@dataclass(frozen=True, eq=False)
class Picture:
    pixels: Array  # height x width x 3, RGB, uint8, upright
    scale: float = 1.0  # pixels of the original to one of these

    @property
    def frame(self) -> Frame:
        return Frame.scaled(self.scale)

    @property
    def size_px(self) -> tuple[float, float]:
        """Width and height of the original."""
        return self.pixels.shape[1] * self.scale, self.pixels.shape[0] * self.scale

    def contains(self, point: Array) -> bool:
        width, height = self.size_px
        return bool(0 <= point[0] < width and 0 <= point[1] < height)

    @cached_property
    def halved(self) -> "Picture":
        rows, columns = (max(1, side // 2) for side in self.pixels.shape[:2])
        even = self.pixels[: 2 * rows, : 2 * columns]
        return Picture(cv2.resize(even, (columns, rows), interpolation=cv2.INTER_AREA), self.scale * 2)

    def _level(self, step_px: float) -> "Picture":
        """The smallest halving that can be sampled at this step without aliasing or blur."""
        small_enough = step_px < 2 * self.scale or min(self.pixels.shape[:2]) < 4
        return self if small_enough else self.halved._level(step_px)

    def reduced(self, longest_px: int) -> "Picture":
        """The whole picture with this many pixels on its longer side."""
        scale = max(self.size_px) / longest_px
        level = self._level(scale)
        if min(level.pixels.shape[:2]) * level.scale < scale:
            return Picture(cv2.resize(level.pixels, (1, 1)), scale)
        return Picture(cv2.resize(level.pixels, None, fx=level.scale / scale, fy=level.scale / scale), scale)

    def cut(self, frame: Frame, columns: int, rows: int, *, border: int = cv2.BORDER_REPLICATE) -> Array:
        """The pixels under a frame: rows x columns x 3."""
        level = self._level(frame.step_px)
        steps = np.array([frame.column_step, frame.row_step]) / level.scale
        place = np.vstack([steps, level.frame.from_original(frame.origin)]).T
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(level.pixels, place, (columns, rows), flags=flags, borderMode=border)
