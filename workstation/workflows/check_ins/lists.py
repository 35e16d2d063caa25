"""The desk's lists for any days: arrivals, refusals, and who came, did not come or is not enrolled."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Literal, get_args

from workstation.storage.check_ins import attendance, attendees, entries, timeline
from workstation.storage.check_ins.records import Person, Span, milliseconds, utc_text
from workstation.storage.database import Connection
from workstation.storage.paging import streamed
from workstation.storage.people import roster
from workstation.workflows.check_ins import retention
from workstation.workflows.check_ins.days import Period, day_start
from workstation.workflows.check_ins.recording import CheckIn, described, person_with
from workstation.workflows.desk import Desk
from workstation.workflows.subjects.details import stored_details
from workstation.workflows.typed_text import searched_words

Kind = Literal["arrivals", "came", "absent", "unenrolled", "refusals"]
KINDS: tuple[Kind, ...] = get_args(Kind)
MOST_COUNTED = 10_000  # arrivals or refusals; people are counted in full
BLOCK_ROWS = 100
_STREAMED_ROWS = 1000


@dataclass(frozen=True)
class Selection:
    kind: Kind
    period: Period
    search: str = ""

    @property
    def lists_people(self) -> bool:
        """Each once, by id. The other kinds list check-ins, by time."""
        return self.kind in attendance.GROUPS


@dataclass(frozen=True)
class Tally:
    """Of one person in a period. Times are ISO 8601, in UTC."""

    arrival_count: int
    first: str | None
    last: str | None
    refused: str | None  # the latest refusal


@dataclass(frozen=True)
class Line:
    person: Person
    fields: Mapping[str, str]  # the roster's other columns
    alert: str
    what: CheckIn | Tally
    place: timeline.Place | None = None

    def is_same_row_as(self, other: "Line") -> bool:
        """Whatever has changed in it since."""
        return (self.person.id, self.place) == (other.person.id, other.place)


@dataclass(frozen=True)
class Overview:
    counts: dict[Kind, int]  # over MOST_COUNTED, those of check-ins only say that there are more
    has_roster: bool
    kept_days: int | None
    first_kept_day: date  # of earlier days, nothing is known


def lines(desk: Desk, selection: Selection, after: Line | None = None, limit: int = BLOCK_ROWS) -> list[Line]:
    """People by id, or check-ins from the newest. For the next block, pass the last line."""
    with desk.database.reading() as connection:
        return _block(connection, selection, after, limit, is_newest_first=True)


def every_line(desk: Desk, selection: Selection) -> Iterator[Line]:
    """People by id, or check-ins from the oldest. The desk can work between two blocks."""

    def read_page(connection: Connection, after: Line | None, limit: int) -> list[Line]:
        return _block(connection, selection, after, limit, is_newest_first=False)

    yield from streamed(desk.database, read_page, _STREAMED_ROWS)


def overview(desk: Desk, period: Period, search: str = "") -> Overview:
    kept_days = retention.kept_days(desk)
    with desk.database.reading() as connection:
        span = _kept_span(connection, period)
        ids = _found_ids(connection, search)
        keys = _attendee_keys(connection, ids)
        people = attendance.counts(connection, span, ids)
        counts: dict[Kind, int] = {
            "arrivals": timeline.count_up_to(connection, timeline.Wanted(span, True, keys), MOST_COUNTED + 1),
            "refusals": timeline.count_up_to(
                connection, timeline.Wanted(span, False, keys), MOST_COUNTED + 1
            ),
        }
        counts.update(people.items())
        return Overview(
            counts, roster.has_anybody(connection), kept_days, retention.first_kept_day(connection)
        )


def _block(
    connection: Connection, selection: Selection, after: Line | None, limit: int, *, is_newest_first: bool
) -> list[Line]:
    kind = selection.kind
    span = _kept_span(connection, selection.period)
    ids = _found_ids(connection, selection.search)
    if kind == "arrivals" or kind == "refusals":
        wanted = timeline.Wanted(span, kind == "arrivals", _attendee_keys(connection, ids))
        place = after.place if after else None
        found = timeline.block(connection, wanted, place, limit, is_newest_first=is_newest_first)
        return [
            _line(connection, person, described(connection, person, entry), place)
            for place, person, entry in found
        ]
    listed = attendance.block(connection, kind, span, ids, after.person.id if after else "", limit)
    people = (person_with(connection, it) or attendees.unenrolled(connection, it) for it in listed)
    return [_line(connection, it, _tally(connection, it, span)) for it in people if it]


def _line(
    connection: Connection, person: Person, what: CheckIn | Tally, place: timeline.Place | None = None
) -> Line:
    details = stored_details(connection, person.id)
    return Line(person, details.fields if details else {}, details.alert if details else "", what, place)


def _tally(connection: Connection, person: Person, span: Span) -> Tally:
    count, *times_ms = entries.tally(connection, attendees.keys_of(connection, person), span)
    return Tally(count, *(None if it is None else utc_text(it) for it in times_ms))


def _kept_span(connection: Connection, period: Period) -> Span:
    """What has expired stays unseen, also in a file that cannot be written."""
    start_ms, end_ms = period.span
    return Span(max(start_ms, milliseconds(day_start(retention.first_kept_day(connection)))), end_ms)


def _found_ids(connection: Connection, search: str) -> list[str] | None:
    words = searched_words(search)
    return attendance.ids_holding(connection, words) if words else None


def _attendee_keys(connection: Connection, ids: list[str] | None) -> list[int] | None:
    return None if ids is None else attendance.attendee_keys(connection, ids)
