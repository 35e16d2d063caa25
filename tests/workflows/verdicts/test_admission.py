"""What follows from a verdict: check-ins, alerts, false claims and enrolled pictures."""

import io

import pytest
from PIL import Image

from tests.checked_in import checked_in
from workstation.detection.records import Parameters
from workstation.workflows import audit
from workstation.workflows.recognition.enrollment import always_flag, enroll
from workstation.workflows.recognition.identification import identify, verify
from workstation.workflows.recognition.method_gallery import MethodGallery
from workstation.workflows.recognition.walk_up import WalkUp
from workstation.workflows.samples.analysis import analyse
from workstation.workflows.subjects.detail_editing import set_alert_by_id
from workstation.workflows.verdicts.admission import HandCheckIns

pytestmark = pytest.mark.usefixtures("quick_keys")


@pytest.fixture
def desk(desk, hand):
    enroll(desk, "first", hand(1), "Door access")
    enroll(desk, "second", hand(2), "Door access")
    return desk


def latest(desk):
    [entry] = audit.entries(desk, limit=1)
    return entry.action, entry.outcome, *(it and it.subject_id for it in (entry.subject, entry.other))


def test_a_hand_checks_in_once_however_often_it_is_searched_for(desk, hand):
    walk_up = WalkUp(desk)
    assert walk_up.search()(hand(1, 1), is_preview=True).check_in is None
    first = walk_up.search()(hand(1, 1)).check_in
    again = walk_up.search()(hand(1, 1), gallery=MethodGallery(desk, "elastic-fingers")).check_in
    assert first.earlier is None and again is first
    assert walk_up.search()(hand(1, 1), is_preview=True).check_in is first
    walk_up.begin("first")
    assert walk_up.search()(hand(1, 2)).check_in.earlier == first.time
    assert checked_in(desk) == [("first", "match"), ("first", "verify")]


def test_nothing_but_a_match_that_is_asked_to_checks_in(desk, hand, blank):
    assert identify(desk, hand(1, 1)).decision == "match"
    for probe in (hand(3), blank):
        identify(desk, probe, check_ins=HandCheckIns())
    identify(desk, hand(1, 1), gallery=MethodGallery(desk, "legendre"), check_ins=HandCheckIns())
    assert checked_in(desk) == []


def test_an_alert_overrules_a_match_until_it_is_lifted(desk, hand):
    set_alert_by_id(desk, "first", "Do not admit")
    walk_up = WalkUp(desk)
    verdict = walk_up.note_answer(hand(1, 1), walk_up.search()(hand(1, 1)))
    assert (verdict.answer.decision, verdict.alert) == ("review", "Do not admit")
    assert not (verdict.is_open(verdict.recognized) or verdict.needs_comparison or verdict.may_be_stranger)
    assert latest(desk) == ("search", "alert", "first", None)
    assert verify(desk, "first", hand(1, 1), check_ins=HandCheckIns()).decision == "review"
    assert checked_in(desk) == []
    set_alert_by_id(desk, "first", "")
    assert walk_up.search()(hand(1, 1)).check_in


def test_a_close_call_warns_of_an_alert_and_the_eye_cannot_overrule_it(desk, hand):
    enroll(desk, "twin", hand(2, 1), "Door access", judge=always_flag)
    walk_up = WalkUp(desk)
    barred, other = reversed(walk_up.search()(hand(2, 2)).candidates[:2])
    set_alert_by_id(desk, barred.subject_id, "Do not admit")
    answer = walk_up.search()(hand(2, 2))
    assert answer.decision == "review" and "has an alert" in answer.reason
    recognition = walk_up.decision(hand(2, 2), barred, is_same=True)()
    assert (recognition.alert, recognition.check_in) == ("Do not admit", None)
    for _ in range(2):
        walk_up.decision(hand(2, 2), other, is_same=True)()
    assert checked_in(desk) == [(other.subject_id, "by_eye")]


def test_a_false_claim_is_logged_with_both_records_and_checks_nobody_in(desk, hand):
    set_alert_by_id(desk, "second", "Do not admit")
    answer = verify(desk, "first", hand(2, 1), check_ins=HandCheckIns())
    assert (answer.decision, answer.owner.candidate.subject_id) == ("no_match", "second")
    assert answer.alert == "Do not admit" and "second" not in answer.reason
    assert latest(desk) == ("verify", "someone_else", "first", "second")
    assert not WalkUp(desk).note_answer(hand(2, 1), answer).may_be_stranger
    assert checked_in(desk) == []


def test_no_owner_is_named_whom_a_search_would_not_name(desk, hand):
    enroll(desk, "twin", hand(2, 1), "Door access", judge=always_flag)
    for probe in (hand(3), hand(2, 2)):
        assert verify(desk, "first", probe).owner is None
        assert latest(desk) == ("verify", "no_match", "first", None)


def test_the_enrolled_picture_matches_but_checks_nobody_in(desk, hand):
    Image.open(io.BytesIO(hand(1).original)).save(copy := io.BytesIO(), "BMP")
    for probe in (hand(1), analyse(copy.getvalue(), Parameters())):
        answer = identify(desk, probe, check_ins=HandCheckIns())
        assert answer.decision == "match" and answer.is_enrolled_picture
    assert checked_in(desk) == []
