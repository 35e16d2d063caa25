"""Tables, and the points of charts, as CSV."""

import re
from collections.abc import Iterable, Iterator, Sequence

from workstation.evaluation.reporting.charts import Chart
from workstation.evaluation.reporting.sections import Table
from workstation.support.csv_escaping import as_text, csv_cell
from workstation.support.translation import tr

_NUMBER = re.compile(r"-?\d+(\.\d+)?(e[-+]\d+)?%?")  # which may start with a minus, and is no formula
_DIGITS = 9  # significant ones, as in scores.csv


def table_csv(table: Table) -> bytes:
    """What a cell shows smaller gets a column of its own."""
    columns: list[list[str]] = []
    for number, title in enumerate(table.columns):
        cells = [row[number] for row in table.rows]
        columns.append([title, *(it.text for it in cells)])
        if any(it.detail for it in cells):
            columns.append([tr("{column}: detail").format(column=title), *(it.detail for it in cells)])
    return _csv(zip(*columns, strict=True))


def chart_rows(chart: Chart) -> Iterator[Sequence[str | float]]:
    """A heading, and every point in the units of the axes: a rate of 0 is 0, not the scale's edge."""
    yield tr("Series"), chart.x.title, chart.y.title
    for series in chart.series:
        for x, y in series.points:
            yield series.name, float(chart.x.text(x, _DIGITS)), float(chart.y.text(y, _DIGITS))


def chart_csv(chart: Chart) -> bytes:
    return _csv(chart_rows(chart))


def _csv(rows: Iterable[Sequence[str | float]]) -> bytes:
    """With a byte order mark, without which Excel misreads UTF-8."""
    lines = (",".join(map(_cell, row)) + "\n" for row in rows)
    return "".join(lines).encode("utf-8-sig", errors="replace")


def _cell(value: str | float) -> str:
    text = str(value)
    return text if _NUMBER.fullmatch(text) else csv_cell(as_text(text))
