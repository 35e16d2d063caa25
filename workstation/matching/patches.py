"""Fits two feature maps patch by patch. Each patch shifts on its own, but stays close to its neighbours.

Maps come as bands x channels x rows x columns. A band is a finger, or a stripe of the palm, and holds one
chain of patches along its columns.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from workstation.detection.geometry import Array

_EMPTY_NORM = 15  # in map levels: keeps a patch with next to nothing in it from counting as a full one
# The spread of two patches' correlation over all shifts. Below the least, one of them is partly empty.
_USUAL_SPREAD = 0.13
_LEAST_SPREAD = 0.09
_ROW_AXIS = 1  # of totals
_COLUMN_AXIS = 2


@dataclass(frozen=True)
class Layout:
    """Sizes are in cells."""

    patches: int  # in a band
    patch_rows: int
    patch_columns: int
    reach_rows: int  # how far a patch may shift
    reach_columns: int
    step_rows: int  # how far its shift may differ from its neighbour's
    step_columns: int
    step_price: float  # in correlation, for each cell of that difference

    @property
    def shifts(self) -> tuple[int, int]:
        return 2 * self.reach_rows + 1, 2 * self.reach_columns + 1


def fixed(layout: Layout, bands: Array) -> Array:
    """Many templates' bands as bands x patches x templates x values, a patch's values column by column."""
    core = bands[..., layout.reach_rows : -layout.reach_rows, layout.reach_columns : -layout.reach_columns]
    # In memory the templates come last, which is how BLAS multiplies them fastest.
    by_cell = cv2.transpose(core.reshape(len(bands), -1))
    split = by_cell.reshape(*core.shape[1:-1], layout.patches, layout.patch_columns, -1)
    split = split.transpose(0, 3, 4, 1, 2, 5)
    patches = split.astype(np.float32, order="C").reshape(*split.shape[:2], -1, len(bands))
    patches *= _inverse_norm(np.einsum("bpvt,bpvt->bpt", patches, patches))[:, :, None]
    return patches.swapaxes(2, 3)


def shifted(layout: Layout, bands: Array) -> Array:
    """One template's bands as bands x patches x shifts x values."""
    rows = sliding_window_view(bands, layout.patch_rows, axis=2).transpose(0, 2, 3, 1, 4)
    # Column by column, a patch at any shift is one unbroken run of values, which is quick to copy.
    columns = rows.astype(np.float32, order="C").reshape(*rows.shape[:3], -1)
    column_size = columns.shape[-1]
    unbroken = columns.reshape(*rows.shape[:2], -1)
    runs = sliding_window_view(unbroken, layout.patch_columns * column_size, axis=2)[:, :, ::column_size]
    column_energy = np.einsum("...i,...i", columns, columns)
    energy = sliding_window_view(column_energy, layout.patch_columns, axis=2).sum(axis=-1)

    def by_patch(starts: Array) -> Array:
        reached = sliding_window_view(starts, layout.shifts[1], axis=2)
        return reached[:, :, :: layout.patch_columns].transpose(0, 2, 1, 4, 3)

    patches = np.multiply(by_patch(runs), by_patch(_inverse_norm(energy)[..., None]), order="C")
    return patches.reshape(len(patches), layout.patches, -1, patches.shape[-1])


def _inverse_norm(energy: Array) -> Array:
    return 1 / (np.sqrt(energy) + _EMPTY_NORM)


class Fitting:
    """One probe against many. Totals are bands x row shifts x column shifts x templates."""

    def __init__(self, layout: Layout, probe: Array, others: Array) -> None:
        self._layout = layout
        self._probe = probe
        self._others = others
        self.coverage = np.zeros((len(probe), others.shape[2]), np.float32)  # of each band, from 0 to 1

    def chain(self, patches: Iterable[int]) -> Iterator[Array]:
        """After each of these patches, the best sum of correlations that ends in each shift."""
        totals = None
        for patch in patches:
            before = None if totals is None else self.loosened(totals)
            correlations = self._correlations(patch)
            if before is not None:
                correlations += before
            yield (totals := correlations)

    def loosened(self, totals: Array) -> Array:
        """In place: each shift may take over a nearby shift's total, at a price."""
        layout = self._layout
        for axis in [_COLUMN_AXIS] * layout.step_columns + [_ROW_AXIS] * layout.step_rows:
            moved = totals.swapaxes(0, axis)
            offered = moved - layout.step_price
            np.maximum(moved[1:], offered[:-1], out=moved[1:])
            np.maximum(moved[:-1], offered[1:], out=moved[:-1])
        return totals

    def _correlations(self, patch: int) -> Array:
        """Scaled by their own spread: a patch of one strong line, blur or stripes fits much by chance."""
        bands, templates = self.coverage.shape
        # In memory the shifts come first, so that moving by one is a single long run of values.
        flat = np.empty((self._probe.shape[2], bands, templates), np.float32).swapaxes(0, 1)
        np.matmul(self._probe[:, patch], self._others[:, patch].swapaxes(1, 2), out=flat)
        some = flat[:, ::3]
        spread = np.sqrt(np.einsum("bst,bst->bt", some, some) / some.shape[1])
        flat *= _USUAL_SPREAD / np.maximum(spread, _LEAST_SPREAD)[:, None]
        self.coverage += np.minimum(spread / _LEAST_SPREAD, 1) / self._layout.patches
        return flat.reshape(len(flat), *self._layout.shifts, -1)
