"""Finding entries of the audit log, a page at a time, at a cost that does not grow with the log.

Each query reads one index that is in the order of time for each value of an `IN` list, and SQLite leaves
a value as soon as it cannot add to the page. So a filter that fits nothing is as quick as any.
"""

import json
import string
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from workstation.storage.database import Connection
from workstation.storage.people import record_ids

SHOWN_RECORD_CHARS = 8
_AFTER_ANY_TIME = "~"


class Place(NamedTuple):
    """An entry's place in the order of time. Keys alone are out of that order once a clock was set back."""

    at: str
    key: int


@dataclass(frozen=True)
class Query:
    """None lets everything pass."""

    start: str | None = None  # a stored time
    end: str | None = None  # the first that is left out
    record_ids: Sequence[str] | None = None  # as the subject, or as the other one
    operator: str | None = None
    actions: Sequence[str] | None = None


def page(
    connection: Connection, query: Query, beyond: Place | None, limit: int, *, newest_first: bool
) -> list[Place]:
    end = query.end or _AFTER_ANY_TIME
    values = {
        "earliest": beyond.at if beyond and not newest_first else query.start or "",
        "latest": beyond.at if beyond and newest_first else end,
        "end": end,
        "operator": query.operator,
        "actions": json.dumps(_distinct(connection, "action") if query.actions is None else query.actions),
        "records": json.dumps(query.record_ids),
        "limit": limit,
    }
    # A plus sign keeps SQLite from taking a condition for the bound of its search.
    conditions = ["at BETWEEN :earliest AND :latest", "+at < :end", f"action IN {_listed('actions')}"]
    if query.operator is not None:
        conditions.append("operator = :operator")
    if beyond:
        conditions.append(f"(+at, +key) {'<' if newest_first else '>'} (:at, :key)")
        values |= beyond._asdict()
    direction = "DESC" if newest_first else "ASC"
    places: set[Place] = set()
    for index, leading in _indexes(query):
        where = " AND ".join([*leading, *conditions])
        select = f"""SELECT at, key FROM audit INDEXED BY {index} WHERE {where}
            ORDER BY at {direction}, key {direction} LIMIT :limit"""
        places.update(map(Place._make, connection.execute(select, values)))
    return sorted(places, reverse=newest_first)[:limit]


def _indexes(query: Query) -> list[tuple[str, list[str]]]:
    """Those to read, each with any condition of its own."""
    if query.record_ids is not None:
        return [
            ("audit_by_record", [f"record_id IN {_listed('records')}"]),
            ("audit_by_other_record", [f"other_record_id IN {_listed('records')}"]),
        ]
    return [("audit_by_action_and_time" if query.operator is None else "audit_by_operator", [])]


def _listed(parameter: str) -> str:
    return f"(SELECT value FROM json_each(:{parameter}))"


def operators(connection: Connection) -> list[str]:
    return _distinct(connection, "operator")


def _distinct(connection: Connection, column: str) -> list[str]:
    """It leaps from value to value in an index, where DISTINCT would read all of it."""
    query = f"""WITH RECURSIVE found (value) AS (SELECT min({column}) FROM audit UNION ALL
            SELECT (SELECT min({column}) FROM audit WHERE {column} > value) FROM found WHERE value NOT NULL)
        SELECT value FROM found WHERE value NOT NULL"""
    return [value for (value,) in connection.execute(query)]


def subjects_with_id(connection: Connection, subject_id: str) -> set[int]:
    """The keys of those who have or had the id: as it is spelled or, failing that, in any letter case."""
    folded = subject_id.casefold()
    holders = connection.execute("SELECT id, key FROM subjects WHERE folded_id = ?", (folded,)).fetchall()
    formerly = connection.execute("SELECT id, subject_key FROM former_names WHERE id != ''")
    holders += [(former_id, key) for former_id, key in formerly if former_id.casefold() == folded]
    return {key for spelled, key in holders if spelled == subject_id} or {key for _, key in holders}


def subjects_named(connection: Connection, words: Sequence[str], limit: int) -> set[int]:
    """The keys of those whose name, or a former one, holds every word in any letter case."""
    folded = [word.casefold() for word in words]
    holds = " AND ".join(["instr(folded_name, ?)"] * len(folded))
    rows = connection.execute(f"SELECT key FROM subjects WHERE {holds} LIMIT ?", (*folded, limit))
    formerly = connection.execute("SELECT name, subject_key FROM former_names")
    return {key for (key,) in rows} | {
        key for name, key in formerly if all(word in name.casefold() for word in folded)
    }


def records_of(connection: Connection, subject_keys: Iterable[int]) -> list[str]:
    return [it for key in subject_keys for it in record_ids.of_subject(connection, key)]


def records_beginning(connection: Connection, shown: str) -> list[str]:
    """An erased person has nothing left but a record id, of which the log shows the beginning."""
    if len(shown) < SHOWN_RECORD_CHARS or not set(shown).issubset(string.hexdigits):
        return []
    query = "SELECT record_id FROM audit WHERE record_id BETWEEN ?1 AND ?1 || 'g' LIMIT 1"
    return [it for (it,) in connection.execute(query, (shown.lower(),))]
