"""The `elastic` matcher: patches along each finger shift on their own, but stay close to their neighbours."""

import zlib
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from workstation.detection.geometry import Array
from workstation.matching import calibration, decoys
from workstation.matching.blockwise import BlockScorer, Blockwise
from workstation.matching.features import COLUMNS, ROWS
from workstation.matching.template import Template
from workstation.support.cores import CORES, spread
from workstation.support.progress import Progress

PATCHES = 14
PATCH_COLUMNS = 6
PATCH_ROWS = 14
REACH_COLUMNS = (COLUMNS - PATCHES * PATCH_COLUMNS) // 2
REACH_ROWS = (ROWS - PATCH_ROWS) // 2
_SHIFTS = (2 * REACH_ROWS + 1, 2 * REACH_COLUMNS + 1)
_STEP_PRICE = 0.08  # in correlation, for one cell of shift between neighbouring patches
_STEP_AXES = (2, 2, 1)  # fingers bend and tilt, so they stretch by two cells a patch and sway by one
_EMPTY_NORM = 15  # keeps a patch with next to nothing in it from counting as a full one
_BLOCK = 512  # templates scored at once, which bounds the memory
_LEAST_BLOCK = 64  # fewer are not worth another core


def _inverse_norm(energy: Array) -> Array:
    return 1 / (np.sqrt(energy) + _EMPTY_NORM)


def fixed_patches(templates: Sequence[Template]) -> Array:
    """Templates' maps as fingers x patches x templates x values, a patch's values column by column."""
    core = np.array([it.maps[..., REACH_ROWS:-REACH_ROWS, REACH_COLUMNS:-REACH_COLUMNS] for it in templates])
    split = core.reshape(*core.shape[:-1], PATCHES, PATCH_COLUMNS).transpose(1, 4, 0, 5, 2, 3)
    patches = split.astype(np.float32, order="C").reshape(*split.shape[:3], -1)
    patches *= _inverse_norm(np.einsum("...i,...i", patches, patches))[..., None]
    return patches


def _shifted_patches(template: Template) -> Array:
    """One template's maps as fingers x patches x shifts x values."""
    bands = sliding_window_view(template.maps, PATCH_ROWS, axis=2).transpose(0, 2, 3, 1, 4)
    # Column by column, a patch at any shift is one unbroken run of values, which is quick to copy.
    columns = bands.astype(np.float32, order="C").reshape(*bands.shape[:3], -1)
    column_size = columns.shape[-1]
    runs = sliding_window_view(columns.reshape(*bands.shape[:2], -1), PATCH_COLUMNS * column_size, axis=2)[
        :, :, ::column_size
    ]
    energy = sliding_window_view(np.einsum("...i,...i", columns, columns), PATCH_COLUMNS, axis=2).sum(axis=-1)

    def by_patch(starts: Array) -> Array:
        return sliding_window_view(starts, _SHIFTS[1], axis=2)[:, :, ::PATCH_COLUMNS].transpose(0, 2, 1, 4, 3)

    patches = np.multiply(by_patch(runs), by_patch(_inverse_norm(energy)[..., None]), order="C")
    return patches.reshape(len(patches), PATCHES, _SHIFTS[0] * _SHIFTS[1], -1)


def _loosen(totals: Array) -> None:
    """Let each shift take over a nearby shift's total, at a price."""
    for axis in _STEP_AXES:
        moved = totals.swapaxes(0, axis)
        offered = moved - _STEP_PRICE
        np.maximum(moved[1:], offered[:-1], out=moved[1:])
        np.maximum(moved[:-1], offered[1:], out=moved[:-1])


def _totals(shifted: Array, fixed: Array) -> Iterator[Array]:
    """After each patch, the best sum that ends in each shift: fingers x rows x columns x templates."""
    totals = np.zeros((len(shifted), *_SHIFTS, fixed.shape[2]), np.float32)
    for patch in range(PATCHES):
        if patch:
            _loosen(totals)
        totals += (shifted[:, patch] @ fixed[:, patch].transpose(0, 2, 1)).reshape(totals.shape)
        yield totals


class Probe:
    """A template made ready to be scored against others, which takes as long as scoring dozens."""

    def __init__(self, template: Template) -> None:
        self.template = template
        self._shifted = _shifted_patches(template)

    def correlations(self, fixed: Array) -> Array:
        """The mean correlation along the best chain of shifts: templates x fingers."""
        *_, totals = _totals(self._shifted, fixed)
        return totals.max(axis=(1, 2)).T / PATCHES

    def score_block(self, others: Sequence[Template], fixed: Array) -> Array:
        """`fixed` holds the others' patches."""
        evidence = calibration.evidence(self.correlations(fixed), self.template, others)
        if len(high := np.flatnonzero(evidence > calibration.WORTH_CHECKING)):
            by_pattern = self._best_decoy([others[it] for it in high.tolist()], fixed[:, :, high])
            evidence[high] = calibration.less_pattern(evidence[high], by_pattern)
        return calibration.scores(evidence)

    def _best_decoy(self, others: Sequence[Template], fixed: Array) -> Array:
        cells = fixed.reshape(*fixed.shape[:3], PATCH_COLUMNS, -1, PATCH_ROWS)
        stacked = np.concatenate(decoys.rearranged(cells), axis=2)
        correlations = self.correlations(stacked.reshape(*stacked.shape[:3], -1))
        repeated = list(others) * (len(correlations) // len(others))
        *turned, swapped = calibration.evidence(correlations, self.template, repeated).reshape(
            -1, len(others)
        )
        # A picture of one finger has it in every place, so swapping changes nothing.
        swapped[[self.template.is_single or other.is_single for other in others]] = -np.inf
        return np.max([*turned, swapped], axis=0)

    def scores(self, others: Sequence[Template]) -> Array:
        def of_block(block: Sequence[Template]) -> Array:
            return self.score_block(block, fixed_patches(block))

        size = min(max(_LEAST_BLOCK, -(-len(others) // CORES)), _BLOCK)
        blocks = (others[it : it + size] for it in range(0, len(others), size))
        return np.concatenate([np.empty(0), *spread(of_block, blocks)], dtype=np.float32)


def _prepare(others: Sequence[Template]) -> BlockScorer[Template]:
    fixed = fixed_patches(others)

    def scores(probe: Template, count: int) -> Array:
        return Probe(probe).score_block(others[:count], fixed[:, :, :count])

    return lambda probes, count: np.array([scores(probe, count) for probe in probes])


_TABLES = Blockwise(_prepare, 1, _BLOCK)
score = _TABLES.score


def score_all_pairs(templates: Sequence[Template], progress: Progress | None = None) -> Array:
    """Symmetric, and the same in whatever order the templates come."""
    order = np.argsort([zlib.crc32(template.maps.tobytes()) for template in templates], kind="stable")
    back = np.argsort(order)
    return _TABLES.score_all_pairs([templates[index] for index in order], progress)[np.ix_(back, back)]


def align(probe: Template, other: Template) -> Array:
    """The other's maps, each patch moved to where it fits the probe. Same shape as `probe.maps`."""
    history = [totals[..., 0].copy() for totals in _totals(_shifted_patches(probe), fixed_patches([other]))]
    aligned = np.zeros_like(other.maps)
    shifts = np.indices(_SHIFTS)
    for finger in range(len(aligned)):
        price = np.zeros(_SHIFTS)
        for patch in reversed(range(PATCHES)):
            row, column = (
                int(it) for it in np.unravel_index((history[patch][finger] - price).argmax(), _SHIFTS)
            )
            sway = abs(shifts[0] - row)
            stretch = abs(shifts[1] - column)
            allowed = (sway <= _STEP_AXES.count(1)) & (stretch <= _STEP_AXES.count(2))
            price = np.where(allowed, _STEP_PRICE * (sway + stretch), np.inf)
            left = patch * PATCH_COLUMNS
            source = other.maps[finger, :, REACH_ROWS:-REACH_ROWS, REACH_COLUMNS + left :][
                ..., :PATCH_COLUMNS
            ]
            aligned[finger, :, row : row + PATCH_ROWS, left + column : left + column + PATCH_COLUMNS] = source
    return aligned
