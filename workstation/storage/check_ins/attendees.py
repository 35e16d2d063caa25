"""Queries on whom check-ins belong to. One subject may be several attendees, after a merge for instance."""

from workstation.storage.check_ins.records import Person
from workstation.storage.database import Connection

# What follows `FROM attendees`, and the columns of a Person.
NAMING = """LEFT JOIN subjects ON subjects.key = attendees.subject_key
    LEFT JOIN listed_attendees AS listed ON listed.attendee_key = attendees.key"""
ID = "coalesce(subjects.id, listed.id)"
PERSON = f"""{ID}, coalesce(subjects.name, (SELECT name FROM roster WHERE id = listed.id), listed.name),
    attendees.subject_key"""
UNENROLLED = """listed_attendees AS listed
    CROSS JOIN attendees ON attendees.key = listed.attendee_key AND attendees.subject_key IS NULL"""


def keys_of(connection: Connection, person: Person) -> list[int]:
    if person.subject_key is None:
        rows = connection.execute(f"SELECT attendees.key FROM {UNENROLLED} WHERE id = ?", (person.id,))
    else:
        rows = connection.execute("SELECT key FROM attendees WHERE subject_key = ?", (person.subject_key,))
    return [key for (key,) in rows]


def unenrolled(connection: Connection, subject_id: str) -> Person | None:
    """Who has check-ins under this id, and no record. They may have left the roster since."""
    query = f"SELECT name FROM {UNENROLLED} WHERE id = ?"
    row = connection.execute(query, (subject_id,)).fetchone()
    return Person(subject_id, row[0], None) if row else None


def ensure(connection: Connection, person: Person) -> int:
    """The attendee who takes this person's next check-in."""
    if person.subject_key is None:
        return ensure_listed(connection, person)
    query = "SELECT record_id FROM subjects WHERE key = ?"
    (record_id,) = connection.execute(query, (person.subject_key,)).fetchone()
    return ensure_of_record(connection, person.subject_key, record_id)


def ensure_of_record(connection: Connection, subject_key: int, record_id: str) -> int:
    query = """SELECT key FROM attendees WHERE subject_key = ? AND record_id = ?
        AND key NOT IN (SELECT attendee_key FROM listed_attendees)"""
    if row := connection.execute(query, (subject_key, record_id)).fetchone():
        return row[0]
    insert = "INSERT INTO attendees (subject_key, record_id) VALUES (?, ?)"
    return connection.execute(insert, (subject_key, record_id)).lastrowid


def ensure_listed(connection: Connection, person: Person) -> int:
    """For check-ins that were made under an id of the roster. A subject who has that id owns them."""
    query = """SELECT attendee_key FROM listed_attendees CROSS JOIN attendees ON key = attendee_key
        WHERE id = ? AND subject_key IS ?"""
    if row := connection.execute(query, (person.id, person.subject_key)).fetchone():
        return row[0]
    insert = """INSERT INTO attendees (subject_key, record_id)
        VALUES (?1, (SELECT record_id FROM subjects WHERE key = ?1))"""
    key = connection.execute(insert, (person.subject_key,)).lastrowid
    connection.execute(
        "INSERT INTO listed_attendees VALUES (?, ?, ?, ?, ?)",
        (key, person.id, person.name, person.id.casefold(), person.name.casefold()),
    )
    return key


def remove(connection: Connection, keys: list[int]) -> None:
    """With their check-ins. Follow it with `overwrite_traces`."""
    connection.executemany("DELETE FROM attendees WHERE key = ?", [(key,) for key in keys])


def overwrite_traces(connection: Connection) -> None:
    """Writes the ids and names anew, so that no page keeps a stale copy of one that has gone."""
    rows = connection.execute("SELECT * FROM listed_attendees").fetchall()
    connection.execute("DELETE FROM listed_attendees")
    connection.executemany("INSERT INTO listed_attendees VALUES (?, ?, ?, ?, ?)", rows)
