"""Which of a roster's columns are kept as fields, which hold alerts, and what a row says in them."""

from collections.abc import Collection, Sequence
from itertools import count

from workstation.storage.people.alerts import combined
from workstation.support.translation import tr
from workstation.workflows.errors import RefusedError
from workstation.workflows.imports.tables import as_shown, column_key
from workstation.workflows.subjects.name_columns import part_in
from workstation.workflows.typed_text import MAX_FIELD_CHARS, clean_cell

ALERT_COLUMNS = ("alert", "alerts", "warning", "do_not_admit")
MOST_FIELDS = 20
MAX_TITLE_CHARS = 60
# A column of ticks: its title is the alert.
_TICKED = {"yes", "y", "true", "x", "1", "✓", "✔"}
_UNTICKED = {"no", "n", "false", "0", "-", "none", "n/a"}
_CUT_MARK = "…"


class RosterColumns:
    """A column with no title is not kept."""

    def __init__(
        self, titles: Sequence[str], id_column: str, alert_column: str | None, skipped: Collection[str]
    ) -> None:
        names = list(map(column_key, titles))
        for asked in filter(None, [alert_column, *skipped]):
            if column_key(asked) not in names:
                raise RefusedError(tr('The roster has no column "{name}". Check it.').format(name=asked))
        alert_names = [*ALERT_COLUMNS, *([column_key(alert_column)] if alert_column else [])]
        passed_over = {"", id_column, *map(column_key, skipped)}
        self.titles: dict[str, str] = {}  # by name
        self._places: dict[str, int] = {}
        self._alerts: dict[int, str] = {}  # titles by place
        self._cut_count = 0
        self._surplus: list[str] = []
        for place, (name, written) in enumerate(zip(names, titles, strict=True)):
            if name in passed_over or part_in(name):
                continue
            title = _cut(clean_cell(written), MAX_TITLE_CHARS)
            if name in alert_names:
                self._alerts[place] = title
            elif len(self.titles) == MOST_FIELDS:
                self._surplus.append(title)
            else:
                title = self._unused(title)
                self.titles[column_key(title)] = title
                self._places[column_key(title)] = place

    def values_in(self, cells: Sequence[str]) -> dict[str, str]:
        return {name: value for name, place in self._places.items() if (value := self._text(cells, place))}

    def alert_in(self, cells: Sequence[str]) -> str:
        said = ((self._text(cells, place), title) for place, title in self._alerts.items())
        raised = [(text, title) for text, title in said if text.casefold() not in _UNTICKED]
        return combined(*(title if text.casefold() in _TICKED else text for text, title in raised))

    def notices(self) -> list[str]:
        """What was not kept whole, in the rows so far."""
        notices = []
        if self._surplus:
            surplus = tr('Only {limit} other columns are kept. Those from "{title}" on are left out.')
            notices.append(surplus.format(limit=MOST_FIELDS, title=self._surplus[0]))
        if self._cut_count:
            cut = tr("Cells cut off at {limit} characters: {count:,}.")
            notices.append(cut.format(limit=MAX_FIELD_CHARS, count=self._cut_count))
        return notices

    def _text(self, cells: Sequence[str], place: int) -> str:
        text = clean_cell(as_shown(cells[place])) if place < len(cells) else ""
        self._cut_count += len(text) > MAX_FIELD_CHARS
        return _cut(text, MAX_FIELD_CHARS)

    def _unused(self, title: str) -> str:
        titles = (title if number == 1 else f"{title} ({number})" for number in count(1))
        return next(it for it in titles if column_key(it) not in self.titles)


def _cut(text: str, most_chars: int) -> str:
    return text if len(text) <= most_chars else text[: most_chars - 1] + _CUT_MARK
