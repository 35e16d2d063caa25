"""What an edit changed goes with the person, wherever in the log it stands."""

import pytest

from tests.workflows.subjects.test_erasure import plain_pages
from workstation.storage import audit_changes
from workstation.storage.people import alerts, roster, subjects
from workstation.workflows import audit
from workstation.workflows.audit import Change
from workstation.workflows.subjects.detail_editing import set_alert
from workstation.workflows.subjects.erasure import erase
from workstation.workflows.subjects.record_merging import merge_subjects, undo_merge
from workstation.workflows.subjects.subject_editing import edit_subject

pytestmark = pytest.mark.slow


def person(desk, subject_id, name="", notes=""):
    with desk.database.writing() as connection:
        key = subjects.ensure(connection, subject_id)
        subjects.set_details(connection, key, subject_id, name, notes)
    return key


def log_edit(desk, key, *changes):
    with desk.database.writing() as connection:
        audit.record(desk, connection, "edit", key, changes=changes)


def last_changes(desk):
    return audit.entries(desk, action="edit")[0].changes


def erase_without_trace(desk, key, *words):
    assert all(it.encode() in plain_pages(desk.database.path) for it in words[:1])
    assert erase(desk, key).is_wiped
    pages = plain_pages(desk.database.path)
    assert [it for it in words if it.encode() in pages] == []


def test_their_own_values_go_and_the_fields_stay(desk):
    gone = person(desk, "id-gone")
    stays = person(desk, "id-stays")
    for number in range(40):  # enough for pages to split
        log_edit(desk, stays, Change("alert", "", f"alert-stays-{number}"))
        log_edit(desk, gone, Change("Born", "born-gone", "x" * 150 * number, is_column=True))
    erase_without_trace(desk, gone, "born-gone", "x" * 150)
    theirs, other = audit.entries(desk, action="edit", limit=2)
    assert theirs.changes == (Change("Born", None, None, is_column=True, is_withheld=True),)
    assert other.changes == (Change("alert", "", "alert-stays-39"),)


def test_a_mistyped_id_leaves_nothing_in_the_other_record(desk):
    with desk.database.writing() as connection:
        roster.add(connection, {"id-gone": "Name Gone", "id-stays": "Name Stays"})
        mistyped = subjects.ensure(connection, "id-gone")
    log_edit(desk, mistyped, Change("Born", "born-gone", "", is_column=True))
    edit_subject(desk, mistyped, "id-stays", "Name Gone", "")
    erase_without_trace(desk, person(desk, "id-gone", "Name Gone"), "born-gone", "id-gone", "Name Gone")


def test_a_wrong_merge_leaves_nothing_in_the_other_record(desk):
    gone = person(desk, "id-gone", notes="note-gone")
    stays = person(desk, "id-stays")
    merge_subjects(desk, stays, gone)
    log_edit(desk, stays, Change("notes", "note-gone", "note-gone\nlate"))
    undo_merge(desk, stays, gone)
    erase_without_trace(desk, gone, "note-gone", "id-gone")


def test_taking_an_erased_name_out_of_a_note_does_not_log_it(desk):
    gone = person(desk, "id-gone", "Name Gone")
    sister = person(desk, "id-sister", notes="Sister of NAME  gone")
    log_edit(desk, sister, Change("notes", "", "Sister of NAME  gone"))
    erase(desk, gone)
    assert last_changes(desk)[0].is_withheld
    log_edit(desk, sister, Change("notes", "Sister of NAME  gone", ""), Change("name", "", "Sis"))
    assert last_changes(desk) == (Change("notes", None, None, is_withheld=True), Change("name", "", "Sis"))


def test_nor_does_lifting_an_alert_or_emptying_a_field(desk):
    gone = person(desk, "12", "Name Gone")
    warned, guest, unrelated = (person(desk, it) for it in ("a", "b", "c"))
    with desk.database.writing() as connection:
        alerts.put(connection, warned, "Uses the badge 12.")
        texts = [(guest, "guest of name gone"), (unrelated, "1990-12-05 12.3.1990 120")]
        connection.executemany("INSERT INTO field_texts VALUES (?, ?)", texts)
    erase(desk, gone)
    for key, is_withheld in ((warned, True), (guest, True), (unrelated, False)):
        set_alert(desk, key, "Ask for a card")
        assert last_changes(desk)[0].is_withheld == is_withheld


def test_a_removed_column_leaves_the_log(desk):
    log_edit(desk, person(desk, "a"), Change("Faith", "x", "y", is_column=True), Change("name", "", "Ann"))
    with desk.database.writing() as connection:
        audit_changes.forget_column(connection, "FAITH")
    assert [it.after for it in last_changes(desk)] == [None, "Ann"]


def test_an_edit_of_no_subject_keeps_no_text(desk):
    log_edit(desk, None, Change("alert", "", "only on the roster"))
    assert last_changes(desk) == (Change("alert", None, None, is_withheld=True),)
