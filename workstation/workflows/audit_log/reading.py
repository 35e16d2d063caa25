"""The entries that pass a filter, a page at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from workstation.storage import audit, audit_search
from workstation.storage.audit import AuditAction, AuditEntry
from workstation.storage.audit_search import Place, Query
from workstation.storage.check_ins import in_the_log
from workstation.storage.database import Connection
from workstation.storage.paging import streamed
from workstation.support.translation import tr
from workstation.workflows.check_ins.days import ONE_DAY, Period, day_start
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.typed_text import clean_text

PAGE_ENTRIES = 200
STREAMED_ENTRIES = 2000
MOST_PEOPLE = 100
MOST_PERSON_CHARS = 200


@dataclass(frozen=True)
class LogFilter:
    """An entry must pass every part that is set."""

    first_day: date | None = None  # by this computer's clock
    last_day: date | None = None  # included
    person: str = ""  # an id of now or of earlier, or the record id that the log shows for someone erased
    is_name_enough: bool = False  # failing an id, `person` may be part of a name
    operator: str | None = None
    kinds: tuple[AuditAction, ...] = ()


def newest_first(desk: Desk, wanted: LogFilter, last: AuditEntry | None = None) -> list[AuditEntry]:
    """A page. For the next one, pass its last entry. Raises RefusedError."""
    with desk.database.reading() as connection:
        return _page(connection, _query(connection, wanted), last, PAGE_ENTRIES, newest_first=True)


def oldest_first(desk: Desk, wanted: LogFilter) -> Iterator[AuditEntry]:
    """All of them. Between pages the database is free, so a slow reader holds nobody up."""
    with desk.database.reading() as connection:
        query = _query(connection, wanted)

    def read_page(connection: Connection, last: AuditEntry | None, limit: int) -> list[AuditEntry]:
        return _page(connection, query, last, limit, newest_first=False)

    yield from streamed(desk.database, read_page, STREAMED_ENTRIES)


def operators(desk: Desk) -> list[str]:
    """Everybody who has an entry."""
    with desk.database.reading() as connection:
        return sorted(audit_search.operators(connection), key=str.casefold)


def _page(
    connection: Connection, query: Query, last: AuditEntry | None, limit: int, *, newest_first: bool
) -> list[AuditEntry]:
    beyond = Place(last.at, last.key) if last else None
    places = audit_search.page(connection, query, beyond, limit, newest_first=newest_first)
    return audit.with_keys(connection, [it.key for it in places])


def _query(connection: Connection, wanted: LogFilter) -> Query:
    first_day = wanted.first_day
    last_day = wanted.last_day
    if first_day and last_day:
        Period(first_day, last_day)  # it refuses days in the wrong order
    person = clean_text(wanted.person)
    return Query(
        start=_stored_start(first_day) if first_day else None,
        end=_stored_start(last_day + ONE_DAY) if last_day else None,
        record_ids=_records(connection, person, wanted.is_name_enough) if person else None,
        operator=None if wanted.operator is None else clean_text(wanted.operator),
        actions=wanted.kinds or None,
    )


def _stored_start(day: date) -> str:
    return f"{day_start(day):%Y-%m-%dT%H:%M:%SZ}"


def _records(connection: Connection, person: str, is_name_enough: bool) -> list[str]:
    if len(person) > MOST_PERSON_CHARS:
        return []
    keys = audit_search.subjects_with_id(connection, person)
    unenrolled = [] if keys else in_the_log.with_id(connection, person)
    if is_name_enough and not keys and not unenrolled:
        keys = audit_search.subjects_named(connection, person.split(), MOST_PEOPLE + 1)
        unenrolled = in_the_log.named(connection, person.split(), MOST_PEOPLE + 1)
    if max(len(keys), len(unenrolled)) > MOST_PEOPLE:
        raise RefusedError(
            tr("That fits over {limit} people. Type more of the name, or an id.").format(limit=MOST_PEOPLE)
        )
    found = audit_search.records_of(connection, keys) + in_the_log.of_subjects(connection, keys) + unenrolled
    return found or audit_search.records_beginning(connection, person)
