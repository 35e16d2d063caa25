"""The roster, badges, the count of keys, and the questions about duplicates and mismatches."""

import threading

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit

from workstation.capture.scanner.scanning import missing
from workstation.ui.pages.page import SamplePage
from workstation.workflows import audit
from workstation.workflows.recognition.duplicates import find_duplicates, flagged_duplicates
from workstation.workflows.subjects.subject_editing import edit_field


@pytest.fixture
def listed(operator, tmp_path):
    (roster := tmp_path / "roster.csv").write_text("ID;Name\n007;Person One\n008;Person Two\n009;<b>x</b>\n")
    operator.press("Ctrl+R")
    operator.face_dialog().findChild(QLineEdit).setFocus()
    operator.enter(str(roster))
    operator.face(operator.window)
    assert operator.headline == "Roster imported"
    return operator


@pytest.fixture
def with_first(operator, hand_file):
    operator.admit("first")
    operator.drop(hand_file(1))
    operator.press("Ctrl+N")
    return operator


def decisions(operator):
    return [entry.outcome for entry in audit.entries(operator.page.context.desk, action="decision")]


@pytest.mark.skipif(bool(missing()), reason="needs python-sane")
def test_a_person_takes_at_most_eight_keys_however_they_are_named(listed, hand_file):
    operator, keys = listed, []
    operator.choose_scanner()

    def pick():
        operator.type("two pers")
        operator.settle()
        operator.press("Down")
        operator.enter()

    for person, name in enumerate((lambda: operator.enter("new"), pick, lambda: operator.badge("007")), 1):
        operator.keys_pressed = 0
        name()
        operator.enter("Door access" if person == 1 else "")
        for sample in range(3):
            operator.scan(hand_file(person, sample))
        keys.append(operator.keys_pressed)
        assert operator.page.form.subject.hasFocus()
    assert keys == [5, 6, 4]
    assert operator.stored() == {"007": 3, "008": 3, "new": 3}
    assert operator.page.context.desk.subject("008").name == "Person Two"


def test_a_typed_id_is_not_swapped_for_one_that_holds_it(listed):
    listed.type("00")
    listed.settle()
    assert listed.page.form.suggestions.topLevelItemCount() == 3
    listed.enter()
    assert listed.page.form.subject.text() == "00"
    assert "Not on the roster" in listed.page.form.state.text()


def test_a_badge_never_acts_as_keys(operator, doubtful_file):
    operator.admit("first")
    operator.drop(doubtful_file)
    triggered = []
    for name, action in operator.window.commands.items():
        action.triggered.connect(lambda *_, name=name: triggered.append(name))
    operator.badge("k r1-hS")
    operator.settle()
    assert (operator.headline, operator.page.form.subject.text()) == ("Another badge was scanned", "k r1-hS")
    operator.press("Ctrl+3")
    operator.badge("cxd")
    operator.settle()
    assert triggered == ["page_3"] and operator.stored() == {}


def test_a_badge_during_a_sample_puts_the_hand_under_nobody(operator, hand_file, monkeypatch):
    release, analyse = threading.Event(), SamplePage.analyse
    monkeypatch.setattr(SamplePage, "analyse", lambda *given: release.wait(30) and analyse(*given))
    operator.admit("first")
    operator.drop(hand_file(1), wait=False)
    operator.badge("0413")
    release.set()
    operator.press("Space")
    operator.enter()
    operator.press("K")
    assert operator.stored() == {}
    operator.drop(hand_file(2))
    assert operator.stored() == {"0413": 1}


def test_a_badge_is_neither_a_consent_nor_the_end_of_an_id(with_first, hand_file):
    operator, form = with_first, with_first.page.form
    operator.type("04")
    for _ in range(2):
        operator.badge("0412")
        assert (form.subject.text(), form.consent.text()) == ("0412", "Door access")
        assert form.agree.isEnabled()
    operator.badge("0413")
    assert (operator.headline, form.subject.text()) == ("Two ids at once", "")
    operator.enter()
    operator.drop(hand_file(2))
    assert operator.stored() == {"first": 1}


def test_a_duplicate_who_is_the_same_goes_on_under_their_record(with_first, hand_file):
    operator, pair = with_first, with_first.page.pair
    operator.admit("second", "")
    operator.drop(hand_file(1, 1))
    assert operator.headline == "Already enrolled as first?" and operator.stored() == {"first": 1}
    assert (pair.first.title.text(), pair.second.title.text()) == ("Now, as second", "first")
    assert pair.isVisible() and pair.second.photo.pixels is not None
    operator.press("S")
    operator.drop(hand_file(1, 2))
    assert operator.stored() == {"first": 3} and decisions(operator) == ["same"]


def test_a_duplicate_who_is_different_is_asked_about_once(with_first, hand_file):
    with_first.admit("second", "")
    with_first.drop(hand_file(1, 1), hand_file(1, 2))
    with_first.press("D")
    assert with_first.stored() == {"first": 1, "second": 2} and decisions(with_first) == ["different"]
    desk = with_first.page.context.desk
    for find in (flagged_duplicates, find_duplicates):
        assert [(it.second.id, it.is_judged_different) for it in find(desk)] == [("second", True)]


def abandoned(desk):
    return [(it.subject.subject_id, it.outcome) for it in audit.entries(desk, action="abandoned")]


@pytest.fixture
def asked(with_first, hand_file):
    with_first.admit("second", "")
    with_first.drop(hand_file(1, 1), hand_file(1, 2))
    assert with_first.headline == "Already enrolled as first?" and "Strong likeness" in with_first.detail
    return with_first


@pytest.mark.parametrize("by_key", [True, False])
def test_a_duplicate_can_be_refused(asked, by_key):
    asked.press("X") if by_key else asked.click(asked.page.refuse)
    assert asked.headline == "Enrollment refused" and asked.page.form.subject.text() == ""
    assert asked.stored() == {"first": 1} and not asked.page.refuse.isVisible()
    assert abandoned(asked.page.context.desk) == [("first", "refused")]


@pytest.mark.parametrize("way", ["Esc", "Ctrl+N", "Ctrl+2", "Ctrl+Shift+L", "badge", "close"])
def test_walking_away_from_a_duplicate_is_logged_once(asked, way):
    if way == "close":
        asked.quit()
        asked.start()
    elif way == "badge":
        asked.badge("third")
        asked.settle()
    else:
        asked.press(way)
    assert abandoned(asked.page.context.desk) == [("first", "")]
    assert asked.stored() == {"first": 1}


@pytest.mark.parametrize("key", ["S", "D"])
def test_an_answered_duplicate_is_not_abandoned(asked, key):
    asked.press(key)
    asked.press("Esc")
    assert abandoned(asked.page.context.desk) == []


def test_a_second_hand_that_was_confirmed_names_its_subject(with_first, hand_file):
    with_first.admit("first", "")
    with_first.drop(hand_file(1, 0, "left"))
    with_first.press("S")
    with_first.press("Ctrl+2")
    with_first.drop(hand_file(1, 1, "left"))
    assert with_first.headline == "Match: first"
    assert len(audit.entries(with_first.page.context.desk, action="vouch")) == 1


@pytest.mark.parametrize(
    ("side", "headline"), [("right", "Not the hand of first?"), ("left", "The other hand of first?")]
)
def test_a_hand_that_the_record_cannot_vouch_for_needs_a_word(with_first, hand_file, side, headline):
    with_first.admit("first", "")
    for key, count in (("Esc", 1), ("D", 1), ("S", 2)):
        with_first.drop(hand_file(2, 0, side))
        assert with_first.headline == headline
        with_first.press(key)
        assert with_first.stored() == {"first": count} and not with_first.page.pair.isVisible()
    assert decisions(with_first) == ["same", "different"]


def test_an_overruled_mismatch_names_nobody_until_it_is_judged(with_first, hand_file):
    operator = with_first
    operator.admit("first", "")
    operator.drop(hand_file(2))
    operator.press("S")
    operator.press("Ctrl+2")
    operator.drop(hand_file(2, 1))
    assert operator.headline == "Not sure" and "unlike that subject" in operator.detail
    operator.press("Ctrl+3")
    assert operator.headline == "Flagged"
    operator.press("Space")
    operator.press("Ctrl+2")
    operator.drop(hand_file(2, 1))
    assert operator.headline == "Match: first"


def test_undo_never_reaches_the_last_person(operator, hand_file):
    operator.admit("first")
    operator.drop(*(hand_file(1, it) for it in range(3)))
    operator.page.stage.setFocus()
    operator.press("H")
    operator.press("R")
    operator.fill(operator.page.form.subject, "second")
    operator.admit("", "")
    operator.drop(hand_file(2))
    operator.press("Ctrl+Z")
    assert not any(it.corrections for it in operator.page.context.desk.samples("first"))


def test_an_id_begun_during_the_last_sample_is_not_taken_in_part(operator, hand_file, monkeypatch):
    monkeypatch.setattr("workstation.ui.pages.enroll.page.TYPING_PAUSE_S", 120)
    operator.page.form.subject.findChild(QTimer).setInterval(120_000)
    operator.admit("first")
    operator.drop(hand_file(1, 0), hand_file(1, 1))
    release, analyse = threading.Event(), SamplePage.analyse
    monkeypatch.setattr(SamplePage, "analyse", lambda *given: release.wait(30) and analyse(*given))
    operator.drop(hand_file(1, 2), wait=False)
    operator.type("7")
    release.set()
    operator.settle()
    operator.enter("89")
    assert operator.page.form.subject.text() == "" and "again" in operator.page.form.state.text()
    operator.enter("789")
    assert operator.headline == "Does 789 consent?"


def test_an_early_space_keeps_the_note_and_a_name_finds_its_subject(with_first):
    operator, desk = with_first, with_first.page.context.desk
    edit_field(desk, desk.subject("first").key, "name", "Person One")
    operator.type("one")
    operator.settle()
    operator.press("Down")
    operator.enter()
    operator.press("Space")
    assert (operator.page.form.subject.text(), operator.page.form.consent.text()) == ("first", "Door access")
