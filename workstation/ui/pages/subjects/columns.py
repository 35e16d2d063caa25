"""The columns of the table of subjects, and what each says of a person."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from workstation.support.translation import tr
from workstation.ui.text import local_time, term
from workstation.workflows.subjects.directory import Directory, Entry, Order


@dataclass(frozen=True)
class Column:
    title: str
    order: Order  # at the first click
    text: Callable[[Entry], str]


def columns_of(directory: Directory) -> list[Column]:
    """Alerts have a column only while there are any."""
    alert = Column(tr("Alert"), Order("alert"), lambda it: it.subject.alert)
    return [
        Column(tr("Id"), Order("id"), lambda it: it.subject.id),
        Column(tr("Name"), Order("name"), lambda it: it.subject.name),
        *([alert] if directory.has_alerts else []),
        *(Column(it, Order("field", field_title=it), partial(_field, it)) for it in directory.field_titles),
        Column(tr("Hands"), Order("hands"), _hands),
        Column(tr("Samples"), Order("samples"), _samples),
        Column(tr("Last visit"), Order("last_visit", True), lambda it: local_time(it.last_visit)),
    ]


def _field(title: str, entry: Entry) -> str:
    return dict(entry.subject.fields).get(title, "")


def _hands(entry: Entry) -> str:
    return tr("Both hands") if len(entry.sides) > 1 else "".join(map(term, entry.sides))


def _samples(entry: Entry) -> str:
    count = str(entry.subject.sample_count)
    return count if entry.subject.has_consent else count + " · " + tr("no consent on record")
