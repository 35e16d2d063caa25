"""Sections, tables and cells, and the one way in which a figure is worded."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from workstation.evaluation.measures.intervals import Rate, Share
from workstation.evaluation.measures.rates import least_measurable
from workstation.evaluation.reporting.charts import Chart
from workstation.support.translation import tr

_TINY_SHARE = 1e-4  # one nearer than this to 0 or 1 gets four decimals of a per cent, not two


@dataclass(frozen=True)
class Cell:
    text: str
    detail: str = ""  # shown smaller
    figure: Rate | Share | int | None = field(default=None, compare=False)  # unrounded, for CSV


@dataclass(frozen=True)
class Table:
    title: str
    note: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    samples: Sequence[int] = ()  # where each row is about one: its place in the cohort


@dataclass(frozen=True)
class Section:
    title: str
    tables: Sequence[Table]
    charts: Sequence[Chart] = ()


Figure = Cell | Rate | Share | int | str


def cell(value: Figure) -> Cell:
    if isinstance(value, Cell):
        return value
    return Cell(value) if isinstance(value, str) else replace(_worded(value), figure=value)


def _worded(value: Rate | Share | int) -> Cell:
    if isinstance(value, Share):
        rate = _worded(value.rate)
        counted = tr("{count:,} of {total:,}").format(count=value.count, total=value.total)
        return Cell(rate.text, " · ".join(filter(None, (counted, rate.detail))))
    if not isinstance(value, Rate):
        return Cell(f"{value:,}")
    if value.needs:
        return Cell(too_few(), tr("needs {count:,} pairs").format(count=value.needs))
    if value.value is None:
        return Cell(too_few())
    if value.low is None or value.high is None:
        return Cell(f"{percent(value.value)}%")
    return Cell(f"{percent(value.value)}%", f"{percent(value.low)}–{percent(value.high)}")


def with_floor(chart: Chart, tries: int) -> Chart:
    """Says where a scale of false accepts leaves what so many strangers' pairs or searches can show."""
    least = f"{float(f'{100 * least_measurable(tries):.2g}'):g}"
    floor = tr("Left of {rate}%: too few to measure.").format(rate=least)
    return replace(chart, note=f"{chart.note} {floor}")


def too_few() -> str:
    return tr("too few to measure")


def percent(share: float) -> str:
    """An error that occurred is never rounded to none."""
    decimals = 4 if 0 < min(share, 1 - share) < _TINY_SHARE else 2
    return f"{100 * share:.{decimals}f}".rstrip("0").rstrip(".")


def table_of(title: str, note: str, columns: Sequence[str], rows: Iterable[Sequence[Figure]]) -> Table:
    return Table(title, note, columns, [[cell(it) for it in row] for row in rows])


def pair_columns() -> tuple[str, str]:
    return tr("Same-hand pairs"), tr("Different-hand pairs")


def frr_column(far: float) -> str:
    return tr("FRR at FAR {rate}%").format(rate=percent(far))
