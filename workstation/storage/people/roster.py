"""Queries on the roster: the people who are expected at the desk."""

from collections.abc import Mapping, Sequence

from workstation.storage.database import Connection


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


def ids(connection: Connection) -> set[str]:
    return {it for (it,) in connection.execute("SELECT id FROM roster")}


def keep_only(connection: Connection, kept_ids: set[str]) -> None:
    """And the rows of subjects. The table is written anew, so that no page keeps a trace of the others."""
    query = "SELECT *, id IN (SELECT id FROM subjects) FROM roster"
    rows = [row for *row, is_subject in connection.execute(query) if is_subject or row[0] in kept_ids]
    clear(connection)
    connection.executemany("INSERT INTO roster VALUES (?, ?, ?, ?)", rows)


def count(connection: Connection) -> int:
    return connection.execute("SELECT count(*) FROM roster").fetchone()[0]


def name_of(connection: Connection, subject_id: str) -> str | None:
    """None if the id is not listed."""
    return connection.execute("SELECT (SELECT name FROM roster WHERE id = ?)", (subject_id,)).fetchone()[0]


def holding(connection: Connection, words: Sequence[str], limit: int) -> list[str]:
    """The first ids whose id or name holds every word, in any order and letter case."""
    holds = " AND ".join(["instr(folded_id || ' ' || folded_name, ?)"] * len(words))
    query = f"SELECT id FROM roster WHERE {holds} ORDER BY folded_id, id LIMIT ?"
    return [it for (it,) in connection.execute(query, (*(word.casefold() for word in words), limit))]


def has_anybody(connection: Connection) -> bool:
    return connection.execute("SELECT 1 FROM roster").fetchone() is not None
