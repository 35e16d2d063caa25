"""Queries on fields: a roster's other columns, and each subject's values in them."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from workstation.storage.database import Connection
from workstation.storage.people.field_order import month_comes_first, sort_key

Values = Mapping[str, str]  # by the column's name


@dataclass(frozen=True)
class Column:
    key: int
    name: str
    title: str
    is_month_first: bool


def columns(connection: Connection) -> list[Column]:
    query = "SELECT key, name, title, is_month_first FROM field_columns ORDER BY place, key"
    return [Column(key, name, title, bool(flag)) for key, name, title, flag in connection.execute(query)]


def set_columns(connection: Connection, titles: Mapping[str, str]) -> None:
    """By name. They come in this order, and any others after them."""
    connection.execute("UPDATE field_columns SET place = place + ?", (len(titles),))
    connection.executemany(
        """INSERT INTO field_columns (name, title, place) VALUES (?, ?, ?)
        ON CONFLICT DO UPDATE SET title = excluded.title, place = excluded.place""",
        [(name, title, place) for place, (name, title) in enumerate(titles.items())],
    )


def learn_date_order(connection: Connection, rows: Iterable[Values]) -> None:
    """Before these are stored: 03/04/1990 sorts by what the other dates of its column show."""
    rows = list(rows)
    for column in columns(connection):
        is_month_first = month_comes_first(it.get(column.name, "") for it in rows)
        if is_month_first is not None:
            set_date_order(connection, column, is_month_first=is_month_first)


def set_date_order(connection: Connection, column: Column, *, is_month_first: bool) -> None:
    if is_month_first == column.is_month_first:
        return
    key = column.key
    connection.execute("UPDATE field_columns SET is_month_first = ? WHERE key = ?", (is_month_first, key))
    stored = connection.execute("SELECT subject_key, value FROM field_values WHERE column_key = ?", (key,))
    connection.executemany(
        "UPDATE field_values SET sort_key = ? WHERE column_key = ? AND subject_key = ?",
        [(sort_key(value, is_month_first=is_month_first), key, owner) for owner, value in stored],
    )


def remove_column(connection: Connection, column: Column) -> None:
    removal = "DELETE FROM field_values WHERE column_key = ? RETURNING subject_key"
    for (subject_key,) in connection.execute(removal, (column.key,)).fetchall():
        _set_text(connection, subject_key, of_subject(connection, subject_key))
    connection.execute("DELETE FROM field_columns WHERE key = ?", (column.key,))


def is_used(connection: Connection, column: Column) -> bool:
    query = "SELECT 1 FROM field_values WHERE column_key = ?"
    return connection.execute(query, (column.key,)).fetchone() is not None


def of_subject(connection: Connection, subject_key: int) -> dict[str, str]:
    query = """SELECT name, value FROM field_columns CROSS JOIN field_values
        ON column_key = key AND subject_key = ? ORDER BY place, key"""
    return dict(connection.execute(query, (subject_key,)))


def put(connection: Connection, subject_key: int, values: Values) -> None:
    """They replace all that the subject had. Empty ones, and those of no column, are passed over."""
    put_many(connection, [(subject_key, values)])


def put_many(connection: Connection, subjects: Iterable[tuple[int, Values]]) -> None:
    known = columns(connection)
    for subject_key, values in subjects:
        kept = {it: value for it in known if (value := values.get(it.name))}
        connection.execute("DELETE FROM field_values WHERE subject_key = ?", (subject_key,))
        connection.executemany(
            "INSERT INTO field_values VALUES (?, ?, ?, ?)",
            [
                (it.key, subject_key, sort_key(value, is_month_first=it.is_month_first), value)
                for it, value in kept.items()
            ],
        )
        _set_text(connection, subject_key, kept)


def titled(connection: Connection, values: Values) -> dict[str, str]:
    """By title, in the order of the columns."""
    return {it.title: values[it.name] for it in columns(connection) if it.name in values}


def folded(values: Mapping[Any, str]) -> str:
    """What a search looks through."""
    return " ".join(values.values()).casefold()


def as_json(values: Values) -> str:
    return json.dumps(values, ensure_ascii=False, separators=(",", ":"))


def _set_text(connection: Connection, subject_key: int, values: Mapping[Any, str]) -> None:
    if values:
        connection.execute("INSERT OR REPLACE INTO field_texts VALUES (?, ?)", (subject_key, folded(values)))
    else:
        connection.execute("DELETE FROM field_texts WHERE subject_key = ?", (subject_key,))
