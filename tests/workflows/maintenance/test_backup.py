from contextlib import closing

import keyring
import pytest

from workstation.detection.records import Parameters
from workstation.storage.audit import first_change_after
from workstation.storage.errors import InUseError, StorageError, WrongPassphraseError
from workstation.workflows import audit
from workstation.workflows.access import passphrases
from workstation.workflows.access.passphrase_change import change_passphrase
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.imports import import_plan
from workstation.workflows.maintenance.backup import backup, is_backup_due
from workstation.workflows.maintenance.checking import check
from workstation.workflows.maintenance.merging import merge
from workstation.workflows.maintenance.restoring import MayBeSoundError, restore
from workstation.workflows.recognition.enrollment import enroll
from workstation.workflows.recognition.identification import identify
from workstation.workflows.subjects.erasure import copies_holding, erase
from workstation.workflows.subjects.roster import Roster, look_up, store_roster

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("quick_keys")]


@pytest.fixture
def saved(desk, hand, tmp_path):
    for number in (1, 2):
        enroll(desk, str(number), hand(number), "agreed")
    return backup(desk, tmp_path / "backups" / "first.db").path


def ids_in(path, passphrase="secret"):
    with closing(Desk.open(path, passphrase)) as desk:
        assert check(desk).problems == []
        return [it.id for it in desk.subjects()]


def flip(path, at):
    data = bytearray(path.read_bytes())
    data[at] ^= 1
    path.write_bytes(data)


def test_a_backup_is_one_private_encrypted_file_that_replaces_nothing(desk, saved):
    assert list(saved.parent.iterdir()) == [saved] and saved.stat().st_mode & 0o777 == 0o600
    assert b"agreed" not in saved.read_bytes() and ids_in(saved) == ["1", "2"]
    for taken in (saved, desk.database.path):
        with pytest.raises(RefusedError, match="exists"):
            backup(desk, taken)


def test_the_desk_works_during_a_backup_and_a_cancelled_one_leaves_nothing(desk, saved, hand):
    during = backup(desk, saved.with_name("during.db"), lambda *_: enroll(desk, "3", hand(3), "agreed"))
    assert ids_in(during.path) == ["1", "2"] and desk.subject("3")
    with pytest.raises(ZeroDivisionError):
        backup(desk, saved.with_name("cancelled.db"), lambda *_: 1 / 0)
    assert sorted(saved.parent.iterdir()) == [it.path for it in reversed(copies_holding(desk, 1))]


def test_a_backup_is_due_a_day_after_the_first_change_that_none_holds(desk, hand, tmp_path):
    def two_days_later():
        with desk.database.writing() as connection:
            connection.execute("UPDATE audit SET at = strftime('%Y-%m-%dT%H:%M:%SZ', at, '-2 days')")
        return is_backup_due(desk)

    assert not two_days_later()
    enroll(desk, "1", hand(1), "agreed")
    assert not is_backup_due(desk) and two_days_later()
    backup(desk, tmp_path)
    identify(desk, hand(1, 1))
    assert not two_days_later()


@pytest.mark.smoke
def test_a_restore_keeps_the_old_file_and_revives_nobody(desk, saved, hand):
    path = desk.database.path
    enroll(desk, "3", hand(3), "agreed")
    later = backup(desk, saved.with_name("later.db")).path
    erase(desk, desk.subject("1").key)
    with pytest.raises(InUseError):
        restore(path, saved, "secret")
    desk.close()
    done = restore(path, saved, "secret")
    assert (done.erased_count, done.subject_count, done.knows_erasures) == (1, 1, True)
    assert ids_in(path) == ["2"] and ids_in(done.kept) == ["2", "3"]
    assert path.stat().st_mode & 0o777 == 0o600
    with closing(Desk.open(path, "secret", Parameters())) as restored:
        assert {it.path for it in copies_holding(restored, 2)} == {saved, later, done.kept}
        assert copies_holding(restored, enroll(restored, "4", hand(4), "agreed").subject.key) == []
        assert merge(restored, saved).left_out == 1
        assert audit.entries(restored, action="restore")


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: flip(path, 200),
        lambda path: path.write_bytes(b"cut"),
        lambda path: path.write_bytes(path.read_bytes()[:8192]),
        lambda path: path.write_bytes(bytes(8192)),
    ],
)
def test_a_ruined_database_is_restored_and_kept(desk, saved, damage):
    desk.close()
    damage(path := desk.database.path)
    ruin = path.read_bytes()
    done = restore(path, saved, "secret")
    assert not done.knows_erasures and done.kept.read_bytes() == ruin and ids_in(path) == ["1", "2"]


def test_a_database_that_may_be_sound_is_replaced_only_on_request(desk, saved):
    erase(desk, desk.subject("1").key)
    change_passphrase(desk, "secret", "new", "new")
    desk.close()
    path = desk.database.path
    before = {it: it.read_bytes() for it in path.parent.glob("desk*")}
    with pytest.raises(MayBeSoundError, match="passphrase does not open"):
        restore(path, saved, "secret")
    assert {it: it.read_bytes() for it in path.parent.glob("desk*")} == before
    assert not restore(path, saved, "secret", replaces_unopened=True).knows_erasures


def test_a_database_of_a_newer_format_is_not_taken_for_a_ruined_one(desk, saved):
    with desk.database.writing() as connection:
        connection.execute("PRAGMA user_version = 99")
    desk.close()
    with pytest.raises(MayBeSoundError, match="newer"):
        restore(desk.database.path, saved, "secret")


def test_a_mistyped_first_passphrase_revives_nobody(desk, saved):
    erase(desk, desk.subject("1").key)
    desk.close()
    assert restore(desk.database.path, saved, "secert", backup_passphrase="secret").erased_count == 1


def test_an_erasure_removes_the_copy_that_a_crash_left(desk, saved):
    left = saved.rename(desk.database.path.with_name("desk.db.unfinished-ab_12xyz"))
    erase(desk, desk.subject("1").key)
    assert not left.exists()


def test_a_file_in_use_is_not_replaced_even_without_its_passphrase(desk, saved):
    with pytest.raises(InUseError):
        restore(desk.database.path, saved, "wrong", backup_passphrase="secret")


def test_a_damaged_page_is_found_and_neither_restored_nor_backed_up(desk, saved, tmp_path):
    desk.close()
    before = desk.database.path.read_bytes()
    flip(saved, saved.stat().st_size // 2)
    with pytest.raises(RefusedError, match="failed its check"):
        restore(desk.database.path, saved, "secret")
    assert desk.database.path.read_bytes() == before
    with closing(Desk.open(saved, "secret")) as damaged:
        assert "HMAC" in check(damaged).problems[0]
        with pytest.raises(StorageError):
            backup(damaged, tmp_path / "bad.db")
    assert not (tmp_path / "bad.db").exists()


def test_check_finds_each_kind_of_flaw(desk, hand):
    for number in range(1, 5):
        enroll(desk, str(number), hand(number), "agreed")
    with desk.database.writing() as connection:
        connection.execute("UPDATE originals SET image = x'00' WHERE sample_key = 1")
        connection.execute("UPDATE templates SET template = x'0000' WHERE sample_key = 2")
        connection.execute("DELETE FROM index_entries WHERE sample_key = 3")
        connection.execute("UPDATE index_entries SET subject_key = 1 WHERE sample_key = 4")
    words = ["altered", "cannot be read", "missing from the search index", "is wrong"]
    assert all(word in problem for word, problem in zip(words, check(desk).problems, strict=True))
    connection.execute("PRAGMA foreign_keys = OFF")
    connection.execute("DELETE FROM subjects WHERE key = 1")
    assert "subjects that are gone" in check(desk).problems[0]


def test_a_new_passphrase_replaces_the_old_in_file_and_keyring(desk, saved, hand, monkeypatch):
    path, ring = desk.database.path, {}
    monkeypatch.setattr(passphrases, "keyring_available", lambda: True)
    monkeypatch.setattr(keyring, "set_password", lambda _, name, secret: ring.update({name: secret}))
    monkeypatch.setattr(keyring, "get_password", lambda _, name: ring.get(name))
    passphrases.remember_passphrase(path, "secret")
    with pytest.raises(WrongPassphraseError):
        change_passphrase(desk, "guess", "new", "new")
    with closing(Desk.open(path, "secret")), pytest.raises(InUseError):
        change_passphrase(desk, "secret", "new", "new")
    with pytest.raises(ZeroDivisionError):
        change_passphrase(desk, "secret", "new", "new", lambda *_: 1 / 0)

    assert change_passphrase(desk, "secret", "it's new", "it's new") == "updated"
    enroll(desk, "3", hand(3), "agreed")
    assert ids_in(path, passphrases.recall_passphrase(path)) == ["1", "2", "3"]
    with pytest.raises(WrongPassphraseError):
        Desk.open(path, "secret")
    desk.close()
    restore(path, saved, "it's new", backup_passphrase="secret")
    assert ids_in(path, "it's new") == ["1", "2"]


def test_a_restore_does_not_list_someone_who_came_and_was_erased_after_the_backup(desk, hand, tmp_path):
    store_roster(desk, Roster({"gone": "Name Gone", "expected": "Name Expected"}))
    import_plan.set_unfinished(desk, import_plan.ImportPlan("photos", "file"))
    saved = backup(desk, tmp_path / "saved.db").path
    erase(desk, enroll(desk, "gone", hand(1), "agreed").subject.key)
    desk.close()
    restore(desk.database.path, saved, "secret")
    with closing(Desk.open(desk.database.path, "secret")) as restored:
        assert [it.id for it in look_up(restored, "name").suggestions] == ["expected"]
        assert import_plan.unfinished(restored) is None


@pytest.mark.parametrize("action", ["correction", "accept", "reject", "vouch", "search"])
def test_decisions_on_samples_are_work_that_a_backup_lacks(desk, action):
    with desk.database.writing() as connection:
        audit.record(desk, connection, action)
        assert (first_change_after(connection, 0) is None) == (action == "search")
