"""Queries on the samples that a new one is compared with."""

import json

from workstation.storage import policy
from workstation.storage.database import Connection
from workstation.storage.records import HOLDING_FLAGS

_IS_SEARCHED = "status != 'failed' AND review_state != 'rejected'"
_NAMES_SUBJECT = " AND ".join(["is_vouched", *(f"NOT instr(flags, '{it}')" for it in sorted(HOLDING_FLAGS))])


def last_entry(connection: Connection) -> int:
    return connection.execute("SELECT coalesce(max(entry), 0) FROM index_entries").fetchone()[0]


def last_subject_key(connection: Connection) -> int:
    return connection.execute("SELECT coalesce(max(key), 0) FROM subjects").fetchone()[0]


def subjects_since(connection: Connection, entry: int, limit: int) -> dict[int, int]:
    """Subject keys, by the samples that have joined the search index after this entry."""
    query = "SELECT sample_key, subject_key FROM index_entries WHERE entry > ? LIMIT ?"
    return dict(connection.execute(query, (entry, limit)))


def searched_samples(
    connection: Connection, subject_key: int, limit_a_side: int, *, only_naming: bool = False
) -> list[int]:
    """The latest of each hand that have a template and are not rejected."""
    query = f"""SELECT key FROM (
        SELECT key, row_number() OVER (PARTITION BY side ORDER BY key DESC) AS place FROM samples
        WHERE subject_key = ? AND {_IS_SEARCHED} AND {_NAMES_SUBJECT if only_naming else "TRUE"})
        WHERE place <= ?"""
    return [key for (key,) in connection.execute(query, (subject_key, limit_a_side))]


def has_held_samples(connection: Connection, subject_key: int) -> bool:
    """Whether any is searched that may not name the subject."""
    query = f"SELECT 1 FROM samples WHERE subject_key = ? AND {_IS_SEARCHED} AND NOT ({_NAMES_SUBJECT})"
    return connection.execute(query, (subject_key,)).fetchone() is not None


def sample_keys(connection: Connection, subject_key: int) -> list[int]:
    query = "SELECT key FROM samples WHERE subject_key = ? ORDER BY key"
    return [key for (key,) in connection.execute(query, (subject_key,))]


def last_screened_entry(connection: Connection) -> int:
    """Up to this entry, each sample has been searched for among all before it."""
    return policy.get(connection, "screened_entry") or 0


def note_screened(connection: Connection, entry: int) -> None:
    policy.put(connection, "screened_entry", max(entry, last_screened_entry(connection)))


def partly_screened(connection: Connection) -> list[int]:
    """The samples that were enrolled while others could not be searched. Some may be gone."""
    return json.loads(policy.get(connection, "partly_screened_samples") or "[]")


def note_partly_screened(connection: Connection, sample_key: int) -> None:
    policy.put(connection, "partly_screened_samples", json.dumps([*partly_screened(connection), sample_key]))


def note_wholly_screened(connection: Connection, sample_key: int) -> None:
    others = [key for key in partly_screened(connection) if key != sample_key]
    policy.put(connection, "partly_screened_samples", json.dumps(others) if others else None)


def due_entries(connection: Connection) -> list[tuple[int, int, int]]:
    """Each entry, its sample and its subject, of those not yet screened and of flagged subjects."""
    query = """SELECT entry, sample_key, subject_key FROM index_entries WHERE entry > ?
        UNION SELECT entry, key, samples.subject_key FROM samples JOIN index_entries ON sample_key = key
        WHERE samples.subject_key IN
            (SELECT first_key FROM duplicate_flags UNION SELECT second_key FROM duplicate_flags)
        ORDER BY entry"""
    return connection.execute(query, (last_screened_entry(connection),)).fetchall()
