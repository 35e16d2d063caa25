"""What the window must not pass over in silence."""

import json
import shutil

import pytest

from tests.journeys.maintenance import agree, menu, other_program, put, until
from workstation.storage.hands import samples
from workstation.storage.people import erasure
from workstation.workflows.subjects.subject_editing import edit_field


@pytest.mark.parametrize("was_enrolled", [False, True])
def test_a_renamed_subject_gets_no_second_record(operator, hand_png, hand_file, was_enrolled):
    with other_program(operator) as desk:
        if was_enrolled:
            put(desk, "old", hand_png(1))
        operator.admit("old")
        if not was_enrolled:
            operator.drop(hand_file(1))
        edit_field(desk, desk.subject("old").key, "id", "new")
    until(operator, lambda: operator.headline == "The visit has ended")
    operator.drop(hand_file(1, 1))
    assert operator.stored() == {"new": 1}


def test_a_badge_says_that_it_dropped_a_sample(operator, doubtful_file):
    operator.admit("first")
    operator.drop(doubtful_file)
    operator.badge("second")
    operator.settle()
    assert "was not stored" in operator.detail
    operator.enter()
    operator.badge("third")
    operator.settle()
    assert operator.headline == "Another badge was scanned" and "was not stored" not in operator.detail


def test_a_photo_from_the_export_of_an_erased_record_is_left_out(operator, hand_file, tmp_path):
    picture = shutil.copy(hand_file(1), tmp_path / "exported.png")
    record_id = "ab" * 16
    listed = [{"sha256": samples.digest_of(picture.read_bytes()).hex()}]
    (tmp_path / "subject.json").write_text(json.dumps({"record_ids": [record_id], "samples": listed}))
    with other_program(operator) as desk, desk.database.writing() as connection:
        connection.execute("INSERT INTO tombstones (record_id) VALUES (?)", (record_id,))
        assert erasure.is_erased(connection, [record_id])
    operator.admit("again")
    operator.drop(picture)
    assert "was erased" in operator.detail and operator.stored() == {}


def test_other_names_on_a_roster_and_mentions_of_the_erased_are_listed(operator, hand_png, tmp_path):
    with other_program(operator) as desk:
        put(desk, "1", hand_png(1))
        put(desk, "2", hand_png(2))
        edit_field(desk, desk.subject("1").key, "name", "Name One")
        edit_field(desk, desk.subject("2").key, "notes", "Came with name\none.")
    (roster := tmp_path / "roster.csv").write_text("id,name\n1,Another Name\n")
    operator.page.roster.take(roster)
    operator.settle()
    assert "another name, which stays (1): 1." in operator.detail
    operator.press("Ctrl+4")
    assert not operator.window.commands["undo_merge"].isEnabled()
    menu(operator, "erase")
    agree(operator)
    assert "hold their id or name: 1." in operator.page.deeds.status.text()
