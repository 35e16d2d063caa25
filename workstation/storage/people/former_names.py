"""Queries on the ids and names that records had earlier, which the audit log shows for its older entries."""

from itertools import chain

from workstation.storage import audit_changes
from workstation.storage.database import Connection
from workstation.storage.people import record_ids


def note(connection: Connection, subject_key: int) -> None:
    """Before the subject's id or name changes: they hold for every entry so far."""
    connection.execute(
        """INSERT INTO former_names (subject_key, record_id, last_entry, id, name)
        SELECT key, record_id, (SELECT coalesce(max(key), 0) FROM audit), id, name FROM subjects
        WHERE key = ?""",
        (subject_key,),
    )


def at_entry(connection: Connection, record_id: str, entry_key: int) -> tuple[str, str] | None:
    """The id and name. None if no change has been noted since."""
    query = """SELECT id, name FROM former_names WHERE record_id = ? AND last_entry >= ?
        ORDER BY last_entry, key LIMIT 1"""
    return connection.execute(query, (record_id, entry_key)).fetchone()


def hand_over(connection: Connection, moved_record_ids: list[str], subject_key: int) -> None:
    update = "UPDATE former_names SET subject_key = ? WHERE record_id = ?"
    connection.executemany(update, [(subject_key, it) for it in moved_record_ids])


def blank_borrowed(connection: Connection, subject_key: int) -> None:
    """Before an erasure. A mistyped id or a wrong merge lends a person's id or name to another record."""
    query = """SELECT id, name FROM subjects WHERE key = ?1
        UNION SELECT id, name FROM former_names WHERE subject_key = ?1"""
    own = connection.execute(query, (subject_key,)).fetchall()
    _blank(connection, own, record_ids.of_subject(connection, subject_key))


def blank_borrowed_from_roster(connection: Connection, subject_id: str, name: str) -> None:
    """The same, of somebody who has no record."""
    _blank(connection, [(subject_id, name)], [])


def _blank(connection: Connection, own: list[tuple[str, str]], own_record_ids: list[str]) -> None:
    """`own` are the person's ids, each with a name."""
    connection.executemany(
        "UPDATE former_names SET name = '' WHERE name = ?", [it[1:] for it in own if it[1]]
    )
    blank_id = "UPDATE former_names SET id = '' WHERE id = ? AND name = '' RETURNING record_id, last_entry"
    lent_until = [row for it in own if it[0] for row in connection.execute(blank_id, it[:1]).fetchall()]
    audit_changes.forget(connection, own_record_ids, list(chain.from_iterable(own)), lent_until)
