"""Principal components, for `legendre` and `pca`."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from workstation.detection.geometry import Array

_LEAST_VARIANCE = 1e-10  # as a share of the greatest; below it lies rounding noise


@dataclass(frozen=True, eq=False)
class Subspace:
    mean: Array
    components: Array  # values x length
    variances: Array = field(default_factory=lambda: np.empty(0))  # all eigenvalues, largest first

    def project(self, vectors: Array) -> Array:
        return (vectors - self.mean) @ self.components


def fit_subspace(blocks: Iterable[Array], size: int, length: int) -> Subspace:
    """From blocks of vectors x `size`. It has fewer than `length` components if the vectors span fewer."""
    count = 0
    total = np.zeros(size)
    products = np.zeros((size, size))
    for block in blocks:
        vectors = block.astype(float)
        count += len(block)
        total += vectors.sum(axis=0)
        products += vectors.T @ vectors
    if count < 2:  # no spread to learn from, so the vectors are compared as they are
        return Subspace(total, np.eye(size))
    mean = total / count
    variances, directions = np.linalg.eigh(products / count - np.outer(mean, mean))
    real = variances > _LEAST_VARIANCE * max(variances[-1], mean @ mean)
    if not real.any():
        return Subspace(mean, np.eye(size))
    strongest_first = directions[:, real][:, ::-1]
    return Subspace(mean, strongest_first[:, :length], variances[real][::-1])
