"""Walk-ups: names kept out of sight, claimed ids, review cases and strangers."""

import pytest
from PySide6.QtWidgets import QLabel

from workstation.workflows import audit
from workstation.workflows.recognition.enrollment import always_flag, enroll
from workstation.workflows.samples.analysis import analyse_file


@pytest.fixture
def identifying(operator, hand_file):
    desk = operator.page.context.desk
    for subject_id, person, sample in (("one", 1, 0), ("two", 2, 0), ("twin", 2, 1)):
        analysis = analyse_file(hand_file(person, sample), desk.parameters)
        enroll(desk, subject_id, analysis, "Door access", judge=always_flag)
    operator.press("Ctrl+2")
    return operator


def logged(operator, action):
    entries = reversed(audit.entries(operator.page.context.desk, action=action))
    return [(entry.outcome, entry.subject and entry.subject.subject_id) for entry in entries]


def words_on_show(operator):
    texts = [it.text() for it in operator.page.findChildren(QLabel) if it.isVisible()]
    return " ".join(texts + operator.candidates()).split()


def test_other_people_are_named_only_on_request_and_only_for_this_walk_up(identifying, hand_file):
    identifying.drop(hand_file(1, 1))
    assert identifying.candidates() == ["one", "Candidate 2", "Candidate 3"]
    identifying.press("I")
    assert sorted(identifying.candidates()) == ["one", "twin", "two"]
    identifying.drop(hand_file(3))
    assert not {"one", "two", "twin"} & set(words_on_show(identifying))
    assert logged(identifying, "search") == [("match", "one"), ("no_match", None)]


def test_a_claim_holds_for_the_next_hand_alone(identifying, hand_file):
    identifying.drop(hand_file(1, 1))
    identifying.badge("one")
    assert identifying.headline == "Are they one?"
    identifying.drop(hand_file(3))
    assert identifying.headline == "Not verified as one"
    identifying.press("V")
    identifying.enter("one")
    identifying.drop(hand_file(1, 2))
    assert identifying.headline == "Verified: one"
    identifying.drop(hand_file(3))
    assert identifying.headline == "No match"
    assert logged(identifying, "verify") == [("no_match", "one"), ("match", "one")]
    identifying.badge("nobody")
    identifying.settle()
    assert "No subject has the id nobody" in identifying.detail


def test_a_review_case_is_decided_by_eye_and_logged(identifying, hand_file):
    pair = identifying.page.pair
    identifying.drop(hand_file(2, 2))
    assert identifying.headline == "Not sure" and pair.isVisible()
    assert not {"two", "twin"} & set(words_on_show(identifying))
    identifying.press("O")
    assert all(tile.isVisible() and tile.pixels is not None for tile in pair.overlaid.tiles.values())
    for key in ("D", "D", "Down", "S", "S"):
        identifying.press(key)
    (first, turned_down), (second, confirmed) = logged(identifying, "decision")
    assert (first, second, {turned_down, confirmed}) == ("different", "same", {"two", "twin"})
    assert identifying.headline == f"Confirmed: {confirmed}"
    assert turned_down not in words_on_show(identifying)


@pytest.mark.smoke
def test_a_stranger_is_enrolled_from_the_same_scan(identifying, hand_file):
    identifying.drop(hand_file(3))
    identifying.press("E")
    identifying.admit("visitor")
    identifying.press("K")
    assert identifying.headline == "Good sample, 1 of 3"
    identifying.press("Ctrl+2")
    identifying.drop(hand_file(3, 1))
    assert identifying.headline == "Match: visitor"
