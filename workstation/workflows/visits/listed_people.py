"""Whom a typed text means. A listed person's name, or their id in another letter case, is no new id."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from workstation.storage.people import namesakes, roster
from workstation.support.translation import tr
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.subjects.details import Details, details_of
from workstation.workflows.subjects.roster import Lookup, look_up
from workstation.workflows.typed_text import clean_text

MOST_MEANT = 30  # who are offered. Further namesakes are found by typing a field after the name.


@dataclass(frozen=True)
class Finding:
    lookup: Lookup = field(default_factory=Lookup)
    meant: tuple[Details, ...] = ()  # whose whole name the text is, or whose id in another letter case

    @property
    def offered(self) -> list[Details]:
        return [*self.meant, *(it for it in self.lookup.suggestions if it not in self.meant)]


def find(desk: Desk, typed: str) -> Finding:
    text = clean_text(typed)
    lookup = look_up(desk, text)
    if lookup.exact or not text:
        return Finding(lookup)
    meant = (details_of(desk, it) for it in ids_meant_by(desk, text)[:MOST_MEANT])
    return Finding(lookup, tuple(filter(None, meant)))


def ids_meant_by(desk: Desk, text: str) -> list[str]:
    """Empty if the text is somebody's id as it stands."""
    with desk.database.reading() as connection:
        in_any_case = sorted(roster.ids_in_any_case(connection, text))
        if text in in_any_case:
            return []
        return list(dict.fromkeys(in_any_case + namesakes.ids_by_name(connection, text)))


def check_means_nobody_else(desk: Desk, new_id: str) -> None:
    """Raises RefusedError."""
    if meant := ids_meant_by(desk, new_id):
        refusal = tr("“{typed}” may mean the listed person {id}. Type it again, and choose from the list.")
        raise RefusedError(refusal.format(typed=new_id, id=meant[0]))


def telling_fields(person: Details, among: Sequence[Details]) -> list[str]:
    """Their fields' values. Those that a namesake shares come last, where a narrow list cuts them off."""
    others = [it for it in among if it is not person and it.name.casefold() == person.name.casefold()]

    def sharing_count(title: str) -> int:
        return sum(it.fields.get(title) == person.fields[title] for it in others)

    return [person.fields[title] for title in sorted(person.fields, key=sharing_count)]
