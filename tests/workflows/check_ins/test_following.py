"""Check-ins stay with their person, whatever happens to the record."""

from contextlib import closing

import pytest

from workstation.detection.records import Parameters
from workstation.storage.people import roster, subjects
from workstation.workflows.access import opening
from workstation.workflows.check_ins import days, lists, retention
from workstation.workflows.check_ins.erasing import erase_unenrolled
from workstation.workflows.check_ins.recording import admit, check_in
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.maintenance.backup import backup
from workstation.workflows.maintenance.merging import merge
from workstation.workflows.maintenance.restoring import restore
from workstation.workflows.subjects.erasure import erase
from workstation.workflows.subjects.record_merging import merge_subjects, undo_merge
from workstation.workflows.subjects.subject_editing import edit_field

pytestmark = pytest.mark.usefixtures("quick_keys", "clock")


def arrivals(desk):
    today = lists.Selection("arrivals", days.Period.of(days.today()))
    return sorted((it.person.id, it.what.reason) for it in lists.every_line(desk, today))


def add_record(desk, subject_id):
    with desk.database.writing() as connection:
        return subjects.ensure(connection, subject_id)


def test_through_enrollment_and_a_changed_id(desk, keys):
    first = admit(desk, "009", "listed")
    key = add_record(desk, "009")
    assert check_in(desk, key, "match").earlier == first.time
    edit_field(desk, key, "id", "X9")
    add_record(desk, "009")
    assert arrivals(desk) == [("X9", ""), ("X9", "listed")]
    erase(desk, key)
    assert arrivals(desk) == []


def test_an_enrollment_under_a_mistyped_id_gives_them_back(desk, keys):
    admit(desk, "009", "Cy's")
    admit(desk, "010", "Di's")
    key = add_record(desk, "009")
    admit(desk, "009", "the record's")
    edit_field(desk, key, "id", "010")
    assert arrivals(desk) == [("009", "Cy's"), ("010", "Di's"), ("010", "the record's")]


def test_through_a_merge_of_records_and_its_undoing(desk, keys):
    admit(desk, "007", "kept")
    admit(desk, "009", "listed")
    absorbed = add_record(desk, "009")
    admit(desk, "009", "absorbed")
    merge_subjects(desk, keys["007"], absorbed)
    admit(desk, "007", "later")
    assert [it for it, _ in arrivals(desk)] == ["007"] * 4
    undo_merge(desk, keys["007"], absorbed)
    assert arrivals(desk) == [("007", "kept"), ("007", "later"), ("009", "absorbed"), ("009", "listed")]


def test_another_desks_are_copied_once_and_not_for_the_erased(desk, keys, tmp_path):
    admit(desk, "007", "both")
    backup(desk, path := tmp_path / "other.db")
    with closing(Desk.open(path, "secret", Parameters())) as other:
        for subject_id in ("007", "008", "009", "010"):
            admit(other, subject_id, "there")
        erase(desk, keys["008"])
        erase_unenrolled(desk, "010")
        for _ in range(2):
            merge(desk, path)
            assert arrivals(desk) == [("007", "both"), ("007", "there"), ("009", "there")]
        edit_field(other, add_record(other, "009"), "id", "X9")
        merge(desk, path)
    assert arrivals(desk) == [("007", "both"), ("007", "there"), ("X9", "there")]


@pytest.mark.parametrize("is_enrolled_first", [True, False])
def test_a_restore_brings_back_none_of_somebody_erased_since(desk, keys, tmp_path, is_enrolled_first):
    admit(desk, "009", "goes")
    admit(desk, "010", "stays")
    backup(desk, tmp_path / "backup.db")
    if is_enrolled_first:
        erase(desk, add_record(desk, "009"))
    else:
        assert [it.path.name for it in erase_unenrolled(desk, "009")] == ["backup.db"]
    desk.close()
    restore(desk.database.path, tmp_path / "backup.db", "secret")
    with closing(Desk.open(desk.database.path, "secret", Parameters())) as restored:
        assert arrivals(restored) == [("010", "stays")]


def test_a_subject_is_not_erased_by_halves(desk, keys):
    with pytest.raises(RefusedError, match="is enrolled"):
        erase_unenrolled(desk, "007")
    with desk.database.reading() as connection:
        assert roster.count(connection) == 4


def test_opening_the_database_deletes_what_has_expired(desk, keys, clock):
    admit(desk, "009", "Passport")
    clock("2028-01-01 12:00")
    assert retention.count_older(desk, 1) == 1
    opening.open_given(desk.database.path, "secret", Parameters()).close()
    assert retention.count_older(desk, 1) == 0
