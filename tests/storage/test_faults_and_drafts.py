from pathlib import Path

import pytest
import sqlcipher3

from workstation.storage.database import explained
from workstation.storage.errors import DamagedError, StorageError
from workstation.storage.files import remove_drafts
from workstation.support.private_files import private_draft

CORRUPT_INDEX = 779  # an extended code


def test_damage_is_told_by_its_code_and_not_by_its_words():
    with pytest.raises(StorageError) as raised, explained(Path("desk.db")):
        sqlcipher3.connect(":memory:").execute("SELECT * FROM malformed_or_locked")
    assert not isinstance(raised.value, DamagedError) and "Another program" not in str(raised.value)
    error = sqlcipher3.DatabaseError("other words")
    error.sqlite_errorcode = CORRUPT_INDEX
    with pytest.raises(DamagedError), explained(Path("desk.db")):
        raise error


def test_only_abandoned_drafts_of_the_database_are_removed(tmp_path):
    (folder := tmp_path / "desk").mkdir()
    foreign = {folder / "desk.db.unfinished-notes.txt", folder / "other.db.unfinished-ab_12xyz"}
    for path in (
        *foreign,
        folder / "desk.db.unfinished-ab_12xyz",
        folder / "desk.db.unfinished-ab_12xyz-wal",
    ):
        path.touch()
    with private_draft(folder / "desk.db") as running:
        remove_drafts(folder / "desk.db")
        assert set(folder.iterdir()) == {*foreign, running}
