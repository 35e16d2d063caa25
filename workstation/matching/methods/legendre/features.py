"""From moments to the paper's feature vector: PCA (equations 8 to 12) and the weights of equation 13."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from workstation.detection.geometry import Array
from workstation.matching.methods.fingerwise import Description
from workstation.matching.methods.legendre.constants import MOST_ORDERS, LegendreConstants
from workstation.matching.methods.subspace import Subspace, fit_subspace

_LEAST_SPREAD = 1e-4  # of a component, so that one that never varies cannot decide alone


@dataclass(frozen=True, eq=False)
class FeatureSpace:
    constants: LegendreConstants
    subspace: Subspace
    spread: Array | float  # σ of each component

    def features(self, matrices: Array) -> Array:
        """A row for each matrix of moments, weighted so that the Euclidean distance is equation 13's root."""
        return self.subspace.project(_vectors(matrices, self.constants)) / self.spread


def fit_feature_space(
    constants: LegendreConstants, enrolled: Sequence[Description], hands: Sequence[Hashable] | None = None
) -> FeatureSpace:
    vectors = _vectors(np.array([finger[0] for it in enrolled for finger in it.values()]), constants)
    subspace = fit_subspace([vectors], vectors.shape[1], constants.feature_length)
    if len(vectors) < 2:
        return FeatureSpace(constants, subspace, 1.0)
    owners = range(len(enrolled)) if hands is None or constants.spread == "overall" else hands
    fingers = [(owner, name) for owner, it in zip(owners, enrolled, strict=True) for name in it]
    return FeatureSpace(constants, subspace, _spread(subspace.project(vectors), fingers))


def _vectors(matrices: Array, constants: LegendreConstants) -> Array:
    angles = len(constants.angles_deg)
    return matrices.reshape(-1, MOST_ORDERS * angles)[:, : constants.moment_order * angles]


def _spread(features: Array, fingers: Sequence[Hashable]) -> Array:
    """Of each component among the samples of one finger, pooled over all fingers.

    The spread among all samples counts as one more observation, and so decides where none is repeated.
    """
    numbers: dict[Hashable, int] = {}
    groups = np.array([numbers.setdefault(it, len(numbers)) for it in fingers])
    means = np.zeros((len(numbers), features.shape[1]))
    np.add.at(means, groups, features / np.bincount(groups)[groups, None])
    squares = ((features - means[groups]) ** 2).sum(axis=0) + features.var(axis=0)
    return np.sqrt(squares / (len(groups) - len(numbers) + 1)) + _LEAST_SPREAD
