"""Queries for the review queue and the operator's judgements."""

import json

from workstation.storage.database import Connection
from workstation.storage.records import ReviewFilter, ReviewState

NOT_REBUILT = "Its template could not be rebuilt, so it is not searched. Correct it, or reject it."

_CONDITIONS: dict[ReviewFilter, str] = {
    "waiting": "review_state = 'queued'",
    "all": "TRUE",
    "corrected": "key IN (SELECT sample_key FROM corrections)",
    "rejected": "review_state = 'rejected'",
}


def keys_worst_first(connection: Connection, shown: ReviewFilter) -> list[int]:
    """Failed, doubtful, then ok, each by quality: the order of the index `samples_worst_first`."""
    query = f"""SELECT json_group_array(key) FROM (SELECT key FROM samples INDEXED BY samples_worst_first
        WHERE {_CONDITIONS[shown]} ORDER BY status != 'failed', status = 'ok', quality)"""
    return json.loads(connection.execute(query).fetchone()[0])


def waiting_count(connection: Connection) -> int:
    return connection.execute(f"SELECT count(*) FROM samples WHERE {_CONDITIONS['waiting']}").fetchone()[0]


def judge(connection: Connection, key: int, state: ReviewState, reason: str) -> None:
    """A rejected sample leaves the search index, and keeps its template."""
    update = "UPDATE samples SET review_state = ?, review_reason = ? WHERE key = ?"
    connection.execute(update, (state, reason, key))
    if state == "rejected":
        connection.execute("DELETE FROM index_entries WHERE sample_key = ?", (key,))


def flag(connection: Connection, sample_key: int, reason: str) -> None:
    """It waits in Review until it is judged."""
    update = "UPDATE samples SET review_state = 'queued', review_reason = ? WHERE key = ?"
    connection.execute(update, (reason, sample_key))
