import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import det_curve, roc_curve, top_k_accuracy_score

from workstation.evaluation.measures.intervals import Resampler, pair_weights
from workstation.evaluation.measures.rates import (
    Tradeoff,
    cumulative_match,
    equal_error_rate,
    misses_at,
    ranks,
)
from workstation.evaluation.measures.verification import curve

tied_scores = st.lists(st.integers(0, 12), min_size=1, max_size=60).map(lambda it: np.array(it, float))


def truth(mated, non_mated):
    return np.r_[np.ones(len(mated)), np.zeros(len(non_mated))], np.r_[mated, non_mated]


@given(tied_scores, tied_scores, st.integers(0, 99))
def test_weighted_rates_agree_with_scikit_learn(mated, non_mated, seed):
    weights = np.random.default_rng(seed).integers(1, 4, len(mated) + len(non_mated))
    accepts, hits, _ = roc_curve(*truth(mated, non_mated), sample_weight=weights, drop_intermediate=False)
    rates = Tradeoff(mated, non_mated).rates(*np.split(weights, [len(mated)]))
    assert equal_error_rate(rates) == pytest.approx(np.maximum(accepts, 1 - hits).min())
    limits = (0.5, 0.1, 0.001)
    assert misses_at(rates, limits) == pytest.approx([1 - hits[accepts <= it].max() for it in limits])


def test_the_curve_lies_on_scikit_learns_det_curve():
    random = np.random.default_rng(0)
    mated, non_mated = random.normal(2, 1, 3000), random.normal(0, 1, 20_000)
    expected = {tuple(it) for it in np.round(det_curve(*truth(mated, non_mated))[:2], 9).T}
    points = curve(Tradeoff(mated, non_mated))
    assert 100 < len(points) <= 401
    assert {tuple(it) for it in np.round(points, 9)} <= expected
    assert points[0][0] == 0 and points[-1][1] == 0


def test_the_cmc_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    own = random.integers(0, 9, 200)
    table = random.normal(size=(200, 9)) + np.eye(9)[own]
    expected = [top_k_accuracy_score(own, table, k=k) for k in range(1, 6)]
    assert cumulative_match(ranks(table, own), 5) == pytest.approx(expected)


def test_a_failure_is_a_miss_at_every_threshold():
    rates = Tradeoff(np.array([5, 6, 7, -np.inf]), np.array([0, 1, -np.inf])).rates()
    assert equal_error_rate(rates) == 0.25
    assert misses_at(rates, [1.0]) == [0.25]


def test_ties_and_failures_are_not_rank_one():
    table = np.array([[2, 2], [-np.inf, -np.inf], [3, -np.inf]])
    assert ranks(table, np.zeros(3, int)).tolist() == [2, np.inf, 1]


def test_intervals_are_as_wide_as_the_subjects_make_them():
    flags = np.arange(1000) < 100
    clustered = Resampler(10, 400, 0, lambda: None).share(flags, np.arange(1000) // 100).rate
    independent = Resampler(1000, 400, 0, lambda: None).share(flags, np.arange(1000)).rate
    assert clustered.value == independent.value == 0.1
    assert clustered.low == 0 and clustered.high >= 0.3
    assert (independent.low, independent.high) == pytest.approx((0.081, 0.119), abs=0.005)


def test_a_pair_counts_as_often_as_its_subjects_were_drawn():
    weights = pair_weights(np.array([2, 3, 0]), np.array([0, 0, 1]), np.array([1, 0, 2]))
    assert weights.tolist() == [6, 2, 0]
