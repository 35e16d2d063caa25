"""Queries for the table of subjects: who fits a search, in which order, and their hands and last visits.

Each order reads one narrow table or index from end to end, and nothing else of anybody.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from workstation.detection.names import Side
from workstation.storage.database import Connection
from workstation.storage.people import subjects

By = Literal["id", "name", "alert", "field", "hands", "samples", "last_visit"]

_SIDES: tuple[tuple[Side, ...], ...] = ((), ("left",), ("right",), ("left", "right"))
_BY_INDEX = " INDEXED BY subjects_in_order"
_SUBJECTS = f"subjects{_BY_INDEX}"
_MOST_LOOKED_UP = 1000  # more are found sooner by reading everybody
_OF_COLUMN = "column_key = (SELECT key FROM field_columns WHERE title = :title)"


@dataclass(frozen=True)
class Order:
    by: By = "id"
    is_descending: bool = False
    field_title: str = ""


@dataclass(frozen=True)
class _Source:
    table: str
    terms: tuple[str, ...]
    key: str = "subject_key"
    condition: str = "TRUE"
    has_blanks: bool = False


_SOURCES: dict[By, _Source] = {
    "id": _Source(_SUBJECTS, ("folded_id", "id"), "key"),
    "name": _Source(_SUBJECTS, ("folded_name",), "key", "folded_name != ''", has_blanks=True),
    "alert": _Source("alerts", ("alert COLLATE NOCASE",), has_blanks=True),
    "field": _Source("field_values", ("sort_key",), condition=_OF_COLUMN, has_blanks=True),
    "hands": _Source("tallies", ("sides",)),
    "samples": _Source("tallies", ("sample_count",)),
    "last_visit": _Source("tallies", ("last_visit_s",)),
}


def count(connection: Connection) -> int:
    return connection.execute("SELECT count(*) FROM tallies").fetchone()[0]


def holding(connection: Connection, words: Sequence[str]) -> list[int]:
    """The keys of all who hold every one of these folded words, in the order of their ids."""
    query = f"SELECT key FROM {_SUBJECTS} WHERE {subjects.holds_words(len(words))} ORDER BY folded_id, id"
    return _keys(connection, query, words)


def in_order(
    connection: Connection, order: Order, among: Sequence[int] | None, limit: int | None = None
) -> list[int]:
    """Keys. Those with no value come last, whichever the direction."""
    source = _SOURCES[order.by]
    direction = "DESC" if order.is_descending else "ASC"
    terms = ", ".join(f"{it} {direction}" for it in source.terms)
    table = source.table
    is_among = f"{source.key} IN (SELECT value FROM json_each(:among))"
    if among is None:
        is_among = "TRUE"
    elif len(among) > _MOST_LOOKED_UP:
        is_among = f"+{is_among}"  # the sign keeps SQLite from looking each up
    else:
        table = table.removesuffix(_BY_INDEX)
    query = f"""SELECT {source.key} AS key FROM {table} WHERE {source.condition} AND {is_among}
        ORDER BY {terms} {"" if limit is None else "LIMIT :limit"}"""
    keys = _keys(connection, query, {"title": order.field_title, "among": json.dumps(among), "limit": limit})
    if source.has_blanks and len(keys) != limit:
        with_value = set(keys)
        everybody = in_order(connection, Order(), None, limit) if among is None else among
        keys += (key for key in everybody if key not in with_value)
    return keys[:limit]


def sides_and_last_visits(
    connection: Connection, keys: Sequence[int]
) -> dict[int, tuple[tuple[Side, ...], str]]:
    """The sides of the samples that are searched, and the time of the latest check-in or sample."""
    query = """SELECT subject_key, sides, strftime('%Y-%m-%dT%H:%M:%SZ', last_visit_s, 'unixepoch')
        FROM tallies WHERE subject_key IN (SELECT value FROM json_each(?))"""
    return {key: (_SIDES[sides], at) for key, sides, at in connection.execute(query, (json.dumps(keys),))}


def _keys(connection: Connection, query: str, values: object) -> list[int]:
    """As one text: row by row would take several times as long, and hold the interpreter meanwhile."""
    [(listed,)] = connection.execute(f"SELECT json_group_array(key) FROM ({query})", values)
    return json.loads(listed)
