"""The subjects as a table of any length: searched, sorted, and read a few rows at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

from workstation.detection.names import Side
from workstation.storage.people import alerts, fields, ordering, subjects
from workstation.storage.people.ordering import Order as Order
from workstation.storage.records import Subject
from workstation.workflows.desk import Desk
from workstation.workflows.subjects.erasure import due_for_erasure
from workstation.workflows.typed_text import searched_words

FIRST_ROWS = 100  # found without sorting the others
_ROWS_A_READING = 2000
BY_ID = Order()


@dataclass(frozen=True)
class Entry:
    subject: Subject
    sides: tuple[Side, ...]
    last_visit: str  # the latest check-in or enrollment


class Directory:
    """The answer to one search. Making it blocks, and so does reading it."""

    def __init__(
        self, desk: Desk, text: str = "", order: Order | None = BY_ID, *, only_due: bool = False
    ) -> None:
        """With no order, those who are due come longest overdue first, and others by id."""
        self._desk = desk
        self._order = order or BY_ID
        self._among = [it.key for it in due_for_erasure(desk)] if only_due else None
        with desk.database.reading() as connection:
            self.field_titles = [it.title for it in fields.columns(connection)]
            self.has_alerts = alerts.has_any(connection)
            if words := searched_words(text):
                self._narrow(ordering.holding(connection, words))
            self.count = ordering.count(connection) if self._among is None else len(self._among)
            if self._among is not None and (order is None or (order == BY_ID and not only_due)):
                self._keys = self._among
            else:
                self._keys = ordering.in_order(connection, self._order, self._among, FIRST_ROWS)
        self._is_whole = len(self._keys) == self.count

    def entries(self, offset: int, limit: int) -> list[Entry]:
        with self._desk.database.reading() as connection:
            if offset + limit > FIRST_ROWS and not self._is_whole:
                self._keys = ordering.in_order(connection, self._order, self._among)
                self._is_whole = True
            keys = self._keys[offset : offset + limit]
            found = subjects.with_keys(connection, keys)
            tallies = ordering.sides_and_last_visits(connection, keys)
        return [Entry(found[key], *tallies[key]) for key in keys if key in found]

    def __iter__(self) -> Iterator[Entry]:
        for offset in range(0, self.count, _ROWS_A_READING):
            yield from self.entries(offset, _ROWS_A_READING)

    def _narrow(self, fitting: list[int]) -> None:
        if self._among is None:
            self._among = fitting
        else:
            known = set(fitting)
            self._among = [key for key in self._among if key in known]
