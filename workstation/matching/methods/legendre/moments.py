"""The Radon projections of a rectangle, and their Legendre moments: equations 4, 5 and 7."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.polynomial.legendre import legvander

from workstation.detection.geometry import Array


class Projection(NamedTuple):
    angle_deg: int
    t: Array  # −1 and 1 are the ends of the rectangle's shadow
    values: Array  # R(t), whose integral is the rectangle's mean
    step: float  # of t


def project(rectangle: Array, angles_deg: Sequence[int]) -> list[Projection]:
    from skimage.transform import radon

    sums = radon(rectangle, angles_deg, circle=False, preserve_range=True)
    rows, columns = rectangle.shape
    # scikit-image turns about a pixel, which on an even side lies half a pixel past the middle.
    pivot_x, pivot_y = (side // 2 - (side - 1) / 2 for side in (columns, rows))
    projections = []
    for angle_deg, along_lines in zip(angles_deg, sums.T, strict=True):
        cos, sin = np.cos(np.radians(angle_deg)), np.sin(np.radians(angle_deg))
        offsets_px = np.arange(len(sums)) - len(sums) // 2 + pivot_x * cos - pivot_y * sin
        reach_px = (abs(cos) * columns + abs(sin) * rows) / 2
        inside = abs(offsets_px) <= reach_px
        values = along_lines[inside] * reach_px / rectangle.size
        projections.append(Projection(angle_deg, offsets_px[inside] / reach_px, values, 1 / reach_px))
    return projections


def legendre_moments(projections: Sequence[Projection], orders: int) -> Array:
    """Orders x angles, from order 0, on polynomials of unit norm."""
    norms = np.sqrt(np.arange(orders) + 0.5)
    columns = [it.values @ legvander(it.t, orders - 1) * norms * it.step for it in projections]
    return np.array(columns, np.float32).T
