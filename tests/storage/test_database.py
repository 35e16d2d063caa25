import sqlite3
import stat
from contextlib import closing

import pytest
import sqlcipher3

from workstation.storage import schema
from workstation.storage.database import Database
from workstation.storage.errors import StorageError, WrongPassphraseError
from workstation.storage.hands import samples
from workstation.storage.people import subjects


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def refusal(path, passphrase="secret"):
    before = contents(path.parent)
    with pytest.raises(StorageError) as caught:
        Database(path, passphrase)
    assert contents(path.parent) == before
    return caught.value


def test_every_file_is_private_and_encrypted(database, new_sample, tmp_path):
    with database.writing() as connection:
        samples.add(connection, new_sample("telltale", b"telltale" * 5000), None)
    assert set(contents(tmp_path)) == {"desk.db", "desk.db-wal", "desk.db-shm"}
    for path in tmp_path.iterdir():
        assert stat.S_IMODE(path.stat().st_mode) == 0o600
        assert b"telltale" not in path.read_bytes()
        assert b"SQLite" not in path.read_bytes()


@pytest.mark.parametrize(("pragma", "value"), [("synchronous", 2), ("secure_delete", 1), ("temp_store", 2)])
def test_commits_are_durable_and_leave_no_traces(database, pragma, value):
    with database.reading() as connection:
        assert connection.execute(f"PRAGMA {pragma}").fetchone() == (value,)


@pytest.mark.parametrize("passphrase", ["wrong", ""])
def test_wrong_passphrase_is_refused_quietly(database, capfd, passphrase):
    database.close()
    assert isinstance(refusal(database.path, passphrase), WrongPassphraseError)
    assert capfd.readouterr().err == ""


def test_any_character_may_be_in_a_passphrase_or_path(tmp_path):
    path, passphrase = tmp_path / "a?b#c %41 手.db", 'it\'s "é"; -- \0 \udcff 手\n'
    Database.create(path, passphrase).close()
    Database(path, passphrase.replace("é", "e\u0301")).close()
    assert isinstance(refusal(path, passphrase[:-1]), WrongPassphraseError)


def test_no_database_is_made_without_a_passphrase(tmp_path):
    with pytest.raises(StorageError, match="empty"):
        Database.create(tmp_path / "desk.db", "")
    assert not contents(tmp_path)


def test_newer_format_is_refused(database):
    with database.writing() as connection:
        connection.execute("PRAGMA user_version = 99")
    database.close()
    assert "newer Crease" in str(refusal(database.path))


@pytest.mark.parametrize("data", [b"", b"file,subject\n", bytes(range(256)) * 32])
def test_other_files_are_refused(tmp_path, data):
    (tmp_path / "other").write_bytes(data)
    assert "not a Crease database" in str(refusal(tmp_path / "other"))


@pytest.mark.parametrize("engine", [sqlite3, sqlcipher3])
def test_another_programs_database_is_refused(tmp_path, engine):
    with closing(engine.connect(str(tmp_path / "other.db"))) as connection:
        connection.executescript("PRAGMA key = 'secret'; CREATE TABLE notes (text)")
    error = refusal(tmp_path / "other.db")
    assert "not a Crease database" in str(error)
    assert not isinstance(error, WrongPassphraseError)


def test_opening_does_not_create(tmp_path):
    assert "no database" in str(refusal(tmp_path / "missing.db"))


def test_creating_never_replaces(database, new_sample):
    with database.writing() as connection:
        samples.add(connection, new_sample(), None)
    with closing(Database.create(database.path, "secret")) as second, second.reading() as connection:
        assert subjects.count(connection) == 1


def test_a_migration_runs_whole_or_not_at_all(database, monkeypatch):
    database.close()
    first, step = schema.MIGRATIONS, "CREATE TABLE later (value)"
    monkeypatch.setattr(schema, "MIGRATIONS", (*first, (step, "NONSENSE")))
    refusal(database.path)
    monkeypatch.setattr(schema, "MIGRATIONS", (*first, (step,)))
    with closing(Database(database.path, "secret")) as migrated, migrated.reading() as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (len(first) + 1,)
        assert connection.execute("SELECT count(*) FROM later").fetchone() == (0,)


def test_a_full_disk_stores_nothing_of_the_sample(database, new_sample):
    with database.reading() as connection:
        connection.execute("PRAGMA max_page_count = 50")
    with pytest.raises(StorageError, match="disk has room"), database.writing() as connection:
        samples.add(connection, new_sample(original=bytes(10**6)), None)
    with database.reading() as connection:
        assert subjects.count(connection) == 0
