"""From the fingers' correlations to a score: −log10 of the chance that a different hand does as well."""

from collections.abc import Sequence

import numpy as np

from workstation.detection.geometry import Array
from workstation.matching.template import Template

# Of different hands in the real sets: the spread of one finger's excess over chance, and how much
# the fingers of one pair of hands agree in it.
_SPREAD, _AGREEMENT = 0.024, 0.05
# The tail is logistic, so it falls off slower than a normal one. It lies above every measured set.
_SLOPE, _OFFSET = 2.1, -0.9


def evidence(correlations: Array, probe: Template, others: Sequence[Template]) -> Array:
    """How far above chance each pair lies, in spreads. `correlations` is others x fingers."""
    coverage = np.minimum(probe.coverage, [other.coverage for other in others])
    chance = (probe.plainness + np.array([other.plainness for other in others])) / 2
    # Fewer patches fit more easily, so chance shrinks slower than what is left to match.
    excess = np.where(coverage > 0, correlations - chance * np.sqrt(coverage), 0) / _SPREAD
    fingers = (coverage > 0).sum(axis=1)
    whole = excess.sum(axis=1) / np.sqrt(np.maximum(fingers * (1 + (fingers - 1) * _AGREEMENT), 1))
    # A finger of unknown name may be any of the four, and pays for the four tries.
    singles = np.array([probe.is_single + other.is_single for other in others])
    best_finger = np.where(coverage > 0, excess, -np.inf).max(axis=1) - (singles == 1) * np.log(4) / _SLOPE
    other_hand = np.array([{probe.side, other.side} == {"left", "right"} for other in others])
    return np.where(other_hand | (fingers == 0), -np.inf, np.where(singles > 0, best_finger, whole))


def scores(correlations: Array, probe: Template, others: Sequence[Template]) -> Array:
    return np.logaddexp(0, _SLOPE * evidence(correlations, probe, others) + _OFFSET) / np.log(10)
