"""Queries on the roster: the people who are expected at the desk."""

import json
from collections.abc import Mapping, Sequence

from workstation.storage.check_ins import transfer as check_ins
from workstation.storage.database import Connection
from workstation.storage.people import fields
from workstation.storage.people.joined_details import Held


def add(connection: Connection, names: Mapping[str, str]) -> None:
    """By id. An empty name leaves the listed one, and a subject's own name is never replaced."""
    rows = [(it, name, it.casefold(), name.casefold()) for it, name in names.items()]
    connection.executemany(
        """INSERT INTO roster VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE
        SET name = excluded.name, folded_name = excluded.folded_name WHERE excluded.name != ''""",
        rows,
    )
    connection.executemany(
        "UPDATE subjects SET name = ?2, folded_name = ?4 WHERE id = ?1 AND name = ''", rows
    )


def clear(connection: Connection) -> None:
    connection.execute("DELETE FROM roster")
    connection.execute("DELETE FROM roster_details")


def remove(connection: Connection, subject_id: str) -> None:
    connection.execute("DELETE FROM roster WHERE id = ?", (subject_id,))
    connection.execute("DELETE FROM roster_details WHERE id = ?", (subject_id,))


def details_of(connection: Connection, subject_id: str) -> Held:
    query = "SELECT fields, alert FROM roster_details WHERE id = ?"
    row = connection.execute(query, (subject_id,)).fetchone()
    return Held(json.loads(row[0]), row[1]) if row else Held()


def put_details(connection: Connection, subject_id: str, details: Held) -> None:
    if details.values or details.alert:
        row = subject_id, details.alert, fields.folded(details.values), fields.as_json(details.values)
        connection.execute("INSERT OR REPLACE INTO roster_details VALUES (?, ?, ?, ?)", row)
    else:
        connection.execute("DELETE FROM roster_details WHERE id = ?", (subject_id,))


def column_names(connection: Connection) -> set[str]:
    """Those in which somebody has a value."""
    query = "SELECT DISTINCT key FROM roster_details, json_each(fields)"
    return {name for (name,) in connection.execute(query)}


def remove_column(connection: Connection, name: str) -> None:
    for subject_id in ids(connection):
        listed = details_of(connection, subject_id)
        if listed.values.pop(name, None):
            put_details(connection, subject_id, listed)


def ids(connection: Connection) -> set[str]:
    return {it for (it,) in connection.execute("SELECT id FROM roster")}


def keep_only(connection: Connection, kept_ids: set[str]) -> None:
    """And the rows of subjects. The table is written anew, so that no page keeps a trace of the others."""
    query = "SELECT *, id IN (SELECT id FROM subjects) FROM roster"
    rows = [row for *row, is_subject in connection.execute(query) if is_subject or row[0] in kept_ids]
    staying = {row[0] for row in rows}
    details = [row for row in connection.execute("SELECT * FROM roster_details") if row[0] in staying]
    clear(connection)
    connection.executemany("INSERT INTO roster VALUES (?, ?, ?, ?)", rows)
    connection.executemany("INSERT INTO roster_details VALUES (?, ?, ?, ?)", details)
    check_ins.forget_unlisted(connection)


def count(connection: Connection) -> int:
    return connection.execute("SELECT count(*) FROM roster").fetchone()[0]


def name_of(connection: Connection, subject_id: str) -> str | None:
    """None if the id is not listed."""
    return connection.execute("SELECT (SELECT name FROM roster WHERE id = ?)", (subject_id,)).fetchone()[0]


def ids_in_any_case(connection: Connection, subject_id: str) -> list[str]:
    """Of subjects too."""
    query = "SELECT id FROM subjects WHERE folded_id = ?1 UNION SELECT id FROM roster WHERE folded_id = ?1"
    return [it for (it,) in connection.execute(query, (subject_id.casefold(),))]


def holding(connection: Connection, words: Sequence[str], limit: int) -> list[str]:
    """The first ids whose id, name or fields hold every one of these folded words.

    A subject's own fields count in place of the roster's.
    """
    holds = " AND ".join(
        f"""(instr(folded_id, ?{number}) OR instr(folded_name, ?{number})
        OR (id IN (SELECT id FROM roster_details WHERE instr(folded, ?{number}))
            AND id NOT IN (SELECT id FROM subjects)))"""
        for number in range(2, len(words) + 2)
    )
    query = f"SELECT id FROM roster WHERE {holds} ORDER BY folded_id, id LIMIT ?1"
    return [it for (it,) in connection.execute(query, (limit, *words))]


def has_anybody(connection: Connection) -> bool:
    return connection.execute("SELECT 1 FROM roster").fetchone() is not None
