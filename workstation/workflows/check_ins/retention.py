"""How long check-ins are kept. Older ones are deleted unasked, unlike subjects."""

from contextlib import suppress
from datetime import date

from workstation.storage import policy
from workstation.storage.check_ins import entries
from workstation.storage.check_ins.records import milliseconds
from workstation.storage.database import Connection
from workstation.storage.errors import StorageError
from workstation.workflows import audit
from workstation.workflows.access.roles import Duty, require
from workstation.workflows.check_ins import days
from workstation.workflows.desk import Desk
from workstation.workflows.retention_period import check_retention_days

USUAL_DAYS = 365
_NO_LIMIT = 0  # as stored
_DELETED_AT_ONCE = 1000  # the desk gets its turn between two such


def kept_days(desk: Desk) -> int | None:
    """Whole days before today. None if there is no limit."""
    with desk.database.reading() as connection:
        return _kept_days(connection)


def first_kept_day(connection: Connection) -> date:
    return _first_day_of(_kept_days(connection))


def count_older(desk: Desk, day_count: int | None) -> int:
    """How many check-ins this period would delete."""
    check_retention_days(day_count)
    with desk.database.reading() as connection:
        return entries.count_before(connection, _start_ms(day_count))


def set_kept_days(desk: Desk, day_count: int | None) -> int:
    """Returns how many check-ins it deleted. Raises RefusedError."""
    require(desk, Duty.RETENTION)
    check_retention_days(day_count)
    with desk.database.writing() as connection:
        if day_count != (before := _kept_days(connection)):
            policy.put(connection, "check_in_days", day_count or _NO_LIMIT)
            change = audit.Change("check_in_retention", before, day_count)
            audit.record(desk, connection, "check_in_retention", changes=[change])
    return delete_expired(desk)


def delete_expired(desk: Desk) -> int:
    """Returns how many went. Never raises: a read-only file must still open, and lists leave them out."""
    deleted = 0
    with suppress(StorageError):
        while _has_expired(desk):
            with desk.database.writing() as connection:
                end_ms = _start_ms(_kept_days(connection))
                deleted += entries.delete_before(connection, end_ms, _DELETED_AT_ONCE)
        if deleted:
            desk.database.empty_wal()
    return deleted


def _has_expired(desk: Desk) -> bool:
    with desk.database.reading() as connection:
        return entries.has_any_before(connection, _start_ms(_kept_days(connection)))


def _kept_days(connection: Connection) -> int | None:
    stored = policy.get(connection, "check_in_days")
    return USUAL_DAYS if stored is None else stored or None


def _first_day_of(day_count: int | None) -> date:
    if day_count is None:
        return days.FIRST_DAY
    return max(days.FIRST_DAY, days.today() - day_count * days.ONE_DAY)


def _start_ms(day_count: int | None) -> int:
    return milliseconds(days.day_start(_first_day_of(day_count)))
