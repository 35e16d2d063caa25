"""Queries for the review queue and the operator's judgements."""

import json
from collections.abc import Sequence, Set
from dataclasses import dataclass
from typing import Literal

from workstation.detection.doubts import Doubt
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
_WORST_FIRST = "status != 'failed', status = 'ok', quality"

State = Literal["rejected", "failed", "accepted", "flagged", "doubtful", "unassigned"]
_STATES: dict[State, str] = {
    "rejected": "review_state = 'rejected'",
    "failed": "status = 'failed'",
    "accepted": "review_state = 'accepted'",
    "flagged": "flags != ''",
    "doubtful": "status = 'doubtful'",
    "unassigned": "subject_key IS NULL",
}


@dataclass(frozen=True)
class SoughtWord:
    """With the codes whose wording holds it."""

    text: str
    doubts: Sequence[Doubt]
    flags: Sequence[Flag]
    states: Sequence[State]


def keys_worst_first(connection: Connection, shown: ReviewFilter) -> list[int]:
    """Failed, doubtful, then ok, each by quality: the order of the index `samples_worst_first`."""
    query = f"""SELECT json_group_array(key) FROM (SELECT key FROM samples INDEXED BY samples_worst_first
        WHERE {_CONDITIONS[shown]} ORDER BY {_WORST_FIRST})"""
    return json.loads(connection.execute(query).fetchone()[0])


def keys_holding(connection: Connection, shown: ReviewFilter, words: Sequence[SoughtWord]) -> list[int]:
    """In the same order, those that hold every word. The table is read once, in its own order."""
    values: dict[str, str] = {}
    for number, word in enumerate(words):
        values |= {f"folded_{number}": word.text.casefold(), f"pattern_{number}": _in_any_case(word.text)}
    holds = " AND ".join(_holds(number, word) for number, word in enumerate(words))
    query = f"""SELECT json_group_array(key) FROM (SELECT key FROM samples NOT INDEXED
        WHERE {_CONDITIONS[shown]} AND {holds} ORDER BY {_WORST_FIRST}, key)"""
    return json.loads(connection.execute(query, values).fetchone()[0])


def _holds(number: int, word: SoughtWord) -> str:
    doubts = " OR ".join(f"instr(' ' || doubts || ' ', ' {it.name} ')" for it in word.doubts) or "FALSE"
    ways = [
        f"file_name GLOB :pattern_{number}",
        f"review_reason GLOB :pattern_{number}",
        f"""subject_key IN (SELECT key FROM subjects
            WHERE instr(folded_id, :folded_{number}) OR instr(folded_name, :folded_{number}))""",
        f"(doubts != '' AND ({doubts}))",
        *(f"instr(flags, '{it}')" for it in word.flags),
        *(_STATES[it] for it in word.states),
    ]
    return f"({' OR '.join(ways)})"


def _in_any_case(text: str) -> str:
    """A pattern for GLOB: LIKE ignores the case of ASCII letters alone."""

    def either(sign: str) -> str:
        cases = sorted(it for it in {sign, sign.lower(), sign.upper()} if len(it) == 1)
        return f"[{''.join(cases)}]" if len(cases) > 1 or sign in "*?[" else sign

    return f"*{''.join(map(either, text))}*"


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
