"""Error rates from scores. Higher is more alike, and a comparison that could not be made scores −inf.

NaN stands for a comparison that another program did not report. It never counts in that program's favour.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workstation.detection.geometry import Array
from workstation.evaluation.measures.intervals import Rate

_ROUNDING = 1e-12  # a rate that equals its limit keeps to it
_RULE_OF_THREE = 3  # with no error in n tries, the true rate may still be 3 / n


class Tradeoff:
    """Both error rates at every threshold that matters: the mated scores, and one above everything.

    A score at or above the threshold is accepted. Scores are placed once, so that weighing them is cheap.
    """

    def __init__(self, mated: Array, non_mated: Array) -> None:
        self.thresholds = np.r_[np.unique(mated[np.isfinite(mated)]), np.inf]
        self._passed = [np.searchsorted(self.thresholds, it, side="right") for it in (mated, non_mated)]

    def rates(self, mated_weights: Array | None = None, non_mated_weights: Array | None = None) -> Array:
        """The false-match and the miss rate at each threshold: 2 x thresholds. NaN without scores."""
        refused = []
        for passed, weights in zip(self._passed, (mated_weights, non_mated_weights), strict=True):
            counts = np.bincount(passed, weights, len(self.thresholds)).cumsum()
            refused.append(counts / (counts[-1] or np.nan))
        return np.array([1 - refused[1], refused[0]])


def equal_error_rate(rates: Array) -> float:
    """The larger of the two rates, at the threshold where it is least. Nothing is interpolated."""
    return float(rates.max(axis=0).min())


def misses_at(rates: Array, false_match_rates: Sequence[float]) -> list[float]:
    """The fewest misses among the thresholds that keep to each false-match rate."""
    if np.isnan(rates).any():
        return [np.nan] * len(false_match_rates)
    return [float(rates[1, rates[0] <= limit + _ROUNDING].min()) for limit in false_match_rates]


def tries_needed(false_match_rate: float) -> int:
    """The fewest strangers' pairs or searches that can show so low a rate."""
    return round(_RULE_OF_THREE / false_match_rate)


def least_measurable(tries: int) -> float:
    """The inverse of `tries_needed`."""
    return _RULE_OF_THREE / max(tries, _RULE_OF_THREE)


def by_limit(limits: Sequence[float], misses: Sequence[Rate], tries: int) -> dict[float, Rate]:
    """The misses at each false-match rate, marked where the strangers' tries are too few for that rate."""
    return {
        limit: rate if tries >= tries_needed(limit) else replace(rate, needs=tries_needed(limit))
        for limit, rate in zip(limits, misses, strict=True)
    }


def ranks(table: Array, own_columns: Array) -> Array:
    """Each row's rank of its own column. A tie or a NaN counts against it; an unscored row has rank inf."""
    own = table[np.arange(len(table)), own_columns]
    return np.where(np.isfinite(own), (~(table < own[:, None])).sum(axis=1), np.inf)


def cumulative_match(probe_ranks: Array, last_rank: int) -> list[float]:
    """The share of probes found within rank 1, 2, … `last_rank`."""
    return [float((probe_ranks <= rank).mean()) for rank in range(1, last_rank + 1) if len(probe_ranks)]
