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
    """None where no template has that part."""

    fingers: Array | None
    palm: Array | None

    def of(self, templates: slice | Array) -> "Patches":
        return Patches(*(None if part is None else part[:, :, templates] for part in self))


class Fit(NamedTuple):
    """Both are templates x parts."""

    correlation: Array  # the mean over the patches, at their best shifts
    coverage: Array  # the share of the patches that both show


def fixed(templates: Sequence[Template]) -> Patches:
    fingers = np.array([it.maps for it in templates])
    palms = np.array([it.palm for it in templates])
    return Patches(
        patches.fixed(FINGER, fingers) if fingers.any() else None,
        patches.fixed(PALM, _palm_bands(palms)) if palms.any() else None,
    )


def shifted(template: Template) -> Patches:
    return Patches(
        patches.shifted(FINGER, template.maps) if template.maps.any() else None,
        patches.shifted(PALM, _palm_bands(template.palm)) if template.palm.any() else None,
    )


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
        blur = _shared_blur(probe.fingers, others.fingers)
        sharpened = (best + _BLUR_SHIFT * blur * fitting.coverage) / (1 + _BLUR_SPREAD * blur)
        found.correlation[:, :PALM_PART] = sharpened.T
        found.coverage[:, :PALM_PART] = fitting.coverage.T
    if probe.palm is not None and others.palm is not None:
        fitting = Fitting(PALM, probe.palm, others.palm)
        found.correlation[:, PALM_PART] = _best_palm_total(fitting) / PALM.patches**2
        found.coverage[:, PALM_PART] = fitting.coverage.mean(axis=0)
    return found


def _shared_blur(probe: Array, others: Array) -> Array:
    """Fingers x templates. 0 unless both are smoother along the finger than a sharp picture is."""
    unshifted = probe[:, :, probe.shape[2] // 2, None]
    return np.maximum(np.minimum(_smoothness(unshifted), _smoothness(others)) - _SHARP_SMOOTHNESS, 0)


def _smoothness(fingers: Array) -> Array:
    """The correlation of neighbouring columns of cells."""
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
