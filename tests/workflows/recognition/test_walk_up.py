"""Claims and verdicts with no window."""

import pytest

from workstation.workflows.errors import RefusedError
from workstation.workflows.recognition.enrollment import enroll
from workstation.workflows.recognition.walk_up import OpenVerdict, WalkUp
from workstation.workflows.verdicts.records import Identification, NamedCandidate, Recognition

FIRST = NamedCandidate("first", 1, 5.0, 1, "")
SECOND = NamedCandidate("second", 2, 4.0, 2, "")


def answer(decision, risk=1e-4):
    recognition = Recognition(FIRST, {}, "") if decision == "match" else None
    return Identification(decision, None, (FIRST, SECOND), risk=risk, recognition=recognition)


@pytest.fixture
def walk_up(desk, hand):
    enroll(desk, "first", hand(1), "Door access")
    enroll(desk, "second", hand(2), "Door access")
    return WalkUp(desk)


def present(walk_up, probe):
    walk_up.begin(walk_up.unspent_claim())
    return walk_up.note_answer(probe, walk_up.search()(probe))


def test_a_claim_outlasts_an_unusable_picture_but_not_a_verdict(walk_up, hand, blank):
    walk_up.begin(" first ")
    assert present(walk_up, blank).answer.decision == "unusable"
    assert present(walk_up, hand(2, 1)).answer.decision == "no_match"
    assert present(walk_up, hand(2, 1)).recognized.subject_id == "second"


def test_a_spent_claim_still_holds_for_its_own_hand(walk_up, hand):
    walk_up.begin("first")
    present(walk_up, hand(2, 1))
    assert walk_up.search()(hand(2, 1)).decision == "no_match"


def test_a_failed_search_spends_the_claim(walk_up, hand):
    walk_up.begin("nobody")
    with pytest.raises(RefusedError):
        present(walk_up, hand(1, 1))
    walk_up.note_failure()
    assert walk_up.unspent_claim() is None


def test_a_typed_id_takes_the_place_of_the_claim(desk):
    walk_up = WalkUp(desk)
    walk_up.begin("first")
    assert [walk_up.unspent_claim(typed) for typed in (None, " second", "")] == ["first", "second", None]


def test_a_late_decision_does_not_reach_the_next_hand(desk, hand):
    walk_up = WalkUp(desk)
    walk_up.note_answer(hand(1), answer("review"))
    walk_up.begin()
    assert walk_up.verdict is None
    verdict = walk_up.note_answer(hand(2), answer("review"))
    assert not walk_up.note_decision(hand(1), FIRST, Recognition(FIRST, {}, ""))
    assert verdict.recognized is None


@pytest.mark.parametrize("decision", ["match", "review", "no_match"])
def test_what_each_decision_allows(decision, blank):
    verdict = OpenVerdict(blank, answer(decision))
    assert verdict.recognized == (FIRST if decision == "match" else None)
    assert verdict.is_open(FIRST) == verdict.needs_comparison == (decision == "review")
    assert verdict.may_be_stranger == (decision == "no_match")


def test_a_ranking_alone_asks_for_no_comparison(blank):
    assert not OpenVerdict(blank, answer("review", risk=None)).needs_comparison


def test_a_review_is_open_until_somebody_is_confirmed(blank):
    verdict = OpenVerdict(blank, answer("review"))
    verdict.note_decision(FIRST, None)
    assert verdict.may_be_stranger and verdict.is_open(SECOND) and not verdict.is_open(FIRST)
    verdict.note_decision(SECOND, Recognition(SECOND, {}, ""))
    assert verdict.recognized == SECOND and not verdict.may_be_stranger and not verdict.is_open(SECOND)
