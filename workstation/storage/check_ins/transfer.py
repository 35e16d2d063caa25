"""Queries that take check-ins along when records are merged, parted, copied, exported or erased."""

from workstation.storage.check_ins import attendees, entries
from workstation.storage.check_ins.attendees import overwrite_traces as overwrite_traces
from workstation.storage.check_ins.records import Entry, Person, utc_text
from workstation.storage.database import Connection


def hand_over(connection: Connection, record_ids: list[str], subject_key: int) -> None:
    """The check-ins that were made under these records become this subject's."""
    update = "UPDATE attendees SET subject_key = ? WHERE record_id = ?"
    connection.executemany(update, [(subject_key, it) for it in record_ids])


def of_subject(connection: Connection, subject_key: int) -> list[dict[str, str]]:
    """Oldest first, for an export."""
    return [
        {"time": utc_text(it.at_ms), "operator": it.operator, "how": it.how, "reason": it.reason}
        for it in entries.of_attendees(connection, _keys_of_subject(connection, subject_key))
    ]


def forget_unlisted(connection: Connection) -> None:
    """Those who are neither enrolled nor on the roster. Any of them may have been erased since a backup."""
    query = f"SELECT attendees.key FROM {attendees.UNENROLLED} WHERE id NOT IN (SELECT id FROM roster)"
    attendees.remove(connection, [key for (key,) in connection.execute(query)])
    overwrite_traces(connection)


def copy_subject(ours: Connection, theirs: Connection, their_key: int, our_key: int) -> int:
    """Returns how many check-ins were new here."""
    query = """SELECT key, record_id, id FROM attendees LEFT JOIN listed_attendees ON attendee_key = key
        WHERE subject_key = ?"""
    added = 0
    for their_attendee, record_id, listed_id in theirs.execute(query, (their_key,)).fetchall():
        offered = entries.of_attendees(theirs, [their_attendee])
        owner_key = _subject_with(ours, record_id) or our_key  # one record there may be two here
        if listed_id is not None:
            _claim_copied(ours, listed_id, offered, owner_key, record_id)
        if new := _missing(ours, _keys_of_subject(ours, owner_key), offered):
            added += _add_all(ours, attendees.ensure_of_record(ours, owner_key, record_id), new)
    return added


def copy_unenrolled(ours: Connection, theirs: Connection) -> int:
    """Of those who are known here by the same id and name. Any other may have been erased here."""
    query = f"SELECT attendees.key, id, name FROM {attendees.UNENROLLED}"
    added = 0
    for their_attendee, listed_id, name in theirs.execute(query).fetchall():
        offered = entries.of_attendees(theirs, [their_attendee])
        person = _known_as(ours, listed_id, name)
        if person and (new := _missing(ours, attendees.keys_of(ours, person), offered)):
            added += _add_all(ours, attendees.ensure_listed(ours, person), new)
    return added


def _keys_of_subject(connection: Connection, subject_key: int) -> list[int]:
    return attendees.keys_of(connection, Person("", "", subject_key))


def _subject_with(connection: Connection, record_id: str) -> int | None:
    query = """SELECT coalesce((SELECT key FROM subjects WHERE record_id = ?1),
        (SELECT subject_key FROM aliases WHERE record_id = ?1))"""
    return connection.execute(query, (record_id,)).fetchone()[0]


def _known_as(connection: Connection, listed_id: str, name: str) -> Person | None:
    query = """SELECT id, name, key FROM subjects WHERE id = ?1
        UNION ALL SELECT id, name, NULL FROM roster WHERE id = ?1"""
    if (row := connection.execute(query, (listed_id,)).fetchone()) is None:
        return None
    person = Person(*row)
    is_another = name and person.name and name.casefold() != person.name.casefold()
    return None if is_another else person


def _claim_copied(
    connection: Connection, listed_id: str, offered: list[Entry], subject_key: int, record_id: str
) -> None:
    """An earlier merge brought them unenrolled. They have been enrolled there since, under another id."""
    keys = attendees.keys_of(connection, Person(listed_id, "", None))
    if len(_missing(connection, keys, offered)) < len(offered):
        update = "UPDATE attendees SET subject_key = ?, record_id = ? WHERE key = ?"
        connection.executemany(update, [(subject_key, record_id, key) for key in keys])


def _missing(connection: Connection, attendee_keys: list[int], offered: list[Entry]) -> list[Entry]:
    known_ms = {it.at_ms for it in entries.of_attendees(connection, attendee_keys)}
    return [it for it in offered if it.at_ms not in known_ms]


def _add_all(connection: Connection, attendee_key: int, new: list[Entry]) -> int:
    for entry in new:
        entries.add(connection, attendee_key, entry)
    return len(new)
