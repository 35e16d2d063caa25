"""Queries on backups and exports: where they went, and whom they hold."""

import json
import os
from collections.abc import Iterable
from pathlib import Path

from workstation.storage.database import Connection
from workstation.storage.records import Copy, CopyKind

_EVERYBODY = 1 << 62
_LAST_KEY = "coalesce((SELECT seq FROM sqlite_sequence WHERE name = '{}'), 0)"


def add(connection: Connection, kind: CopyKind, path: Path, subject_key: int | None = None) -> int:
    """Of one subject, or of everybody who is enrolled until `settle`. Returns the copy's key."""
    last = _EVERYBODY if subject_key is None else 0
    insert = "INSERT INTO copies (kind, path, last_subject_key, last_sample_key) VALUES (?, ?, ?, ?)"
    key = connection.execute(insert, (kind, os.fsencode(path.resolve()), last, last)).lastrowid
    if subject_key is not None:
        add_subject(connection, key, subject_key)
    return key


def add_subject(connection: Connection, key: int, subject_key: int) -> None:
    connection.execute("INSERT OR IGNORE INTO copy_subjects VALUES (?, ?)", (subject_key, key))


def note_source(connection: Connection, path: Path, subject_key: int) -> None:
    """The other database of a merge holds this subject too."""
    add_subject(connection, _source_key(connection, path), subject_key)


def note_picture_source(connection: Connection, path: Path, sample_key: int) -> None:
    """The same, of a picture with no subject."""
    insert = "INSERT OR IGNORE INTO copy_pictures VALUES (?, ?)"
    connection.execute(insert, (sample_key, _source_key(connection, path)))


def _source_key(connection: Connection, path: Path) -> int:
    place = (os.fsencode(path.resolve()),)
    row = connection.execute("SELECT key FROM copies WHERE kind = 'merged' AND path = ?", place).fetchone()
    insert = "INSERT INTO copies (kind, path, last_subject_key, last_sample_key) VALUES ('merged', ?, 0, 0)"
    return row[0] if row else connection.execute(insert, place).lastrowid


def settle(connection: Connection, key: int) -> None:
    """Nobody who is enrolled from now on is in it."""
    connection.execute(
        f"""UPDATE copies SET last_subject_key = min(last_subject_key, {_LAST_KEY.format("subjects")}),
        last_sample_key = min(last_sample_key, {_LAST_KEY.format("samples")}) WHERE key = ?""",
        (key,),
    )


def remove(connection: Connection, key: int) -> None:
    connection.execute("DELETE FROM copies WHERE key = ?", (key,))


def holding(connection: Connection, subject_key: int) -> list[Copy]:
    """Oldest first, each place once."""
    return _copies(connection, _HOLDS, {"subject": subject_key})


def holding_pictures(connection: Connection, sample_keys: Iterable[int]) -> list[Copy]:
    """The same, of any of these pictures with no subject."""
    holds = """last_sample_key >= (SELECT min(value) FROM json_each(:keys)) OR key IN
        (SELECT copy_key FROM copy_pictures WHERE sample_key IN (SELECT value FROM json_each(:keys)))"""
    return _copies(connection, holds, {"keys": json.dumps(list(sample_keys))})


def _copies(connection: Connection, condition: str, values: dict[str, object]) -> list[Copy]:
    query = f"SELECT kind, path, max(made_at) FROM copies WHERE {condition} GROUP BY path ORDER BY max(key)"
    rows = connection.execute(query, values)
    return [Copy(kind, Path(os.fsdecode(path)), made_at) for kind, path, made_at in rows]


_HOLDS = """last_subject_key >= :subject
    OR last_sample_key >= (SELECT min(key) FROM samples WHERE subject_key = :subject)
    OR key IN (SELECT copy_key FROM copy_subjects WHERE subject_key = :subject)"""


def pass_on(connection: Connection, from_key: int, to_key: int) -> None:
    """A sample changes its subject, and may be in any export of the old one."""
    insert = "INSERT OR IGNORE INTO copy_subjects SELECT ?, copy_key FROM copy_subjects WHERE subject_key = ?"
    connection.execute(insert, (to_key, from_key))


def pass_on_picture(connection: Connection, sample_key: int, subject_key: int) -> None:
    """A picture gets its first subject."""
    removal = "DELETE FROM copy_pictures WHERE sample_key = ? RETURNING copy_key"
    for (key,) in connection.execute(removal, (sample_key,)).fetchall():
        add_subject(connection, key, subject_key)


def inherit(connection: Connection, absorbed_key: int, kept_key: int) -> None:
    insert = f"INSERT OR IGNORE INTO copy_subjects SELECT :kept, key FROM copies WHERE {_HOLDS}"
    connection.execute(insert, {"subject": absorbed_key, "kept": kept_key})


def keys_naming(connection: Connection, subject_key: int) -> list[int]:
    """The copies that are noted for this subject in particular."""
    query = "SELECT copy_key FROM copy_subjects WHERE subject_key = ?"
    return [key for (key,) in connection.execute(query, (subject_key,))]


def name_only_in(connection: Connection, subject_key: int, copy_keys: Iterable[int]) -> None:
    connection.execute("DELETE FROM copy_subjects WHERE subject_key = ?", (subject_key,))
    insert = "INSERT OR IGNORE INTO copy_subjects SELECT ?, key FROM copies WHERE key = ?"
    connection.executemany(insert, [(subject_key, key) for key in copy_keys])


def forget_unheld(connection: Connection) -> None:
    """The folder of one person's export is often named after them."""
    connection.execute(
        """DELETE FROM copies WHERE last_subject_key = 0
        AND NOT EXISTS (SELECT 1 FROM copy_subjects WHERE copy_key = copies.key)
        AND NOT EXISTS (SELECT 1 FROM copy_pictures WHERE copy_key = copies.key)"""
    )


def described(connection: Connection) -> list[tuple[Copy, bool, list[str]]]:
    """For another database: each copy, whether it is of everybody, and else the record ids in it."""
    rows = connection.execute(
        """SELECT kind, path, made_at, last_subject_key > 0, (SELECT group_concat(record_id, ' ')
        FROM copy_subjects JOIN subjects ON subjects.key = subject_key WHERE copy_key = copies.key)
        FROM copies ORDER BY key"""
    )
    return [
        (Copy(kind, Path(os.fsdecode(path)), made_at), bool(is_whole), (held or "").split())
        for kind, path, made_at, is_whole, held in rows
    ]


def adopt(connection: Connection, copy: Copy, is_whole: bool, subject_keys: list[int]) -> None:
    """One that the database before a restore knew of."""
    path = os.fsencode(copy.path)
    last = _EVERYBODY * is_whole
    known = "SELECT key FROM copies WHERE kind = ? AND path = ? AND made_at = ?"
    insert = """INSERT INTO copies (kind, path, made_at, last_subject_key, last_sample_key)
        VALUES (?, ?, ?, ?, ?)"""
    row = connection.execute(known, (copy.kind, path, copy.made_at)).fetchone()
    key = row[0] if row else connection.execute(insert, (copy.kind, path, copy.made_at, last, last)).lastrowid
    settle(connection, key)
    for subject_key in subject_keys:
        add_subject(connection, key, subject_key)
