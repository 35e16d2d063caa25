"""Tables, and the points of charts, as CSV."""

import re
from collections.abc import Iterable, Iterator, Sequence

from workstation.evaluation.measures.intervals import Share
from workstation.evaluation.reporting.charts import Chart
from workstation.evaluation.reporting.sections import Cell, Table
from workstation.support.csv_escaping import as_text, csv_cell
from workstation.support.translation import tr

_NUMBER = re.compile(r"-?\d+(\.\d+)?(e[-+]\d+)?%?")  # which may start with a minus, and is no formula
_DECIMALS = 6  # of a per cent
_DIGITS = 9  # significant ones, as in scores.csv


def table_csv(table: Table) -> bytes:
    """Each number of a cell gets a column of its own, so that programs can read it."""
    headings = {
        "text": "{column}",
        "percent": tr("{column}, %"),
        "low": tr("{column}: low, %"),
        "high": tr("{column}: high, %"),
        "count": tr("{column}: count"),
        "total": tr("{column}: total"),
        "note": tr("{column}: note"),
    }
    columns: list[list[str | float]] = []
    for number, title in enumerate(table.columns):
        cells = [_parts(row[number]) for row in table.rows]
        if any("percent" in it for it in cells):
            cells = [_words_as_note(it) for it in cells]
        for part in [part for part in headings if any(part in it for it in cells)] or ["text"]:
            columns.append([headings[part].format(column=title), *(it.get(part, "") for it in cells)])
    return _csv(zip(*columns, strict=True))


def _parts(cell: Cell) -> dict[str, str | float]:
    figure = cell.figure
    if isinstance(figure, int):
        return {"text": figure}
    rate = figure.rate if isinstance(figure, Share) else figure
    if rate is None or rate.value is None or rate.needs:
        return {"text": cell.text, "note": cell.detail} if cell.detail else {"text": cell.text}
    shares = {"percent": rate.value, "low": rate.low, "high": rate.high}
    counts = {"count": figure.count, "total": figure.total} if isinstance(figure, Share) else {}
    return {**{part: round(100 * it, _DECIMALS) for part, it in shares.items() if it is not None}, **counts}


def _words_as_note(parts: dict[str, str | float]) -> dict[str, str | float]:
    """In a column of rates, "too few to measure" leaves the rate empty."""
    if "text" not in parts:
        return parts
    return {"note": " · ".join(map(str, parts.values()))}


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
