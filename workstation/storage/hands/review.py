"""Queries for the review queue and the operator's judgements."""

import json
from collections.abc import Set

from workstation.storage.database import Connection
from workstation.storage.records import Flag, Judgement, ReviewFilter

_CONDITIONS: dict[ReviewFilter, str] = {
    "waiting": "review_state = 'queued'",
    "all": "TRUE",
    "corrected": "key IN (SELECT sample_key FROM corrections)",
    "rejected": "review_state = 'rejected'",
    "assigned": "key NOT IN (SELECT key FROM samples WHERE subject_key IS NULL)",
    "unassigned": "key IN (SELECT key FROM samples WHERE subject_key IS NULL)",
}


def keys_worst_first(connection: Connection, shown: ReviewFilter) -> list[int]:
    """Failed, doubtful, then ok, each by quality: the order of the index `samples_worst_first`."""
    query = f"""SELECT json_group_array(key) FROM (SELECT key FROM samples INDEXED BY samples_worst_first
        WHERE {_CONDITIONS[shown]} ORDER BY status != 'failed', status = 'ok', quality)"""
    return json.loads(connection.execute(query).fetchone()[0])


def waiting_count(connection: Connection) -> int:
    return connection.execute(f"SELECT count(*) FROM samples WHERE {_CONDITIONS['waiting']}").fetchone()[0]


def judge(connection: Connection, key: int, judgement: Judgement) -> None:
    """A rejected sample leaves the search index, and keeps its template."""
    connection.execute(
        "UPDATE samples SET review_state = ?, review_reason = ?, flags = ?, is_vouched = ? WHERE key = ?",
        (judgement.state, judgement.reason, _codes(judgement.flags), judgement.is_vouched, key),
    )
    if judgement.state == "rejected":
        connection.execute("DELETE FROM index_entries WHERE sample_key = ?", (key,))


def set_flags(connection: Connection, key: int, flags: Set[Flag], *, is_vouched: bool) -> None:
    """Unless it is rejected, a flagged sample waits in Review.

    So do a doubtful one and one with no subject, until they are judged.
    """
    connection.execute(
        """UPDATE samples SET flags = :flags, is_vouched = :is_vouched, review_state = CASE
            WHEN review_state = 'rejected' THEN 'rejected'
            WHEN :flags != '' THEN 'queued'
            WHEN review_state = 'accepted' THEN 'accepted'
            ELSE iif(status = 'ok' AND subject_key IS NOT NULL, 'none', 'queued') END
        WHERE key = :key""",
        {"flags": _codes(flags), "is_vouched": is_vouched, "key": key},
    )


def _codes(flags: Set[Flag]) -> str:
    return " ".join(sorted(flags))
