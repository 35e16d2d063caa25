"""Handing a list on as CSV or xlsx. Its titles and codes are never translated, since programs read them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from workstation.storage import copies
from workstation.storage.check_ins import exports
from workstation.storage.errors import StorageError
from workstation.support.local_times import on_local_clock
from workstation.support.progress import Progress
from workstation.support.spreadsheets import Cell, has_header, write_table
from workstation.workflows import audit
from workstation.workflows.access.roles import Duty, require
from workstation.workflows.check_ins.lists import Line, Selection, Tally, every_line
from workstation.workflows.desk import Desk
from workstation.workflows.exports.table_files import checked_table
from workstation.workflows.subjects.details import field_titles

_OF_CHECK_INS = ("subject", "name", "time", "how", "reason", "operator", "earlier", "time_utc")
_OF_PEOPLE = ("subject", "name", "arrivals", "first", "last", "refused")


def export_list(desk: Desk, selection: Selection, path: Path, progress: Progress | None = None) -> int:
    """Returns how many rows it wrote. Raises RefusedError."""
    require(desk, Duty.EXPORT)
    with checked_table(desk, path):
        return _write_noted(desk, selection, path, progress)


def is_exported_list(path: Path) -> bool:
    """Whether the file is one that `export_list` wrote, and so not the roster, say."""
    return any(has_header(path, it) for it in (_OF_CHECK_INS, _OF_PEOPLE))


def suggested_name(selection: Selection) -> str:
    """Without a suffix."""
    period = selection.period
    return "-".join(["crease", selection.kind, *map(str, sorted({period.first, period.last}))])


def _write_noted(desk: Desk, selection: Selection, path: Path, progress: Progress | None) -> int:
    """The copy is noted before it is written: an erasure or a crash meanwhile must not hide it."""
    own_titles = _OF_PEOPLE if selection.lists_people else _OF_CHECK_INS
    titles = field_titles(desk)
    header = [*own_titles, *(f"{it} (roster)" if it.casefold() in own_titles else it for it in titles)]
    held_keys: set[int | None] = set()
    row_count = 0

    def rows() -> Iterator[Sequence[Cell]]:
        nonlocal row_count
        for line in every_line(desk, selection):
            if progress:
                progress(row_count, 0)
            held_keys.add(line.person.subject_key)
            row_count += 1
            yield [*_cells(line), *(line.fields.get(it, "") for it in titles)]

    with desk.database.writing() as connection:
        copy_key = copies.add(connection, "export", path)
    try:
        write_table(path, header, rows())
    except BaseException:
        with suppress(StorageError), desk.database.writing() as connection:
            copies.remove(connection, copy_key)
        raise
    with desk.database.writing() as connection:
        exports.narrow(connection, copy_key, held_keys)
        audit.record(desk, connection, "export", changes=[audit.Change("exported", "check_ins", "check_ins")])
    return row_count


def _cells(line: Line) -> list[Cell]:
    it = line.what
    who = line.person.id, line.person.name
    if isinstance(it, Tally):
        return [*who, it.arrival_count, _local(it.first), _local(it.last), _local(it.refused)]
    return [*who, _local(it.time), it.how, it.reason, it.operator, _local(it.earlier), it.time]


def _local(stored: str | None) -> datetime | None:
    return on_local_clock(stored) if stored else None
