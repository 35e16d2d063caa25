"""The roster: who is expected, what it says of them, and finding one of them at the desk."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from workstation.storage.database import Connection
from workstation.storage.people import alerts, fields, roster, subjects
from workstation.storage.people.joined_details import Held
from workstation.support.translation import tr
from workstation.workflows import audit
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.existing_records import existing_subject
from workstation.workflows.imports.tables import (
    NoHeaderError,
    Row,
    check_single_row,
    column_key,
    id_problem,
    read_table,
)
from workstation.workflows.subjects.detail_editing import log_edit
from workstation.workflows.subjects.details import Details, stored_details, stored_people_like
from workstation.workflows.subjects.name_columns import name_in, part_in
from workstation.workflows.subjects.roster_columns import RosterColumns
from workstation.workflows.typed_text import clean_name, clean_subject_id, clean_text

ID_COLUMNS = ("id", "subject", "subject_id", "employee_id", "student_id", "badge")
MOST_SUGGESTIONS = 4


@dataclass(frozen=True)
class Roster:
    names: dict[str, str]  # by id
    problems: list[str] = field(default_factory=list)  # one for each row that was left out
    titles: dict[str, str] = field(default_factory=dict)  # of the other columns, by name
    details: dict[str, Held] = field(default_factory=dict)  # by id, of those who have any
    notices: list[str] = field(default_factory=list)  # of what is past a limit

    @property
    def named_count(self) -> int:
        return sum(map(bool, self.names.values()))

    @property
    def alert_count(self) -> int:
        return sum(bool(it.alert) for it in self.details.values())

    @property
    def filled_titles(self) -> list[str]:
        rows = self.details.values()
        return [title for name, title in self.titles.items() if any(name in it.values for it in rows)]


Person = Details  # somebody on the roster, or enrolled, or both


@dataclass(frozen=True)
class Lookup:
    exact: Person | None = None  # who has the typed text as their id
    suggestions: tuple[Person, ...] = ()
    has_roster: bool = False


def read_roster(
    path: Path,
    id_column: str | None = None,
    *,
    alert_column: str | None = None,
    skipped: Collection[str] = (),
) -> Roster:
    """Raises RefusedError if the file lists nobody."""
    id_columns = [column_key(id_column)] if id_column else ID_COLUMNS
    names: dict[str, str] = {}
    problems = []
    clashing = set()
    columns = None
    details: dict[str, Held] = {}
    for row in _rows(path, id_column):
        if columns is None:
            own = next(it for it in id_columns if it in map(column_key, row.titles))
            columns = RosterColumns(row.titles, own, alert_column, skipped)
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
        said = Held(columns.values_in(row.all_cells), columns.alert_in(row.all_cells))
        details[subject_id] = _together(details[subject_id], said) if subject_id in details else said
    names = {it: name for it, name in names.items() if it not in clashing}
    if columns is None or not names:
        advice = problems[0] if problems else tr("Add a row for each person.")
        raise RefusedError(tr("{path} lists nobody. {advice}").format(path=path, advice=advice))
    details = {it: details[it] for it in names if details[it].values or details[it].alert}
    return Roster(names, problems, columns.titles, details, columns.notices())


def _together(earlier: Held, later: Held) -> Held:
    """Two rows of one person, such as one for each of their groups."""
    values = {name: alerts.combined(it, later.values.get(name, "")) for name, it in earlier.values.items()}
    return Held(later.values | values, alerts.combined(earlier.alert, later.alert))


def store_roster(desk: Desk, listed: Roster, *, replace: bool = False) -> int:
    """Returns how many people the roster lists now. No alert is lifted: whoever has one stays listed."""
    with desk.database.writing() as connection:
        listed_before = roster.count(connection)
        earlier = {it: roster.details_of(connection, it) for it in listed.names}
        if replace:
            _clear_but_alerts(connection)
        roster.add(connection, listed.names)
        fields.set_columns(connection, listed.titles)
        fields.learn_date_order(connection, (it.values for it in listed.details.values()))
        for subject_id, before in earlier.items():
            said = listed.details.get(subject_id, Held())
            staying = {} if replace else {k: v for k, v in before.values.items() if k not in listed.titles}
            after = Held(staying | said.values, alerts.combined(before.alert, said.alert))
            if replace or after != before:
                roster.put_details(connection, subject_id, after)
        _update_subjects(desk, connection, listed, earlier)
        _remove_empty_columns(connection, listed.titles)
        people = audit.Change("people", listed_before, roster.count(connection))
        audit.record(desk, connection, "roster", changes=[people])
        return roster.count(connection)


def _clear_but_alerts(connection: Connection) -> None:
    staying = {it: roster.details_of(connection, it) for it in alerts.of_unenrolled(connection)}
    names = {it: roster.name_of(connection, it) or "" for it in staying}
    roster.clear(connection)
    roster.add(connection, names)
    for subject_id, details in staying.items():
        roster.put_details(connection, subject_id, details)


def _update_subjects(desk: Desk, connection: Connection, listed: Roster, earlier: dict[str, Held]) -> None:
    """An empty cell takes away what a roster gave, and not what was typed on the record."""
    strangers = set(_named_otherwise(connection, listed))
    updates = []
    for subject_id, key in subjects.keys_by_id(connection).items():
        if subject_id not in listed.names:
            continue
        said = listed.details.get(subject_id, Held())
        if said.alert:
            before = existing_subject(connection, key)
            alerts.add(connection, key, said.alert)
            log_edit(desk, connection, before)
        if listed.titles and subject_id not in strangers:
            own = fields.of_subject(connection, key)
            given = {it for it in earlier[subject_id].values.items() if it[0] in listed.titles}
            if (values := dict(own.items() - given) | said.values) != own:
                updates.append((key, values))
    fields.put_many(connection, sorted(updates))


def _remove_empty_columns(connection: Connection, but_names: Collection[str]) -> None:
    earlier = [it for it in fields.columns(connection) if it.name not in but_names]
    if unused := [it for it in earlier if not fields.is_used(connection, it)]:
        listed = roster.column_names(connection)
        for column in unused:
            if column.name not in listed:
                fields.remove_column(connection, column)


def named_otherwise(desk: Desk, listed: Roster) -> list[str]:
    """The enrolled ids to which the roster gives another name. Each may have passed to another person.

    So they keep their name and their fields.
    """
    with desk.database.reading() as connection:
        return _named_otherwise(connection, listed)


def _named_otherwise(connection: Connection, listed: Roster) -> list[str]:
    own_names = subjects.names_by_id(connection)
    return [
        it
        for it, name in listed.names.items()
        if name and it in own_names and own_names[it].casefold() != name.casefold()
    ]


def alerts_beyond(desk: Desk, listed: Roster) -> list[str]:
    """The ids with an alert that this roster does not give."""
    with desk.database.reading() as connection:
        raised = alerts.by_id(connection)
    return [it for it, alert in raised.items() if alerts.without(alert, listed.details.get(it, Held()).alert)]


def look_up(desk: Desk, typed: str) -> Lookup:
    """An exact id costs a few index lookups. Anything else is sought in ids, names and fields."""
    if not (text := clean_text(typed)):
        return Lookup()
    with desk.database.reading() as connection:
        if exact := stored_details(connection, text):
            return Lookup(exact)
        found = stored_people_like(connection, text, MOST_SUGGESTIONS)
        return Lookup(None, tuple(found), roster.has_anybody(connection))


def _rows(path: Path, id_column: str | None) -> Iterator[Row]:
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
