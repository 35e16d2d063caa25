"""The `elastic` matcher: patches along each finger shift on their own, but stay close to their neighbours."""

import os
import zlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from workstation.detection.geometry import Array
from workstation.matching import calibration
from workstation.matching.features import COLUMNS, ROWS
from workstation.matching.template import Template

PATCHES, PATCH_COLUMNS, PATCH_ROWS = 14, 6, 14
REACH_COLUMNS, REACH_ROWS = (COLUMNS - PATCHES * PATCH_COLUMNS) // 2, (ROWS - PATCH_ROWS) // 2
_SHIFTS = (2 * REACH_ROWS + 1, 2 * REACH_COLUMNS + 1)
_STEP_PRICE = 0.08  # in correlation, for one cell of shift between neighbouring patches
_BLOCK = 512  # templates scored at once, which bounds the memory


def _unit(vectors: Array) -> Array:
    vectors /= np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None] + 15
    return vectors


def _fixed_patches(templates: Sequence[Template]) -> Array:
    """Templates' maps as fingers x patches x templates x values."""
    core = np.array([it.maps[..., REACH_ROWS:-REACH_ROWS, REACH_COLUMNS:-REACH_COLUMNS] for it in templates])
    split = core.reshape(*core.shape[:-1], PATCHES, PATCH_COLUMNS).transpose(1, 4, 0, 2, 3, 5)
    return _unit(split.astype(np.float32, order="C").reshape(*split.shape[:3], -1))


def _shifted_patches(maps: Array) -> Array:
    """One template's maps as fingers x patches x shifts x values."""
    windows = sliding_window_view(maps.astype(np.float32), (PATCH_ROWS, PATCH_COLUMNS), axis=(2, 3))
    around = sliding_window_view(windows, _SHIFTS[1], axis=3)[:, :, :, ::PATCH_COLUMNS]
    ordered = around.transpose(0, 3, 2, 6, 1, 4, 5)
    return _unit(np.ascontiguousarray(ordered).reshape(len(maps), PATCHES, _SHIFTS[0] * _SHIFTS[1], -1))


def _loosen(totals: Array, axis: int) -> None:
    """Let each shift take over a neighbouring shift's total, at a price."""
    moved = np.moveaxis(totals, axis, 0)
    offered = moved - _STEP_PRICE
    np.maximum(moved[1:], offered[:-1], out=moved[1:])
    np.maximum(moved[:-1], offered[1:], out=moved[:-1])


def _best_paths(shifted: Array, fixed: Array) -> Array:
    """The mean correlation along the best chain of shifts: fingers x templates."""
    totals = np.zeros((len(shifted), *_SHIFTS, fixed.shape[2]), np.float32)
    for patch in range(PATCHES):
        for axis in (2, 2, 1) if patch else ():  # fingers bend and tilt, so they stretch more than they sway
            _loosen(totals, axis)
        totals += (shifted[:, patch] @ fixed[:, patch].transpose(0, 2, 1)).reshape(totals.shape)
    return totals.max(axis=(1, 2)) / PATCHES


def score(probe: Template, others: Sequence[Template]) -> Array:
    """The probe's score against each of the others."""
    correlations = _best_paths(_shifted_patches(probe.maps), _fixed_patches(others))
    return calibration.scores(correlations.T, probe, others)


def score_all_pairs(templates: Sequence[Template]) -> Array:
    """Symmetric, and the same in whatever order the templates come."""
    order = np.argsort([zlib.crc32(template.maps.tobytes()) for template in templates], kind="stable")
    ordered = [templates[index] for index in order]
    scores = np.zeros((len(ordered), len(ordered)))

    def fill(row: int, start: int, fixed: Array) -> None:
        stop = min(row, start + _BLOCK)
        correlations = _best_paths(_shifted_patches(ordered[row].maps), fixed[:, :, : stop - start])
        scores[order[row], order[start:stop]] = calibration.scores(
            correlations.T, ordered[row], ordered[start:stop]
        )

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for start in range(0, len(ordered), _BLOCK):
            fixed = _fixed_patches(ordered[start : start + _BLOCK])
            list(pool.map(partial(fill, start=start, fixed=fixed), range(start + 1, len(ordered))))
    return scores + scores.T
