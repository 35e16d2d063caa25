"""Queries that list check-ins by time, a block at a time, at a cost that does not grow with their number."""

import json
from dataclasses import dataclass

from workstation.storage.check_ins import attendees
from workstation.storage.check_ins.entries import ENTRY
from workstation.storage.check_ins.records import Entry, Person, Span
from workstation.storage.database import Connection

# So many are sorted at once. More are dense enough for a walk through time to fill a block soon.
FEW = 10_000

Place = tuple[int, int]  # a check-in's time and attendee


@dataclass(frozen=True)
class Wanted:
    span: Span
    is_arrival: bool
    attendee_keys: list[int] | None = None  # None is everybody


def count_up_to(connection: Connection, wanted: Wanted, limit: int) -> int:
    return _count(connection, wanted, limit, is_by_attendee=_is_long_search(connection, wanted))


def has_few_arrivals(connection: Connection, span: Span) -> bool:
    return _count(connection, Wanted(span, is_arrival=True), FEW, is_by_attendee=False) < FEW


def block(
    connection: Connection, wanted: Wanted, after: Place | None, limit: int, *, is_newest_first: bool
) -> list[tuple[Place, Person, Entry]]:
    """For the next block, pass the last place of this one."""
    is_long_search = _is_long_search(connection, wanted)
    is_by_attendee = is_long_search and _count(connection, wanted, FEW, is_by_attendee=True) < FEW
    direction, beyond = ("DESC", "<") if is_newest_first else ("ASC", ">")
    order = f"ORDER BY check_ins.at_ms {direction}, check_ins.attendee_key {direction}"
    values = {**_values(wanted), "limit": limit}
    onwards = ""
    if after is not None:
        values["at_ms"], values["attendee"] = after
        values |= {"end": after[0] + 1} if is_newest_first else {"start": after[0]}
        onwards = f"AND (+at_ms, +attendee_key) {beyond} (:at_ms, :attendee)"
    query = f"""SELECT check_ins.attendee_key, {attendees.PERSON}, {ENTRY}
        FROM check_ins CROSS JOIN attendees ON attendees.key = check_ins.attendee_key {attendees.NAMING}
        WHERE check_ins.key IN
            (SELECT key FROM {_source(wanted, is_by_attendee)} {onwards} {order} LIMIT :limit) {order}"""
    return [
        ((entry[0], attendee_key), Person(subject_id, name, subject_key), Entry(*entry))
        for attendee_key, subject_id, name, subject_key, *entry in connection.execute(query, values)
    ]


def _is_long_search(connection: Connection, wanted: Wanted) -> bool:
    """For some people, among too many arrivals to look at each."""
    is_search = wanted.is_arrival and wanted.attendee_keys is not None
    return is_search and not has_few_arrivals(connection, wanted.span)


def _count(connection: Connection, wanted: Wanted, limit: int, *, is_by_attendee: bool) -> int:
    query = f"SELECT count(*) FROM (SELECT 1 FROM {_source(wanted, is_by_attendee)} LIMIT :limit)"
    return connection.execute(query, {**_values(wanted), "limit": limit}).fetchone()[0]


def _source(wanted: Wanted, is_by_attendee: bool) -> str:
    """The index is named, since SQLite cannot know how many check-ins a span or a search holds."""
    by_time = "check_ins_by_time" if wanted.is_arrival else "refusals_by_time"
    source = f"""check_ins INDEXED BY {"check_ins_by_attendee" if is_by_attendee else by_time}
        WHERE at_ms >= :start AND at_ms < :end AND is_arrival = {wanted.is_arrival:d}"""
    if wanted.attendee_keys is None:
        return source
    column = "attendee_key" if is_by_attendee else "+attendee_key"
    return f"{source} AND {column} IN (SELECT value FROM json_each(:attendees))"


def _values(wanted: Wanted) -> dict[str, object]:
    start_ms, end_ms = wanted.span
    return {"start": start_ms, "end": end_ms, "attendees": json.dumps(wanted.attendee_keys)}
