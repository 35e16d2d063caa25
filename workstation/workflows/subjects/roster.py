"""The roster: ids and names of people who are expected, and finding one of them at the desk."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from workstation.storage.database import Connection
from workstation.storage.people import roster, subjects
from workstation.support.translation import tr
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.imports.tables import (
    NoHeaderError,
    Row,
    check_single_row,
    column_key,
    id_problem,
    read_table,
)
from workstation.workflows.subjects.name_columns import name_in, part_in
from workstation.workflows.typed_text import clean_name, clean_subject_id, clean_text

ID_COLUMNS = ("id", "subject", "subject_id", "employee_id", "student_id", "badge")
MOST_SUGGESTIONS = 4
MOST_SEARCHED_WORDS = 8


@dataclass(frozen=True)
class Roster:
    names: dict[str, str]  # by id
    problems: list[str] = field(default_factory=list)  # one for each row that was left out

    @property
    def named_count(self) -> int:
        return sum(map(bool, self.names.values()))


@dataclass(frozen=True)
class Person:
    """Somebody on the roster, or enrolled, or both."""

    id: str
    name: str
    sample_count: int


@dataclass(frozen=True)
class Lookup:
    exact: Person | None = None  # who has the typed text as their id
    suggestions: tuple[Person, ...] = ()
    has_roster: bool = False


def read_roster(path: Path, id_column: str | None = None) -> Roster:
    """Raises RefusedError if the file lists nobody."""
    id_columns = [column_key(id_column)] if id_column else ID_COLUMNS
    names: dict[str, str] = {}
    problems = []
    clashing = set()
    for row in _rows(path, id_column):
        for cell in row.cells.values():
            check_single_row(path, row, cell)
        typed_id = next((row.cells[it] for it in id_columns if it in row.cells), "")
        try:
            subject_id, name = _person_in(row, typed_id)
        except RefusedError as error:
            problems.append(tr("Row {row} is left out. {cause}").format(row=row.number, cause=error))
            continue
        earlier = names.get(subject_id)
        if earlier and name and earlier.casefold() != name.casefold():
            clashing.add(subject_id)
            problems.append(
                tr("Row {row} gives the id {subject_id} a second name, so that id is left out.").format(
                    row=row.number, subject_id=subject_id
                )
            )
        names[subject_id] = earlier or name
    names = {it: name for it, name in names.items() if it not in clashing}
    if not names:
        advice = problems[0] if problems else tr("Add a row for each person.")
        raise RefusedError(tr("{path} lists nobody. {advice}").format(path=path, advice=advice))
    return Roster(names, problems)


def store_roster(desk: Desk, listed: Roster, *, replace: bool = False) -> int:
    """Returns how many people the roster lists now."""
    with desk.database.writing() as connection:
        if replace:
            roster.clear(connection)
        roster.add(connection, listed.names)
        return roster.count(connection)


def named_otherwise(desk: Desk, listed: Roster) -> list[str]:
    """The enrolled ids to which the roster gives another name. Each may have passed to another person."""
    with desk.database.reading() as connection:
        own_names = subjects.names_by_id(connection)
    return [
        it
        for it, name in listed.names.items()
        if name and it in own_names and own_names[it].casefold() != name.casefold()
    ]


def look_up(desk: Desk, typed: str) -> Lookup:
    """An exact id costs two index lookups. Anything else is sought in the roster and in subjects' names."""
    if not (text := clean_text(typed)):
        return Lookup()
    with desk.database.reading() as connection:
        if exact := _person(connection, text):
            return Lookup(exact)
        words = text.split()[:MOST_SEARCHED_WORDS]
        ids = roster.holding(connection, words, MOST_SUGGESTIONS)
        if len(ids) < MOST_SUGGESTIONS:
            named = subjects.named(connection, words, MOST_SUGGESTIONS)
            ids = list(dict.fromkeys(ids + named))[:MOST_SUGGESTIONS]
        found = tuple(person for it in ids if (person := _person(connection, it)))
        return Lookup(None, found, roster.has_anybody(connection))


def _person(connection: Connection, subject_id: str) -> Person | None:
    if subject := subjects.find(connection, subject_id):
        return Person(subject.id, subject.name, subject.sample_count)
    name = roster.name_of(connection, subject_id)
    return None if name is None else Person(subject_id, name, 0)


def _rows(path: Path, id_column: str | None) -> Iterator[Row]:
    """Only the id and the name are kept."""
    choices = [[it] for it in ([id_column] if id_column else ID_COLUMNS)]
    try:
        yield from read_table(path, *choices, keep=part_in)
    except NoHeaderError as error:
        if id_column:
            raise
        raise RefusedError(
            tr('{path} has no header with a column "id" or "subject". Name it in the first row.').format(
                path=path
            )
        ) from error


def _person_in(row: Row, typed_id: str) -> tuple[str, str]:
    if row.overflows:
        raise RefusedError(tr("It has more cells than the header. Put quotes around a name with a comma."))
    if problem := id_problem(typed_id):
        raise RefusedError(problem)
    return clean_subject_id(typed_id), clean_name(name_in(row.cells))
