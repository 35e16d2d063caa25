"""Points, axes, boxes and the frames that map a cut-out image back to the original."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Point = tuple[float, float]


def as_point(coordinates: Array) -> Point:
    return float(coordinates[0]), float(coordinates[1])


def normal(direction: Array) -> Array:
    """The direction turned by a quarter, from +x towards +y."""
    return np.array([-direction[1], direction[0]])


@dataclass(frozen=True)
class Axis:
    """A finger's centre line, from where it leaves the palm to its tip."""

    base: Point
    tip: Point

    @property
    def length_px(self) -> float:
        return math.dist(self.base, self.tip)

    @property
    def angle_deg(self) -> float:
        return math.degrees(math.atan2(self.tip[1] - self.base[1], self.tip[0] - self.base[0]))

    @property
    def direction(self) -> Array:
        angle = math.radians(self.angle_deg)
        return np.array([math.cos(angle), math.sin(angle)])

    def at(self, fraction: float) -> Array:
        """The point at this share of the way from base to tip."""
        return np.array([a + (b - a) * fraction for a, b in zip(self.base, self.tip, strict=True)])

    def fraction_of(self, point: ArrayLike) -> float:
        """How far along the axis a point lies: 0 at the base, 1 at the tip."""
        return float(np.subtract(point, self.base) @ self.direction / self.length_px)


@dataclass(frozen=True)
class Frame:
    """Where the pixels of a cut-out image lie in the original."""

    origin: Point  # of the cut-out's pixel (0, 0)
    column_step: Point
    row_step: Point

    @classmethod
    def along(cls, direction: Array, step_px: float, point: ArrayLike, pixel: Point) -> "Frame":
        """The frame whose columns advance in `direction` and whose `pixel` lies on `point`."""
        x, y = as_point(direction * step_px)
        return cls.through(as_point(np.asarray(point)), pixel, (x, y), (-y, x))

    @classmethod
    def through(cls, point: Point, pixel: Point, column_step: Point, row_step: Point) -> "Frame":
        """The frame with these steps whose `pixel` lies on `point`."""
        column, row = pixel
        x = point[0] - column * column_step[0] - row * row_step[0]
        y = point[1] - column * column_step[1] - row * row_step[1]
        return cls((float(x), float(y)), column_step, row_step)

    @classmethod
    def scaled(cls, scale: float) -> "Frame":
        """The frame of the whole original, reduced by `scale`."""
        return cls(((scale - 1) / 2, (scale - 1) / 2), (scale, 0.0), (0.0, scale))

    @property
    def step_px(self) -> float:
        return math.hypot(*self.column_step)

    def to_original(self, pixels: ArrayLike) -> Array:
        return np.asarray(pixels) @ np.array([self.column_step, self.row_step]) + self.origin

    def from_original(self, points: ArrayLike) -> Array:
        (a, b) = self.column_step
        (c, d) = self.row_step
        return np.subtract(points, self.origin) @ np.array([[d, -b], [-c, a]]) / (a * d - b * c)


@dataclass(frozen=True)
class Box:
    """A turned rectangle, or for the palm a slanted one. Its length runs along `angle_deg`."""

    centre: Point
    length_px: float
    width_px: float
    angle_deg: float
    slant: float = 0.0  # how far its sides advance along its length, for each pixel across

    def frame(self, columns: int, rows: int) -> Frame:
        """The frame that spreads `columns` by `rows` pixels over the box."""
        angle = math.radians(self.angle_deg)
        direction = np.array([math.cos(angle), math.sin(angle)])
        column = direction * self.length_px / columns
        row = (normal(direction) + self.slant * direction) * self.width_px / rows
        middle = ((columns - 1) / 2, (rows - 1) / 2)
        return Frame.through(self.centre, middle, as_point(column), as_point(row))

    @property
    def corners(self) -> Array:
        """4 x 2, in order around the box. The first side runs along its length."""
        return self.frame(1, 1).to_original([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])

    def contains(self, points: ArrayLike) -> Array:
        return np.asarray(abs(self.frame(1, 1).from_original(points)).max(axis=-1) <= 0.5)
