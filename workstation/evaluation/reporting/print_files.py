"""The files for print: each chart as SVG, PDF, PNG and CSV, and each table as CSV."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Generic, TypeVar

from workstation.evaluation.reporting.charts import Chart
from workstation.evaluation.reporting.file_names import CHARTS, TABLES, Stems
from workstation.evaluation.reporting.sections import Section, Table
from workstation.evaluation.reporting.spreadsheets import chart_csv, table_csv
from workstation.support.progress import Progress

_Record = TypeVar("_Record", Chart, Table)


@dataclass(frozen=True)
class Printed(Generic[_Record]):
    record: _Record
    stem: str  # its files' path in the folder, without the suffix
    by_format: Mapping[str, bytes]


@dataclass(frozen=True)
class PrintedSection:
    title: str
    tables: Sequence[Printed[Table]]
    charts: Sequence[Printed[Chart]]


def for_print(sections: Sequence[Section], tick: Progress) -> list[PrintedSection]:
    from workstation.evaluation.reporting.drawing import render  # Matplotlib is slow to import

    table_stems = Stems(TABLES)
    chart_stems = Stems(CHARTS)
    total = sum(len(it.charts) for it in sections)
    done = count()

    def table(it: Table) -> Printed[Table]:
        return Printed(it, table_stems.take(it.title), {"csv": table_csv(it)})

    def chart(it: Chart) -> Printed[Chart]:
        tick(next(done), total)
        return Printed(it, chart_stems.take(it.title), {**render(it), "csv": chart_csv(it)})

    return [PrintedSection(it.title, [*map(table, it.tables)], [*map(chart, it.charts)]) for it in sections]


def contents_by_name(sections: Sequence[PrintedSection]) -> dict[str, bytes]:
    return {
        f"{printed.stem}.{suffix}": content
        for section in sections
        for kind in (section.tables, section.charts)
        for printed in kind
        for suffix, content in printed.by_format.items()
    }
