"""From the fingers' correlations to a score: −log10 of the chance that a different hand does as well."""

from collections.abc import Sequence

import numpy as np

from workstation.detection.geometry import Array
from workstation.matching.template import Template

# The correlation of different fingers: its mean and its spread, each a constant plus so much for the overlap
# of the two spectra, in all bands and in the fine ones. Fitted on the real sets, as they are and degraded.
_MEAN = np.array([-0.0678, 0.1963, 0.0331])
_LEAST_MEAN = 0.13
_SPREAD = np.array([-0.0111, 0.0311, -0.0084])
_LEAST_SPREAD = 0.018
_FINE_BANDS = 2
_AGREEMENT = 0.05  # between the fingers of one pair of different hands
# The tail is logistic, so it falls off slower than a normal one.
_SLOPE = 2.1
_OFFSET = -2.5
WORTH_CHECKING = 3.9  # in spreads, a score of 2.5: less leads to no verdict but "no match"
_DECOY_WEIGHT = 1.4  # fitted: a pattern fits a decoy less well than it fits itself


def excess(correlations: Array, probe: Template, others: Sequence[Template]) -> Array:
    """How far each finger lies above chance, in spreads: others x fingers. NaN where it is not shared.

    Two fingers whose energy lies in the same few bands, as two blurred ones' does, fit well by chance.
    """
    spectra = np.array([other.spectrum for other in others], np.float32)
    shared = np.einsum("ofcyx,fcyx->ofx", spectra, probe.spectrum.astype(np.float32))
    overlaps = np.sqrt(np.dstack([shared.sum(axis=2), shared[..., -_FINE_BANDS:].sum(axis=2)]))
    mean = np.maximum(_MEAN[0] + overlaps @ _MEAN[1:], _LEAST_MEAN)
    spread = np.maximum(_SPREAD[0] + overlaps @ _SPREAD[1:], _LEAST_SPREAD)
    coverage = np.minimum(probe.coverage, np.array([other.coverage for other in others]))
    # Fewer patches fit more easily, so chance shrinks slower than what is left to match.
    return np.where(coverage > 0, (correlations - mean * np.sqrt(coverage)) / spread, np.nan)


def evidence(correlations: Array, probe: Template, others: Sequence[Template]) -> Array:
    """How far each whole hand lies above chance, in spreads. Minus infinity if nothing can be compared."""
    fingers = excess(correlations, probe, others)
    shared = ~np.isnan(fingers)
    count = shared.sum(axis=1)
    whole = fingers.sum(axis=1, where=shared) / np.sqrt(np.maximum(count * (1 + (count - 1) * _AGREEMENT), 1))
    # A finger of unknown name may be any of the four, and pays for the four tries.
    singles = probe.is_single + np.array([other.is_single for other in others], int)
    best = fingers.max(axis=1, where=shared, initial=-np.inf) - (singles == 1) * np.log(4) / _SLOPE
    other_hand = np.array([probe.is_other_hand(other) for other in others])
    return np.where(other_hand | (count == 0), -np.inf, np.where(singles > 0, best, whole))


def less_pattern(found: Array, of_decoys: Array) -> Array:
    """The evidence left once a shared pattern is allowed for. Without one, decoys lie below chance."""
    return np.maximum(found - _DECOY_WEIGHT * np.maximum(of_decoys, 0), WORTH_CHECKING)


def scores(found: Array) -> Array:
    return np.logaddexp(0, _SLOPE * found + _OFFSET) / np.log(10)
