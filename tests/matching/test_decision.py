import pytest

from workstation.matching.decision import decide
from workstation.matching.search.gallery import Candidate, Ranking


def ranking(*scores, comparisons=50):
    return Ranking(tuple(Candidate(key, key, score) for key, score in enumerate(scores)), comparisons)


@pytest.mark.parametrize(
    ("scores", "decision"),
    [
        ((), "no_match"),
        ((2, 1), "no_match"),
        ((4.5, 1), "review"),
        ((5.5, 1), "match"),
        ((30, 28), "review"),
        ((30, 6), "review"),
        ((5.3, 4.8), "review"),
    ],
)
def test_decisions(scores, decision):
    assert decide(ranking(*scores)).decision == decision


def test_a_larger_gallery_or_a_smaller_risk_needs_a_higher_score():
    assert decide(ranking(7)).decision == "match"
    assert decide(ranking(7, comparisons=100_000)).decision == "review"
    assert decide(ranking(7), risk=1e-6).decision == "review"
    assert decide(ranking(5.5), risk=1e-6).decision == "review"


def test_one_enrolled_hand_earns_no_lax_threshold():
    assert decide(ranking(3.2, comparisons=1)).decision == "no_match"


def test_a_doubtful_sample_is_reviewed_only_near_the_threshold():
    assert [decide(ranking(score), doubtful=True).decision for score in (5.5, 9)] == ["review", "match"]


def test_a_match_states_a_risk_below_the_one_that_was_set():
    verdict = decide(ranking(6.01, comparisons=1000))
    assert verdict.decision == "match"
    assert verdict.stranger_risk == pytest.approx(1e-3, rel=0.03)
