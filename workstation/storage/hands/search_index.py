"""Queries that feed the gallery: index codes, templates, and what is out of date."""

import json
from collections.abc import Sequence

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


def stale_sample_keys(connection: Connection, version: int) -> list[int]:
    # Two ranges use the index; != would read every sample.
    query = """SELECT key FROM samples WHERE version < :version
        UNION ALL SELECT key FROM samples WHERE version > :version"""
    return [key for (key,) in connection.execute(query, {"version": version})]


def unsearched_count(connection: Connection, version: int) -> int:
    """Of the stale samples, those that would be searched."""
    query = """SELECT count(*) FROM samples WHERE (version < ?1 OR version > ?1)
        AND status != 'failed' AND review_state != 'rejected' AND subject_key IS NOT NULL"""
    return connection.execute(query, (version,)).fetchone()[0]
