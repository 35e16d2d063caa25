"""What a verdict says and does: check-ins, the record, alerts, false claims and the operator's rulings."""

import re
from dataclasses import replace

import pytest

from tests.checked_in import checked_in, give_seat
from tests.journeys.camera.room import store, words_on_show
from workstation.detection.doubts import Doubt
from workstation.storage.people import roster
from workstation.workflows.samples import analysis
from workstation.workflows.subjects.detail_editing import set_alert_by_id


@pytest.fixture
def desk(operator, hand_file):
    for subject_id, person in (("one", 1), ("two", 2)):
        store(operator, subject_id, hand_file(person))
    operator.press("Ctrl+2")
    return operator.page.context.desk


@pytest.fixture
def sounds(operator):
    played = []
    operator.window.sounds.play = played.append
    return played


def tone(operator):
    return operator.page.banner.property("tone")


def rule(operator, key, reason):
    operator.press(key)
    operator.face_dialog()
    operator.enter(reason)
    operator.face(operator.window)


def test_a_match_checks_in_once_and_shows_the_record(operator, desk, sounds, hand_file, monkeypatch):
    give_seat(desk, "one", "12")
    operator.drop(hand_file(1, 1))
    [first] = re.findall(r"^Checked in at (\d\d:\d\d)\.\nSeat: 12$", operator.detail)
    assert not operator.page.rulings.offer.isVisible()
    operator.page.choices.method.setFocus()
    operator.press("Down")
    operator.page.stage.setFocus()
    operator.press("H")
    assert operator.page.editor.sample.analysis.corrections
    operator.press("Ctrl+Z")
    assert operator.detail.startswith("Checked in at")
    assert checked_in(desk) == [("one", "match")] and sounds == ["accepted"]

    operator.drop(hand_file(2))
    assert (
        operator.headline == "Match: two" and "very picture" in operator.detail and tone(operator) != "good"
    )

    detect = analysis.detect
    monkeypatch.setattr(analysis, "detect", lambda *given: replace(detect(*given), doubts=(Doubt.BLURRED,)))
    operator.drop(hand_file(1, 2))
    assert operator.detail == f"Already checked in at {first}.\nSeat: 12" and tone(operator) == "warn"
    assert operator.page.banner.icon.name == "repeat"
    assert checked_in(desk) == [("one", "match")] * 2


def test_an_alert_takes_over_and_the_operator_refuses(operator, desk, sounds, hand_file):
    set_alert_by_id(desk, "one", "Do not admit")
    operator.drop(hand_file(1, 1))
    assert (operator.headline, tone(operator)) == ("Alert: Do not admit\none", "bad")
    operator.press("C")
    operator.press("S")
    assert operator.headline.startswith("Alert") and checked_in(desk) == [] and sounds == ["refused"]
    rule(operator, "X", "Barred")
    assert operator.headline == "Refused: one" and checked_in(desk) == [("one", "refused")]
    set_alert_by_id(desk, "one", long_alert := "Admit only when a supervisor has seen their papers")
    operator.drop(hand_file(1, 1))
    assert operator.headline == "Alert\none" and long_alert in operator.detail


def test_a_long_alert_is_shown_whole_on_a_laptop(operator, desk, hand_file):
    def is_whole(words):
        return words.height() >= words.heightForWidth(words.width())

    page = operator.page
    operator.window.showNormal()
    operator.window.resize(1366, 728)
    operator.settle()
    set_alert_by_id(desk, "one", "Send them to the office on the second floor. " * 11)
    operator.drop(hand_file(1, 1))
    assert is_whole(page.banner.detail) and not page.comparison.views.isVisible()
    operator.press("A")
    assert is_whole(operator.face_dialog().alert)
    operator.press("Esc")
    operator.face(operator.window)
    operator.drop(hand_file(2, 1))
    assert page.comparison.views.isVisible()


def test_somebody_who_is_only_on_the_roster_is_admitted_by_their_badge(operator, desk):
    with desk.database.writing() as connection:
        roster.add(connection, {"late": "Late Comer"})
    operator.badge("late")
    operator.settle()
    assert operator.headline == "Not verified" and operator.page.rulings.offer.isVisible()
    rule(operator, "A", "Passport")
    assert operator.headline == "Admitted: late\nLate Comer" and checked_in(desk) == [("late", "admitted")]


def test_a_false_claim_is_told_and_a_failed_one_is_admitted_by_other_proof(operator, desk, hand_file):
    operator.badge("one")
    operator.drop(hand_file(2, 1))
    assert operator.headline == "Someone else’s hand" and "hand of two" in operator.detail
    assert not operator.window.commands["enroll_stranger"].isEnabled()
    operator.badge("one")
    operator.drop(hand_file(3))
    assert operator.page.rulings.offer.isVisible()
    rule(operator, "A", "Passport")
    assert (operator.headline, tone(operator)) == ("Admitted: one", "good")
    assert checked_in(desk) == [("one", "admitted")]
    operator.drop(hand_file(2, 1))
    assert operator.headline == "Match: two"


def test_the_desk_layout_decides_a_close_call_with_no_method_or_score(operator, desk, hand_file):
    store(operator, "twin", hand_file(2, 1))
    choices = operator.page.choices
    for _ in range(2):
        choices.method.setFocus()
        operator.press("Down")
    assert not choices.gallery.method.is_calibrated
    operator.press("F4")
    operator.drop(hand_file(2, 2))
    assert operator.headline == "Not sure" and operator.page.pair.isVisible()
    assert not (choices.method.isVisible() or operator.page.comparison.isVisible())
    assert not {"two", "twin"} & set(words_on_show(operator))
    operator.press("S")
    [(confirmed, how)] = checked_in(desk)
    assert (operator.headline, how) == (f"Confirmed: {confirmed}", "by_eye")


def test_an_operator_reads_the_risk_but_cannot_change_it(operator, desk):
    risk = operator.page.choices.risk
    assert risk.isEnabled()
    desk.role = "operator"
    operator.window.lock.changed.emit()
    assert risk.isVisible() and not risk.isEnabled() and "supervisor" in risk.toolTip()
