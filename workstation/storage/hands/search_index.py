"""Queries that feed the gallery: index codes, templates, and what is out of date."""

import json
from collections.abc import Iterable, Sequence

from workstation.storage.database import Connection
from workstation.storage.records import IndexChanges, IndexPosition

CHUNK_ENTRIES = 20_000  # bounds the memory that loading takes beside the gallery's own


def changes_since(connection: Connection, position: IndexPosition, version: int) -> IndexChanges:
    """The next changes, by any program, to the codes of this version. Ask until the position holds."""
    removed = connection.execute(
        "SELECT sample_key FROM index_removals WHERE removal > ? AND entry <= ? AND version = ?",
        (position.removal, position.entry, version),
    ).fetchall()
    (removal,) = connection.execute("SELECT coalesce(max(removal), 0) FROM index_removals").fetchone()
    # As one row: fetching each would take the interpreter from the window as often.
    last, sample_keys, subject_keys, codes = connection.execute(
        """SELECT max(entry), json_group_array(sample_key), json_group_array(subject_key),
        CAST(group_concat(code, '') AS BLOB)
        FROM (SELECT * FROM index_entries WHERE entry > ? AND version = ? ORDER BY entry LIMIT ?)""",
        (position.entry, version, CHUNK_ENTRIES),
    ).fetchone()
    return IndexChanges(
        IndexPosition(last or position.entry, removal),
        [key for (key,) in removed],
        json.loads(sample_keys),
        json.loads(subject_keys),
        codes or b"",
    )


def templates(connection: Connection, sample_keys: Sequence[int], version: int) -> dict[int, bytes]:
    """Samples that are gone, or have no template of this version, are left out."""
    # The index answers for `samples`, which saves a page from disk for each key.
    query = """SELECT key, template FROM samples INDEXED BY samples_by_version
        JOIN templates ON sample_key = key
        WHERE key IN (SELECT value FROM json_each(?)) AND version = ?"""
    return dict(connection.execute(query, (json.dumps(list(map(int, sample_keys))), version)))


def latest_sample_keys(connection: Connection, limit: int) -> list[int]:
    """Of the samples that are searched."""
    query = "SELECT sample_key FROM index_entries ORDER BY sample_key DESC LIMIT ?"
    return [key for (key,) in connection.execute(query, (limit,))]


def stale_sample_keys(connection: Connection, version: int, subject_key: int | None = None) -> list[int]:
    """Of one subject, or of all."""
    # Two ranges use the index; != would read every sample.
    keys = """SELECT key FROM samples WHERE version < :version
        UNION ALL SELECT key FROM samples WHERE version > :version"""
    if subject_key is not None:
        keys = "SELECT key FROM samples WHERE subject_key = :subject AND version != :version"
    query = f"SELECT json_group_array(key) FROM ({keys})"
    return json.loads(connection.execute(query, {"version": version, "subject": subject_key}).fetchone()[0])


def is_stale(connection: Connection, sample_key: int, version: int) -> bool:
    query = "SELECT 1 FROM samples WHERE key = ? AND version != ?"
    return connection.execute(query, (sample_key, version)).fetchone() is not None


def unsearched_count(connection: Connection, sample_keys: Iterable[int], version: int) -> int:
    """Of these samples, those that are stale and would be searched."""
    query = """SELECT count(*) FROM samples WHERE key IN (SELECT value FROM json_each(?)) AND version != ?
        AND status != 'failed' AND review_state != 'rejected' AND subject_key IS NOT NULL"""
    return connection.execute(query, (json.dumps(list(sample_keys)), version)).fetchone()[0]
