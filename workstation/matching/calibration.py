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


def excess(correlations: Array, probe: Template, others: Sequence[Template]) -> Array:
    """How far each finger lies above chance, in spreads: others x fingers. NaN where it is not shared."""
    coverage = np.minimum(probe.coverage, np.array([other.coverage for other in others]))
    # Fewer patches fit more easily, so chance shrinks slower than what is left to match.
    chance = (probe.plainness + np.array([other.plainness for other in others])) / 2 * np.sqrt(coverage)
    return np.where(coverage > 0, (correlations - chance) / _SPREAD, np.nan)


def scores(correlations: Array, probe: Template, others: Sequence[Template]) -> Array:
    fingers = excess(correlations, probe, others)
    shared = ~np.isnan(fingers)
    count = shared.sum(axis=1)
    whole = fingers.sum(axis=1, where=shared) / np.sqrt(np.maximum(count * (1 + (count - 1) * _AGREEMENT), 1))
    # A finger of unknown name may be any of the four, and pays for the four tries.
    singles = probe.is_single + np.array([other.is_single for other in others], int)
    best = fingers.max(axis=1, where=shared, initial=-np.inf) - (singles == 1) * np.log(4) / _SLOPE
    other_hand = np.array([probe.is_other_hand(other) for other in others])
    evidence = np.where(other_hand | (count == 0), -np.inf, np.where(singles > 0, best, whole))
    return np.logaddexp(0, _SLOPE * evidence + _OFFSET) / np.log(10)
