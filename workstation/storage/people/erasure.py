"""Removing a person from the file for good, and the tombstones that keep them from coming back."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress

from workstation.storage import audit, copies, files, policy, unfinished_import
from workstation.storage.check_ins import transfer as check_ins
from workstation.storage.database import Connection, Database
from workstation.storage.errors import StorageError
from workstation.storage.people import former_names, record_ids, subjects

_PICTURE = "picture:"  # begins a tombstone that is no record id


def picture_tombstone(digest: bytes) -> str:
    """One-way, and not the picture's own SHA-256, which other programs may have on record."""
    return _PICTURE + hashlib.sha256(b"Crease erased picture" + digest).hexdigest()


def is_of_picture(tombstone: str) -> bool:
    return tombstone.startswith(_PICTURE)


def has_picture_tombstones(connection: Connection) -> bool:
    query = f"SELECT 1 FROM tombstones WHERE record_id GLOB '{_PICTURE}*'"
    return connection.execute(query).fetchone() is not None


def erase_subject(connection: Connection, key: int, operator: str, of_samples: Iterable[str]) -> None:
    """Follow the transaction with `wipe`. `of_samples` are the tombstones that their samples leave."""
    audit.add(connection, operator, "erase", "", key, None)
    add_tombstones(connection, [*record_ids.of_subject(connection, key), *of_samples])
    former_names.blank_borrowed(connection, key)
    subjects.remove(connection, key)
    check_ins.overwrite_traces(connection)
    unfinished_import.set_plan(connection, None)  # resuming it could bring them back
    copies.forget_unheld(connection)
    note_erasure(connection)


def erase_sample(connection: Connection, key: int) -> None:
    """One that was found to be an erased person's. Follow the transaction with `wipe`."""
    if connection.execute("DELETE FROM samples WHERE key = ?", (key,)).rowcount:
        note_erasure(connection)


def add_tombstones(connection: Connection, ids: Iterable[str]) -> None:
    connection.executemany("INSERT OR IGNORE INTO tombstones (record_id) VALUES (?)", ((it,) for it in ids))


def tombstones(connection: Connection) -> set[str]:
    return {record_id for (record_id,) in connection.execute("SELECT record_id FROM tombstones")}


def is_erased(connection: Connection, ids: Iterable[str]) -> bool:
    query = "SELECT 1 FROM tombstones WHERE record_id = ?"
    return any(connection.execute(query, (it,)).fetchone() for it in ids)


def count(connection: Connection) -> int:
    """It grows with every erasure."""
    return policy.get(connection, "erasures") or 0


def wipe(database: Database, wait_s: float = 0) -> bool:
    """Clears the earlier versions of erased pages. If it cannot yet, a later call does."""
    with suppress(StorageError, OSError):  # the erasure itself stands, and a read-only file must still open
        with database.reading() as connection:
            erased = count(connection)
            wiped = policy.get(connection, "wiped") or 0
        if erased <= wiped:
            return True
        files.remove_drafts(database.path)
        if database.empty_wal(wait_s):
            with database.writing() as connection:
                policy.put(connection, "wiped", erased)
            return True
    return False


def note_erasure(connection: Connection) -> None:
    policy.put(connection, "erasures", count(connection) + 1)
