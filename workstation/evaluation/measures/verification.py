"""The figures of one-to-one comparisons."""

import numpy as np

from workstation.detection.geometry import Array
from workstation.evaluation.cohort import Cohort
from workstation.evaluation.measures.figures import FALSE_MATCH_RATES, Curve, Histogram, Verification
from workstation.evaluation.measures.intervals import Resampler, pair_weights
from workstation.evaluation.measures.rates import Tradeoff, by_limit, equal_error_rate, misses_at
from workstation.evaluation.scoring import Pairs

_BINS = 60
_LEAST_SPAN = 1e-9  # of the scores, as a share of their size
_CURVE_POINTS = 400
_LEAST_RATE = 1e-7  # where a rate of 0 lies on a logarithmic axis


def by_kind(pairs: Pairs, cohort: Cohort) -> tuple[Pairs, Pairs]:
    """The same-hand pairs and the different-hand pairs.

    Of those that were not reported, the first are refused and the second left out: they are no right answers.
    """
    same = cohort.hands[pairs.first] == cohort.hands[pairs.second]
    return pairs[same].unreported_as_refused(), pairs[~same & ~np.isnan(pairs.scores)]


def verification(same: Pairs, different: Pairs, cohort: Cohort, resampler: Resampler) -> Verification:
    tradeoff = Tradeoff(same.scores, different.scores)
    owners = cohort.subjects[same.first]
    # Weights are found once for each two subjects, who have many pairs.
    base = len(cohort)
    couples = cohort.subjects[different.first].astype(np.int64) * base + cohort.subjects[different.second]
    couples, couple_of = np.unique(couples, return_inverse=True)
    first, second = np.divmod(couples, base)

    def statistic(times_drawn: Array) -> list[float]:
        rates = tradeoff.rates(times_drawn[owners], pair_weights(times_drawn, first, second)[couple_of])
        return [equal_error_rate(rates), *misses_at(rates, FALSE_MATCH_RATES)]

    eer, *missed = resampler.rates(statistic)
    return Verification(len(same), len(different), eer, by_limit(FALSE_MATCH_RATES, missed, len(different)))


def curve(tradeoff: Tradeoff) -> Curve:
    """The corners, by rising false-match rate. A long curve is thinned evenly on logarithmic axes."""
    rates = tradeoff.rates()
    if np.isnan(rates).any():
        return []
    corners = rates[:, np.unique(rates[0], return_index=True)[1]]
    way = np.r_[0, abs(np.diff(np.log(corners + _LEAST_RATE))).sum(axis=0).cumsum()]
    kept = np.unique(np.round(way / (way[-1] or 1) * _CURVE_POINTS), return_index=True)[1]
    return [(x, y) for x, y in corners[:, kept].T.tolist()]


def histogram(same: Pairs, different: Pairs) -> Histogram:
    scored = [it.scores[np.isfinite(it.scores)].astype(float) for it in (same, different)]
    both = np.concatenate(scored)
    span = None
    if len(both) and np.ptp(both) < _LEAST_SPAN * abs(both).max():  # too narrow to be cut into bins
        span = both.min() - abs(both).max() / 2, both.max() + abs(both).max() / 2
    edges = np.histogram_bin_edges(both, _BINS, span)
    return Histogram(edges.tolist(), *(np.histogram(it, edges)[0].tolist() for it in scored))


def worst(pairs: Pairs, count: int, *, lowest: bool) -> Pairs:
    """Of the pairs that were scored."""
    scored = pairs[np.isfinite(pairs.scores)]
    return scored[np.argsort(scored.scores if lowest else -scored.scores, kind="stable")[:count]]
