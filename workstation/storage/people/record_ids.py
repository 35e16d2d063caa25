"""Queries on the random ids that name a subject across databases."""

from collections.abc import Iterable
from typing import NamedTuple

from workstation.storage import copies
from workstation.storage.database import Connection


class StoredSample(NamedTuple):
    key: int
    subject_key: int | None
    record_id: str
    digest: bytes | None


def of_subject(connection: Connection, key: int) -> list[str]:
    """Its own first, then those of the records that were merged into it."""
    query = """SELECT record_id FROM subjects WHERE key = ?1
        UNION ALL SELECT record_id FROM aliases WHERE subject_key = ?1"""
    return [record_id for (record_id,) in connection.execute(query, (key,))]


def subject_keys(connection: Connection, record_ids: Iterable[str]) -> list[int]:
    query = """SELECT key FROM subjects WHERE record_id = ?1
        UNION ALL SELECT subject_key FROM aliases WHERE record_id = ?1"""
    return list(dict.fromkeys(key for it in record_ids for (key,) in connection.execute(query, (it,))))


def owner_id(connection: Connection, sample_key: int) -> str:
    """The typed id of the sample's subject, if it has one. It holds for every format."""
    query = "SELECT id FROM samples LEFT JOIN subjects ON subject_key = subjects.key WHERE samples.key = ?"
    return connection.execute(query, (sample_key,)).fetchone()[0] or ""


def of_sample(connection: Connection, sample_key: int) -> str:
    return connection.execute("SELECT record_id FROM samples WHERE key = ?", (sample_key,)).fetchone()[0]


def of_samples(connection: Connection, subject_key: int | None = None) -> list[StoredSample]:
    """Of one subject, or of all."""
    condition = "?1 IS NULL" if subject_key is None else "subject_key = ?1"
    query = f"SELECT key, subject_key, record_id, sha256 FROM samples WHERE {condition}"
    return [StoredSample(*row) for row in connection.execute(query, (subject_key,))]


def add_aliases(connection: Connection, key: int, record_ids: Iterable[str]) -> None:
    """Ids that name a subject already are passed over."""
    unknown = [(it, key) for it in record_ids if not subject_keys(connection, [it])]
    connection.executemany("INSERT INTO aliases VALUES (?, ?)", unknown)


def move_sample(connection: Connection, sample_key: int, subject_key: int) -> None:
    (owner,) = connection.execute("SELECT subject_key FROM samples WHERE key = ?", (sample_key,)).fetchone()
    copies.pass_on(connection, owner, subject_key)
    connection.execute("UPDATE samples SET subject_key = ? WHERE key = ?", (subject_key, sample_key))
    # A new entry, since running programs notice no update.
    removal = "DELETE FROM index_entries WHERE sample_key = ? RETURNING version, code"
    for version, code in connection.execute(removal, (sample_key,)).fetchall():
        insert = "INSERT INTO index_entries (sample_key, subject_key, version, code) VALUES (?, ?, ?, ?)"
        connection.execute(insert, (sample_key, subject_key, version, code))


def living(connection: Connection) -> set[str]:
    """Those of every subject, and of the records that were merged into them."""
    query = "SELECT record_id FROM subjects UNION ALL SELECT record_id FROM aliases"
    return {record_id for (record_id,) in connection.execute(query)}
