import pytest

from workstation.storage.people import duplicates
from workstation.workflows.errors import RefusedError
from workstation.workflows.maintenance.checking import check
from workstation.workflows.recognition.duplicates import flagged_duplicates
from workstation.workflows.recognition.enrollment import always_flag, enroll
from workstation.workflows.recognition.identification import identify
from workstation.workflows.subjects.record_merging import merge_subjects
from workstation.workflows.subjects.roster import Roster, look_up, store_roster
from workstation.workflows.subjects.subject_editing import edit_subject, move_sample

pytestmark = pytest.mark.usefixtures("quick_keys")


def test_an_edited_subject_is_found_by_id_or_name_and_no_id_is_given_twice(desk, hand):
    one, two = (enroll(desk, str(n), hand(n), "agreed").subject for n in (1, 2))
    edited = edit_subject(desk, one.key, " 007 ", "Große  Person", "line 1\r\nline 2")
    assert (edited.id, edited.name, edited.notes) == ("007", "Große Person", "line 1\nline 2")
    assert desk.subjects("GROSSE") == desk.subjects("00") == [edited]
    assert (desk.subject_count("person"), desk.subject_count()) == (1, 2)
    with pytest.raises(RefusedError, match="Another subject"):
        edit_subject(desk, two.key, "007", "", "")


def test_a_moved_sample_is_its_new_subjects_at_once_and_is_checked_against_them(desk, hand):
    wrong, right = enroll(desk, "1", hand(1), "agreed"), enroll(desk, "2", hand(2), "agreed")
    assert identify(desk, hand(1, 1)).candidates[0].subject_id == "1"
    move_sample(desk, wrong.sample_key, right.subject.key)
    assert identify(desk, hand(1, 1)).candidates[0].subject_id == "2"
    assert identify(desk, hand(1, 1)).decision == "review"  # it is unlike that subject's own hand
    assert check(desk).problems == []


def test_merged_records_lose_nothing(desk, hand):
    kept = enroll(desk, "1", hand(1), "first note").subject
    absorbed = enroll(desk, "2", hand(1, 1), "second note", judge=always_flag).subject
    other = enroll(desk, "3", hand(3), "agreed").subject
    edit_subject(desk, kept.key, "1", "Name One", "a")
    edit_subject(desk, absorbed.key, "2", "Name Two", "b")
    with desk.database.writing() as connection:
        duplicates.mark_different(connection, absorbed.key, other.key)
        duplicates.flag(connection, kept.key, other.key, 9)
    merged = merge_subjects(desk, kept.key, absorbed.key)
    assert (merged.sample_count, merged.name, merged.notes) == (2, "Name One", "a\nb\nName Two")
    assert [it.purpose for it in desk.consents(merged)] == ["first note", "second note"]
    assert desk.subject("2") is None
    assert [it.is_judged_different for it in flagged_duplicates(desk)] == [True]
    assert identify(desk, hand(1, 2)).decision == "match"
    assert check(desk).problems == []


def test_a_name_that_came_with_a_mistyped_id_goes_with_it(desk, hand):
    store_roster(desk, Roster({"1": "Name One", "2": "Name Two"}))
    key = enroll(desk, "1", hand(2), "agreed").subject.key
    assert edit_subject(desk, key, "2", "Name One", "").name == "Name Two"
    assert look_up(desk, "1").exact.name == "Name One"
    edit_subject(desk, key, "2", "Typed Name", "")
    assert edit_subject(desk, key, "1", "Typed Name", "").name == "Typed Name"
