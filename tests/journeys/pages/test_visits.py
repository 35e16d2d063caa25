"""Both hands in one visit, retakes, names in the place of ids, and what a restart keeps."""

import pytest

from tests.journeys.driver import PASSPHRASE
from workstation.capture.scanner.scanning import missing
from workstation.workflows.subjects.roster import read_roster, store_roster
from workstation.workflows.visits.routine import Routine, set_routine

ROSTER = "id,name,group,born\nA7,Person One,Blue,1990\nB1,Person Two,Red,1971\nB2,Person Two,Red,1984\n"


@pytest.fixture
def listed(operator, tmp_path):
    (roster := tmp_path / "roster.csv").write_text(ROSTER)
    store_roster(operator.page.context.desk, read_roster(roster))
    return operator


def sample_names(operator, subject_id):
    return [it.file_name for it in operator.page.context.desk.samples(subject_id)]


@pytest.mark.skipif(bool(missing()), reason="needs python-sane")
def test_both_hands_take_eight_keys_and_a_restart_keeps_routine_and_wording(listed, hand_file):
    operator = listed
    operator.click(operator.page.samples.settings)
    dialog = operator.face_dialog()
    operator.press("Space")
    operator.click(dialog.confirm)
    operator.face(operator.window)
    operator.choose_scanner()
    operator.admit("somebody", "Exam entry")
    operator.quit()
    operator.start()
    operator.keys_pressed = 0
    operator.admit("person one", "")
    for side, headline in (("right", "Now the left hand"), ("left", "A7 is enrolled")):
        for sample in range(3):
            operator.scan(hand_file(1, sample, side))
        assert operator.headline == headline
    desk = operator.page.context.desk
    assert operator.keys_pressed == 8 and operator.stored() == {"A7": 6}
    assert all(it.names_subject for it in desk.samples("A7"))
    assert [it.purpose for it in desk.consents(desk.subject("A7"))] == ["Exam entry"]


def test_somebody_with_one_hand_finishes_early(operator, hand_file):
    set_routine(operator.page.context.desk, Routine(2, 1))
    operator.admit("7")
    operator.drop(hand_file(1))
    operator.drop(hand_file(1, 1))
    assert operator.headline == "Now the left hand" and "same hand" in operator.detail
    operator.press("E")
    assert operator.headline == "7 is enrolled" and operator.stored() == {"7": 1}


@pytest.mark.parametrize("bursts", [("1", "0"), ("x",), ("2048",)])
def test_an_id_typed_during_an_unfinished_visit_ends_it(operator, hand_file, bursts):
    set_routine(operator.page.context.desk, Routine(2, 1))
    operator.admit("7")
    operator.drop(hand_file(1))
    operator.press("Return")
    assert operator.headline == "Now the left hand"
    for keys in bursts:
        operator.type(keys)
    operator.press("Return")
    operator.press("Return")
    assert operator.headline == "Type the id again" and "7 has 1 of 2 samples" in operator.detail
    operator.drop(hand_file(2, 0, "left"))
    assert operator.stored() == {"7": 1}


def test_a_sample_is_retaken_or_deleted_until_the_next_person(operator, hand_file):
    files = [hand_file(1, it) for it in range(4)]
    operator.admit("7")
    operator.drop(*files[:3])
    operator.press("Ctrl+Up")
    operator.press("Ctrl+T")
    assert operator.headline == "Take that sample again" and operator.stored() == {"7": 3}
    operator.drop(files[3])
    assert operator.headline == "7 is enrolled"
    assert sample_names(operator, "7") == [files[it].name for it in (0, 2, 3)]
    operator.click(operator.page.samples.rows[0].slots[0])
    operator.press("Ctrl+D")
    assert (operator.headline, operator.page.form.subject.text()) == ("Sample deleted", "7")
    assert sample_names(operator, "7") == [files[it].name for it in (2, 3)]
    operator.press("E")
    operator.type("8")
    operator.press("Ctrl+D")
    assert operator.stored() == {"7": 2}


def test_a_walk_ins_record_goes_with_its_only_sample_and_the_visit_goes_on(operator, hand_file):
    operator.admit("7")
    operator.drop(hand_file(1))
    assert "another photo" in operator.detail
    operator.press("Ctrl+D")
    assert operator.headline == "Sample deleted" and operator.stored() == {}
    operator.wait_for(lambda: operator.window.sidebar.gallery.text().endswith(": 0"))
    operator.drop(hand_file(1, 1))
    assert operator.stored() == {"7": 1}


def test_on_the_desk_the_person_can_read_whose_consent_is_asked(listed):
    listed.press("F4")
    listed.badge("A7")
    listed.settle()
    assert listed.headline == "Does A7 consent?\nPerson One"


def test_namesakes_are_told_apart_and_a_new_id_must_be_chosen(listed, hand_file):
    operator, form = listed, listed.page.form
    operator.admit("Person Two", "")
    assert operator.headline == "Which of these 2 people?"
    lines = [form.suggestions.topLevelItem(it).text(1) for it in range(2)]
    assert lines == ["Person Two\n1971 · Red", "Person Two\n1984 · Red"]
    for key in ("Down", "Down", "Return"):
        operator.press(key)
    assert (operator.headline, form.details.text()) == ("Does B2 consent?", "Red · 1984")
    operator.press("Ctrl+N")
    operator.badge("a7")
    operator.settle()
    assert operator.headline == "Does A7 consent?" and "Found by “a7”" in form.state.text()
    operator.fill(form.subject, "a7")
    operator.settle()
    for key in ("Down", "Down", "Return"):
        operator.press(key)
    operator.enter("Door access")
    operator.drop(hand_file(1))
    assert operator.stored() == {"a7": 1}


def test_a_walk_in_is_named_on_request_and_the_next_is_not(operator, hand_file):
    form, desk = operator.page.form, operator.page.context.desk
    operator.enter("w1")
    assert not form.walk_in.isVisible()
    operator.press("Ctrl+Shift+N")
    operator.enter("Walk Inn")
    operator.enter("Door access")
    operator.drop(hand_file(1))
    assert desk.subject("w1").name == "Walk Inn"
    operator.fill(form.walk_in, "Walk In")
    operator.press("Ctrl+N")
    operator.admit("w2", "")
    operator.drop(hand_file(2))
    assert [it.name for it in desk.subjects()] == ["Walk In", ""]


def test_a_strong_duplicate_waits_behind_the_lock_for_a_supervisor(operator, hand_file):
    desk = operator.page.context.desk
    operator.admit("first")
    operator.drop(hand_file(1))
    operator.press("Ctrl+N")
    desk.role = "operator"
    operator.admit("second", "")
    operator.drop(hand_file(1, 1))
    assert "D needs a supervisor" in operator.detail
    operator.press("D")
    assert operator.headline == "A supervisor must decide" and operator.stored() == {"first": 1}
    operator.press("Ctrl+Shift+L")
    desk.role = "supervisor"
    operator.enter(PASSPHRASE)
    assert operator.headline == "Already enrolled as first?" and "supervisor" not in operator.detail
    operator.press("D")
    assert operator.stored() == {"first": 1, "second": 1}
