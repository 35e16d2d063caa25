"""The `elastic` matcher: patches along each finger shift on their own, but stay close to their neighbours."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from workstation.detection.geometry import Array
from workstation.matching import calibration
from workstation.matching.features import COLUMNS, ROWS
from workstation.matching.template import Template

PATCHES, PATCH_COLUMNS, PATCH_ROWS = 8, 11, 16
REACH_COLUMNS, REACH_ROWS = (COLUMNS - PATCHES * PATCH_COLUMNS) // 2, (ROWS - PATCH_ROWS) // 2
_SHIFTS = (2 * REACH_ROWS + 1, 2 * REACH_COLUMNS + 1)
_BLOCK = 256  # templates scored at once: their correlations then stay in the processor's cache


def _unit(vectors: Array) -> Array:
    vectors /= np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None] + 50
    return vectors


def _fixed_patches(maps: Array) -> Array:
    """Templates' maps as fingers x patches x templates x values."""
    core = maps[..., REACH_ROWS:-REACH_ROWS, REACH_COLUMNS:-REACH_COLUMNS]
    split = core.reshape(*core.shape[:-1], PATCHES, PATCH_COLUMNS).transpose(1, 4, 0, 2, 3, 5)
    return _unit(split.astype(np.float32, order="C").reshape(*split.shape[:3], -1))


def _shifted_patches(maps: Array) -> Array:
    """One template's maps as fingers x patches x shifts x values."""
    windows = sliding_window_view(maps.astype(np.float32), (PATCH_ROWS, PATCH_COLUMNS), axis=(2, 3))
    around = sliding_window_view(windows, _SHIFTS[1], axis=3)[:, :, :, ::PATCH_COLUMNS]
    ordered = around.transpose(0, 3, 2, 6, 1, 4, 5)
    return _unit(np.ascontiguousarray(ordered).reshape(len(maps), PATCHES, _SHIFTS[0] * _SHIFTS[1], -1))


def _loosen(totals: Array) -> Array:
    """The best total within one step of each shift. `totals` is fingers x rows x columns x templates."""
    wide = totals.copy()
    np.maximum(wide[:, :, 1:], totals[:, :, :-1], out=wide[:, :, 1:])
    np.maximum(wide[:, :, :-1], totals[:, :, 1:], out=wide[:, :, :-1])
    totals[:] = wide
    np.maximum(totals[:, 1:], wide[:, :-1], out=totals[:, 1:])
    np.maximum(totals[:, :-1], wide[:, 1:], out=totals[:, :-1])
    return totals


def _best_paths(shifted: Array, fixed: Array) -> Array:
    """The mean correlation along the best chain of shifts: fingers x templates."""
    totals = np.zeros((len(shifted), *_SHIFTS, fixed.shape[2]), np.float32)
    for patch in range(PATCHES):
        totals = _loosen(totals) if patch else totals
        totals += (shifted[:, patch] @ fixed[:, patch].transpose(0, 2, 1)).reshape(totals.shape)
    return totals.max(axis=(1, 2)) / PATCHES


def correlate(probes: Sequence[Template], others: Sequence[Template]) -> Array:
    """How well each probe's fingers can be laid on each other template's: probes x others x fingers."""
    correlations = np.empty((len(probes), len(others), 4), np.float32)
    for start in range(0, len(others), 2 * _BLOCK):
        fixed = _fixed_patches(np.array([other.maps for other in others[start : start + 2 * _BLOCK]]))
        for row, probe in enumerate(probes):
            correlations[row, start : start + 2 * _BLOCK] = _best_paths(_shifted_patches(probe.maps), fixed).T
    return correlations


def score(probes: Sequence[Template], others: Sequence[Template]) -> Array:
    return calibration.scores(correlate(probes, others), probes, others)


def score_all_pairs(templates: Sequence[Template]) -> Array:
    scores = score(templates, templates)
    return (scores + scores.T) / 2
