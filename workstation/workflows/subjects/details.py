"""What is known of a person beside their id: name, fields and alert. They may be only on the roster."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from workstation.storage.database import Connection
from workstation.storage.people import alerts, fields, roster, subjects
from workstation.workflows.desk import Desk
from workstation.workflows.typed_text import clean_text, searched_words


@dataclass(frozen=True)
class Details:
    id: str
    name: str
    sample_count: int = 0
    fields: Mapping[str, str] = field(default_factory=dict)  # by title, in the columns' order; none empty
    alert: str = ""

    @property
    def summary(self) -> str:
        """One line that tells two people of one name apart."""
        return " · ".join(self.fields.values())


def field_titles(desk: Desk) -> list[str]:
    with desk.database.reading() as connection:
        return [it.title for it in fields.columns(connection)]


def details_of(desk: Desk, subject_id: str) -> Details | None:
    with desk.database.reading() as connection:
        return stored_details(connection, clean_text(subject_id))


def stored_details(connection: Connection, subject_id: str) -> Details | None:
    """As `details_of`, inside the caller's transaction."""
    if subject := subjects.find(connection, subject_id):
        return Details(subject.id, subject.name, subject.sample_count, dict(subject.fields), subject.alert)
    if (name := roster.name_of(connection, subject_id)) is None:
        return None
    listed = roster.details_of(connection, subject_id)
    return Details(subject_id, name, 0, fields.titled(connection, listed.values), listed.alert)


def people_like(desk: Desk, typed: str, limit: int) -> list[Details]:
    """Those whose id, name or fields hold every typed word, in any order and letter case.

    Whoever has the text as their id comes first, also in another letter case.
    """
    with desk.database.reading() as connection:
        return stored_people_like(connection, typed, limit)


def stored_people_like(connection: Connection, typed: str, limit: int) -> list[Details]:
    if not (words := searched_words(typed)):
        return []
    text = clean_text(typed)
    ids = sorted(roster.ids_in_any_case(connection, text), key=lambda it: it != text)
    holding = roster.holding(connection, words, limit) + subjects.holding(connection, words, limit)
    ids += sorted(holding, key=str.casefold)
    return [found for it in list(dict.fromkeys(ids))[:limit] if (found := stored_details(connection, it))]


def people_with_alerts(desk: Desk) -> list[Details]:
    with desk.database.reading() as connection:
        ids = sorted(alerts.by_id(connection), key=str.casefold)
        return [found for it in ids if (found := stored_details(connection, it))]
