"""How the audit log refers to somebody who was admitted or refused without having a record.

It holds their attendee's key in place of a record id, so their id and name go with their check-ins.
"""

from collections.abc import Iterable, Sequence

from workstation.storage.database import Connection

_PREFIX = "attendee:"


def reference_to(attendee_key: int) -> str:
    return f"{_PREFIX}{attendee_key}"


def is_reference(record_id: str) -> bool:
    return record_id.startswith(_PREFIX)


def id_and_name(connection: Connection, reference: str) -> tuple[str, str] | None:
    query = "SELECT id, name FROM listed_attendees WHERE attendee_key = ?"
    return connection.execute(query, (int(reference.removeprefix(_PREFIX)),)).fetchone()


def of_subjects(connection: Connection, subject_keys: Iterable[int]) -> list[str]:
    """From before they were enrolled."""
    query = """SELECT key FROM attendees CROSS JOIN listed_attendees ON attendee_key = key
        WHERE subject_key = ?"""
    return [reference_to(key) for it in subject_keys for (key,) in connection.execute(query, (it,))]


def with_id(connection: Connection, subject_id: str) -> list[str]:
    """In any letter case."""
    query = "SELECT attendee_key FROM listed_attendees WHERE folded_id = ?"
    return [reference_to(key) for (key,) in connection.execute(query, (subject_id.casefold(),))]


def named(connection: Connection, words: Sequence[str], limit: int) -> list[str]:
    holds = " AND ".join(["instr(folded_name, ?)"] * len(words))
    query = f"SELECT attendee_key FROM listed_attendees WHERE {holds} LIMIT ?"
    return [reference_to(key) for (key,) in connection.execute(query, (*map(str.casefold, words), limit))]
