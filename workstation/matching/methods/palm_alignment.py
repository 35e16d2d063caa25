"""Lays one palm's map on another's, patch by patch, to show where they agree."""

import numpy as np

from workstation.detection.geometry import Array
from workstation.matching import parts
from workstation.matching.parts import PALM
from workstation.matching.patches import Fitting
from workstation.matching.template import Template


def align_palm(probe: Template, other: Template) -> Array:
    """The other's palm map, each patch moved to where its band fits the probe. Zero if either has none."""
    if probe.is_other_side(other):
        other = other.mirrored()
    aligned = np.zeros_like(other.palm)
    shifted = parts.shifted(probe).palm
    fixed = parts.fixed([other]).palm
    if shifted is None or fixed is None:
        return aligned
    size = np.array([PALM.patch_rows, PALM.patch_columns])
    for patch, totals in enumerate(_totals_through(Fitting(PALM, shifted, fixed))):
        for band, of_band in enumerate(totals):
            corner = size * (band, patch)
            shift = np.unravel_index(of_band.argmax(), PALM.shifts)
            source = _patch(other.palm, np.add(corner, (PALM.reach_rows, PALM.reach_columns)))
            _patch(aligned, corner + shift)[:] = source
    return aligned


def _totals_through(fitting: Fitting) -> list[Array]:
    """For each patch and each of its shifts, the best total of the whole band."""
    order = range(PALM.patches)
    up_to = [totals.copy() for totals in fitting.chain(order)]
    from_the_end = [fitting.loosened(totals.copy()) for totals in fitting.chain(order[:0:-1])]
    for totals, beyond in zip(up_to, reversed(from_the_end), strict=False):
        totals += beyond
    return up_to


def _patch(palm: Array, corner: Array) -> Array:
    top, left = corner
    return palm[:, top : top + PALM.patch_rows, left : left + PALM.patch_columns]
