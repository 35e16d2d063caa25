"""How well each part of two hands fits: the four fingers, then the palm."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from workstation.detection.geometry import Array
from workstation.matching import patches
from workstation.matching.patches import Fitting, Layout
from workstation.matching.template import Template

# Fingers bend and tilt, so they stretch more than they sway. The prices are fitted.
FINGER = Layout(
    patches=14, patch_rows=14, patch_columns=6, reach_rows=5, reach_columns=8,
    step_rows=1, step_columns=2, step_price=0.12,
)  # fmt: skip
PALM = Layout(
    patches=6, patch_rows=8, patch_columns=8, reach_rows=8, reach_columns=8,
    step_rows=2, step_columns=2, step_price=0.08,
)  # fmt: skip
PALM_PART = 4

# Fitted. Two blurred fingers show little but the creases that everyone has, so strangers' correlations lie
# higher and spread wider. These bring them back to the mean and the spread of sharp ones. Palms need none.
_SHARP_SMOOTHNESS = 0.57
_BLUR_SPREAD = 3.0
_BLUR_SHIFT = 0.35


class Patches(NamedTuple):
    fingers: Array | None  # None where no template has that part
    palm: Array | None
    smoothness: Array  # fingers x templates, worked out once for all the probes that they meet

    def of(self, templates: slice | Array) -> "Patches":
        fingers, palm = (None if it is None else it[:, :, templates] for it in (self.fingers, self.palm))
        return Patches(fingers, palm, self.smoothness[:, templates])


class Fit(NamedTuple):
    """Both are templates x parts."""

    correlation: Array  # the mean over the patches, at their best shifts
    coverage: Array  # the share of the patches that both show


def fixed(templates: Sequence[Template]) -> Patches:
    maps = np.array([it.maps for it in templates])
    palms = np.array([it.palm for it in templates])
    fingers = patches.fixed(FINGER, maps) if maps.any() else None
    palm = patches.fixed(PALM, _palm_bands(palms)) if palms.any() else None
    return Patches(fingers, palm, smoothness(fingers, len(templates)))


def shifted(template: Template) -> Patches:
    fingers = patches.shifted(FINGER, template.maps) if template.maps.any() else None
    palm = patches.shifted(PALM, _palm_bands(template.palm)) if template.palm.any() else None
    unshifted = None if fingers is None else fingers[:, :, fingers.shape[2] // 2, None]
    return Patches(fingers, palm, smoothness(unshifted, 1))


def _palm_bands(palms: Array) -> Array:
    """Each row of patches, with the rows that it may shift to."""
    band_rows = PALM.patch_rows + 2 * PALM.reach_rows
    bands = sliding_window_view(palms, band_rows, axis=-2)[..., :: PALM.patch_rows, :, :]
    return np.moveaxis(bands, -3, -4).swapaxes(-1, -2)


def fit(probe: Patches, others: Patches, count: int) -> Fit:
    found = Fit(*np.zeros((2, count, PALM_PART + 1), np.float32))
    if probe.fingers is not None and others.fingers is not None:
        fitting = Fitting(FINGER, probe.fingers, others.fingers)
        best = _end_of(fitting, range(FINGER.patches)).max(axis=(1, 2)) / FINGER.patches
        # 0 unless both are smoother along the finger than a sharp picture is.
        blur = np.maximum(np.minimum(probe.smoothness, others.smoothness) - _SHARP_SMOOTHNESS, 0)
        sharpened = (best + _BLUR_SHIFT * blur * fitting.coverage) / (1 + _BLUR_SPREAD * blur)
        found.correlation[:, :PALM_PART] = sharpened.T
        found.coverage[:, :PALM_PART] = fitting.coverage.T
    if probe.palm is not None and others.palm is not None:
        fitting = Fitting(PALM, probe.palm, others.palm)
        found.correlation[:, PALM_PART] = _best_palm_total(fitting) / PALM.patches**2
        found.coverage[:, PALM_PART] = fitting.coverage.mean(axis=0)
    return found


def smoothness(fingers: Array | None, count: int) -> Array:
    """The correlation of neighbouring columns of cells, in each finger of so many templates."""
    if fingers is None:
        return np.zeros((PALM_PART, count), np.float32)
    column = fingers.shape[-1] // FINGER.patch_columns
    first = fingers[..., :-column]
    shared = np.einsum("fptv,fptv->ft", first, fingers[..., column:])
    return shared / (np.einsum("fptv,fptv->ft", first, first) + 1e-3)


def _end_of(fitting: Fitting, order: Sequence[int]) -> Array:
    for totals in fitting.chain(order):  # noqa: B007
        pass
    return totals


def _best_palm_total(fitting: Fitting) -> Array:
    """Each band is chained from both ends to its middle, and then the middles are chained."""
    middle = PALM.patches // 2
    bands = _end_of(fitting, range(middle))
    bands += fitting.loosened(_end_of(fitting, range(PALM.patches - 1, middle - 1, -1)))
    totals, *later = bands[:, None]
    for band in later:
        totals = band + fitting.loosened(totals)
    return totals.max(axis=(0, 1, 2))


def align_fingers(probe: Array, other: Array) -> Array:
    """The other's finger maps, each patch moved to where it fits the probe's."""
    fitting = Fitting(FINGER, patches.shifted(FINGER, probe), patches.fixed(FINGER, other[None]))
    history = [totals[..., 0].copy() for totals in fitting.chain(range(FINGER.patches))]
    core = other[..., FINGER.reach_rows : -FINGER.reach_rows, FINGER.reach_columns :]
    aligned = np.zeros_like(other)
    shifts = np.indices(FINGER.shifts)
    for finger in range(len(aligned)):
        price = np.zeros(FINGER.shifts)
        for patch in reversed(range(FINGER.patches)):
            row, column = divmod(int((history[patch][finger] - price).argmax()), FINGER.shifts[1])
            sway = abs(shifts[0] - row)
            stretch = abs(shifts[1] - column)
            is_allowed = (sway <= FINGER.step_rows) & (stretch <= FINGER.step_columns)
            price = np.where(is_allowed, FINGER.step_price * (sway + stretch), np.inf)
            left = patch * FINGER.patch_columns
            target = aligned[finger, :, row:, left + column :][:, : FINGER.patch_rows, : FINGER.patch_columns]
            target[:] = core[finger, ..., left : left + FINGER.patch_columns]
    return aligned
