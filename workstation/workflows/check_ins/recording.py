"""Checking somebody in, and an operator's word where the hand does not decide. Each raises RefusedError."""

from dataclasses import dataclass

from workstation.storage import audit
from workstation.storage.check_ins import attendees, entries
from workstation.storage.check_ins.records import Entry, Person, milliseconds, utc_text
from workstation.storage.check_ins.records import How as How
from workstation.storage.database import Connection
from workstation.storage.people import roster, subjects
from workstation.support.translation import tr
from workstation.workflows.check_ins import days, retention
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.existing_records import existing_subject
from workstation.workflows.typed_text import clean_subject_id, clean_text

MAX_REASON_CHARS = 500


@dataclass(frozen=True)
class CheckIn:
    """Times are ISO 8601, in UTC."""

    subject_id: str
    name: str
    time: str
    operator: str
    how: How
    reason: str = ""
    earlier: str | None = None  # when they first arrived on that day, if it was before this


def check_in(desk: Desk, subject_key: int, how: How) -> CheckIn:
    """After a match or a verification, which has its own entry in the log."""
    if how in ("admitted", "refused"):
        raise ValueError("admit and refuse take the reason for these")
    retention.delete_expired(desk)
    with desk.database.writing() as connection:
        subject = existing_subject(connection, subject_key)
        return _add(desk, connection, Person(subject.id, subject.name, subject.key), how, "")


def admit(desk: Desk, subject_id: str, reason: str) -> CheckIn:
    """On other proof than the hand. They may be on the roster only."""
    return _rule(desk, subject_id, "admitted", reason)


def refuse(desk: Desk, subject_id: str, reason: str) -> CheckIn:
    """It is no arrival, and takes back none."""
    return _rule(desk, subject_id, "refused", reason)


def described(connection: Connection, person: Person, entry: Entry) -> CheckIn:
    day = days.Period.of(days.local_moment(entry.at_ms).date())
    before = day.span._replace(end_ms=entry.at_ms)
    first_ms = entries.first_arrival_ms(connection, attendees.keys_of(connection, person), before)
    earlier = None if first_ms is None else utc_text(first_ms)
    time = utc_text(entry.at_ms)
    return CheckIn(person.id, person.name, time, entry.operator, entry.how, entry.reason, earlier)


def person_with(connection: Connection, subject_id: str) -> Person | None:
    """Who is enrolled under this id, or on the roster."""
    if subject := subjects.find(connection, subject_id):
        return Person(subject.id, subject.name, subject.key)
    name = roster.name_of(connection, subject_id)
    return None if name is None else Person(subject_id, name, None)


def _rule(desk: Desk, subject_id: str, how: How, reason: str) -> CheckIn:
    subject_id = clean_subject_id(subject_id)
    reason = _clean_reason(reason)
    retention.delete_expired(desk)
    with desk.database.writing() as connection:
        if (person := person_with(connection, subject_id)) is None:
            unknown = tr(
                "Nobody with the id {id} is enrolled or on the roster. Check the id, or enroll them."
            )
            raise RefusedError(unknown.format(id=subject_id))
        action: audit.AuditAction = "admit" if how == "admitted" else "turn_away"
        audit.add_for_attendee(connection, desk.operator, action, attendees.ensure(connection, person))
        return _add(desk, connection, person, how, reason)


def _add(desk: Desk, connection: Connection, person: Person, how: How, reason: str) -> CheckIn:
    at_ms = milliseconds(days.now())
    while entries.has_any_at(connection, attendees.keys_of(connection, person), at_ms):
        at_ms += 1
    entry = Entry(at_ms, how, desk.operator, reason)
    entries.add(connection, attendees.ensure(connection, person), entry)
    return described(connection, person, entry)


def _clean_reason(typed: str) -> str:
    if not (reason := clean_text(typed.replace("\0", ""))):
        raise RefusedError(tr("There is no reason. Say what proof they gave, or why they are refused."))
    if len(reason) > MAX_REASON_CHARS:
        raise RefusedError(tr("The reason is over %n characters. Shorten it.", "", MAX_REASON_CHARS))
    return reason
