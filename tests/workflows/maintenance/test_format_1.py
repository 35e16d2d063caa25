"""What Crease 0.1 stored opens, restores and merges whole. tests/format_1/write.py says what is in it."""

import os
import shutil
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from workstation.detection.corrections import Corrections
from workstation.detection.records import Parameters
from workstation.storage import files, schema
from workstation.storage.database import Database
from workstation.storage.errors import StorageError
from workstation.storage.people import duplicates
from workstation.workflows import audit
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.imports.import_sources import list_source
from workstation.workflows.imports.importing import import_entries
from workstation.workflows.maintenance.backup import backup
from workstation.workflows.maintenance.checking import check, check_copy
from workstation.workflows.maintenance.doctor import check_database
from workstation.workflows.maintenance.merging import merge
from workstation.workflows.maintenance.restoring import restore
from workstation.workflows.recognition.duplicates import flagged_duplicates
from workstation.workflows.recognition.identification import verify
from workstation.workflows.samples.analysis import analyse
from workstation.workflows.subjects.erasure import retention_days
from workstation.workflows.subjects.roster import look_up

pytestmark = pytest.mark.slow

FROZEN = Path(__file__).parents[2] / "format_1"
COUNTS = {"duplicate": 1, "flagged": 3, "kept": 2, "plain": 2, "twin": 1}


@pytest.fixture
def old(tmp_path):
    (tmp_path / "old").mkdir()
    return Path(shutil.copy(FROZEN / "desk.db", tmp_path / "old"))


@pytest.fixture
def medium(old, tmp_path, monkeypatch):
    """The old file on a read-only medium, which must be left as it was, with no copy left anywhere."""
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    is_writable = files.is_writable
    if os.geteuid() == 0:  # whom modes do not bind
        monkeypatch.setattr(files, "is_writable", lambda path: path != old and is_writable(path))
    old.chmod(0o444)
    old.parent.chmod(0o555)
    changed_ns = old.parent.stat().st_mtime_ns
    yield old
    assert old.read_bytes() == (FROZEN / "desk.db").read_bytes()
    assert old.parent.stat().st_mtime_ns == changed_ns
    assert list(scratch.iterdir()) == list(tmp_path.glob("*unfinished*")) == []
    old.parent.chmod(0o755)


def opened(path):
    return closing(Desk.open(path, "secret", Parameters()))


def counts(desk):
    return {it.id: it.sample_count for it in desk.subjects()}


def assert_people_are_whole(desk, hand_png):
    def decision(subject_id, person, side="right"):
        return verify(desk, subject_id, analyse(hand_png(person, 7, side), Parameters())).decision

    assert counts(desk) == COUNTS
    plain = desk.subject("plain")
    assert (plain.name, plain.notes) == ("Name Plain", "A note")
    assert {(it.purpose, it.operator) for it in desk.consents(plain)} == {("Door access", "operator 1")}
    corrected, rejected = desk.samples("plain")
    assert corrected.corrections == Corrections(side="right")
    assert (rejected.review_state, rejected.review_reason) == ("rejected", "Smeared")
    assert {"flagged", "duplicate"} in [{it.first.id, it.second.id} for it in flagged_duplicates(desk)]
    twins = desk.subject("kept").key, desk.subject("twin").key
    with desk.database.reading() as connection:
        assert duplicates.are_different(connection, *twins)
    assert decision("plain", 1) == "match"
    assert decision("duplicate", 2) == "review"
    assert decision("flagged", 3) == "review"
    assert decision("flagged", 4, "left") == "review"
    assert check(desk).problems == []


def assert_desk_is_whole(desk, hand_png):
    assert len(audit.entries(desk, action="enroll")) == 10
    assert audit.entries(desk, action="erase")[0].subject.subject_id is None
    verified = audit.entries(desk, action="verify")[-1].subject
    assert (verified.subject_id, verified.now) == ("", ("kept", ""))  # format 1 did not keep the absorbed id
    assert look_up(desk, "expected").exact.name == "Name Expected"
    assert retention_days(desk) == 365
    assert_people_are_whole(desk, hand_png)


def test_the_frozen_file_is_of_format_1(medium):
    with closing(Database(medium, "secret", "as_stored")) as stored, stored.reading() as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (1,)
    with closing(Database(medium, "secret", "read")) as copy, copy.reading() as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (len(schema.MIGRATIONS),)


def test_it_opens_whole(old, hand_png):
    with opened(old) as desk:
        assert_desk_is_whole(desk, hand_png)


def test_it_is_restored_and_left_untouched(medium, tmp_path, hand_png):
    assert restore(tmp_path / "new.db", medium, "secret").subject_count == len(COUNTS)
    with opened(tmp_path / "new.db") as desk:
        assert_desk_is_whole(desk, hand_png)


def test_it_is_merged_and_left_untouched(medium, desk, hand_png):
    assert merge(desk, medium).added_samples == sum(COUNTS.values())
    assert merge(desk, medium).added_samples == 0
    assert_people_are_whole(desk, hand_png)


def test_on_a_read_only_medium_it_is_read_checked_and_backed_up(medium, tmp_path):
    assert check_copy(medium, "secret").problems == []
    with opened(medium) as desk:
        assert counts(desk) == COUNTS
        assert check(desk).problems == []
        assert backup(desk, tmp_path / "saved.db").subject_count == len(COUNTS)
        with pytest.raises(StorageError, match="may write"), desk.database.writing() as connection:
            connection.execute("DELETE FROM subjects")


def test_the_doctor_does_not_migrate_it(old, monkeypatch):
    monkeypatch.setenv("CREASE_PASSPHRASE", "secret")
    assert "Subjects: 5" in check_database(old).text
    assert [it.read_bytes() for it in old.parent.iterdir()] == [(FROZEN / "desk.db").read_bytes()]


def test_the_file_that_a_restore_keeps_is_not_migrated(old, desk, tmp_path):
    done = restore(old, backup(desk, tmp_path / "saved.db").path, "secret")
    assert done.knows_erasures and done.kept.read_bytes() == (FROZEN / "desk.db").read_bytes()


def test_somebody_whom_it_erased_does_not_come_back_from_its_export(old):
    with opened(old) as desk:
        [(_, outcome)] = import_entries(desk, list_source(FROZEN / "export").entries, "agreed")
        assert "erased" in outcome.reason and counts(desk) == COUNTS


def test_a_damaged_one_is_refused(old, desk):
    data = bytearray(old.read_bytes())
    data[len(data) // 2] ^= 1
    old.write_bytes(data)
    with pytest.raises(RefusedError, match="failed its check"):
        merge(desk, old)
