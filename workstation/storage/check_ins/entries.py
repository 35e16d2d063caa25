"""Queries that add check-ins, read one person's, and delete old ones."""

import json

from workstation.storage.check_ins import attendees
from workstation.storage.check_ins.records import Entry, Span
from workstation.storage.database import Connection

# The columns of an Entry.
ENTRY = """at_ms, how, operator,
    coalesce((SELECT reason FROM check_in_reasons WHERE check_in_key = check_ins.key), '')"""
_OF_ATTENDEES = """check_ins INDEXED BY check_ins_by_attendee
    WHERE attendee_key IN (SELECT value FROM json_each(?))"""


def add(connection: Connection, attendee_key: int, entry: Entry) -> None:
    key = connection.execute(
        "INSERT INTO check_ins (attendee_key, at_ms, is_arrival, how, operator) VALUES (?, ?, ?, ?, ?)",
        (attendee_key, entry.at_ms, entry.how != "refused", entry.how, entry.operator),
    ).lastrowid
    if entry.reason:
        insert = "INSERT INTO check_in_reasons (check_in_key, reason) VALUES (?, ?)"
        connection.execute(insert, (key, entry.reason))


def has_any_at(connection: Connection, attendee_keys: list[int], at_ms: int) -> bool:
    """A person and a millisecond name one check-in, in any database."""
    query = f"SELECT 1 FROM {_OF_ATTENDEES} AND at_ms = ?"
    return connection.execute(query, (json.dumps(attendee_keys), at_ms)).fetchone() is not None


def of_attendees(connection: Connection, attendee_keys: list[int]) -> list[Entry]:
    """Oldest first."""
    query = f"SELECT {ENTRY} FROM {_OF_ATTENDEES} ORDER BY at_ms"
    return [Entry(*row) for row in connection.execute(query, (json.dumps(attendee_keys),))]


def tally(
    connection: Connection, attendee_keys: list[int], span: Span
) -> tuple[int, int | None, int | None, int | None]:
    """How many arrivals there are, the times of the first and the last, and that of the last refusal."""
    query = f"""SELECT count(*) FILTER (WHERE is_arrival), min(at_ms) FILTER (WHERE is_arrival),
        max(at_ms) FILTER (WHERE is_arrival), max(at_ms) FILTER (WHERE NOT is_arrival)
        FROM {_OF_ATTENDEES} AND at_ms >= ? AND at_ms < ?"""
    return connection.execute(query, (json.dumps(attendee_keys), *span)).fetchone()


def first_arrival_ms(connection: Connection, attendee_keys: list[int], span: Span) -> int | None:
    return tally(connection, attendee_keys, span)[1]


def count_before(connection: Connection, end_ms: int) -> int:
    return connection.execute("SELECT count(*) FROM check_ins WHERE at_ms < ?", (end_ms,)).fetchone()[0]


def has_any_before(connection: Connection, end_ms: int) -> bool:
    return connection.execute("SELECT 1 FROM check_ins WHERE at_ms < ?", (end_ms,)).fetchone() is not None


def delete_before(connection: Connection, end_ms: int, limit: int) -> int:
    """The oldest, and the attendees who are left with none. Returns how many check-ins went."""
    removal = """DELETE FROM check_ins
        WHERE key IN (SELECT key FROM check_ins WHERE at_ms < ? ORDER BY at_ms LIMIT ?)
        RETURNING attendee_key"""
    owners = [key for (key,) in connection.execute(removal, (end_ms, limit)).fetchall()]
    query = """SELECT value, value IN (SELECT attendee_key FROM listed_attendees) FROM json_each(?)
        WHERE NOT EXISTS (SELECT 1 FROM check_ins WHERE attendee_key = value)"""
    was_listed = dict(connection.execute(query, (json.dumps(list(set(owners))),)))
    attendees.remove(connection, list(was_listed))
    if any(was_listed.values()):
        attendees.overwrite_traces(connection)
    return len(owners)
