"""The median of a small array, several times faster than NumPy's, which also looks for NaN."""

import numpy as np

from workstation.detection.geometry import Array


def median(values: Array) -> float:
    ordered = np.sort(values, axis=None)
    return float(_middle(ordered))


def row_medians(rows: Array) -> Array:
    """Along the last axis."""
    return _middle(np.sort(rows))


def _middle(ordered: Array) -> Array:
    count = ordered.shape[-1]
    return (ordered[..., (count - 1) // 2] + ordered[..., count // 2]) / 2
