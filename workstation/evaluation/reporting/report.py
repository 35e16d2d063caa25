"""The HTML report: one file, with no scripts and nothing fetched."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from html import escape
from importlib.resources import files
from pathlib import Path

from workstation.evaluation.outcome import Outcome
from workstation.evaluation.reporting.charts import Chart
from workstation.evaluation.reporting.sections import Cell, Section, Table, lay_out, remarks
from workstation.evaluation.reporting.svg import ON_LIGHT, as_svg, legend_height_px
from workstation.evaluation.reporting.titles import system_title
from workstation.evaluation.settings import as_toml
from workstation.support.translation import tr

Jpeg = Callable[[int, str], bytes | None]  # a sample's picture, by its place and its version
_PAIRS_LISTED = 8  # of each kind
_CHART_WIDTH_PX = 500
_CHART_HEIGHT_PX = 330  # without its legend
_REPEAT = "crease evaluate --settings run.toml --out DIR"
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def as_html(outcome: Outcome, jpeg: Jpeg | None = None) -> str:
    """Shows hands only if given `jpeg`."""
    bodies = {section.title: _section(section) for section in lay_out(outcome)}
    bodies[tr("Worst pairs")] = "".join(_worst_pairs(outcome, jpeg))
    if problems := _problems(outcome):
        bodies[tr("Problems")] = problems
    versions = ", ".join(f"{name} {version}" for name, version in outcome.versions.items())
    bodies[tr("This run")] = _card(
        tr("Settings and versions"),
        tr("{versions}. To repeat the run: {command}").format(versions=versions, command=_REPEAT),
        f"<pre>{escape(as_toml(outcome.settings))}</pre>",
    )
    source = Path(outcome.settings.source or outcome.settings.database)
    title = escape(tr("Evaluation of {source}").format(source=Path(*source.parts[-2:])))
    links = "".join(f'<a href="#part{number}">{escape(name)}</a>' for number, name in enumerate(bodies))
    sections = "\n".join(
        f'<section id="part{number}"><h2>{escape(name)}</h2>{body}</section>'
        for number, (name, body) in enumerate(bodies.items())
    )
    lead = escape(" ".join(remarks(outcome)))
    style = (files("workstation.resources") / "report.css").read_text("utf-8")
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f"<title>{title}</title><style>{style}</style></head>\n"
        f'<body><header><p class="brand">Crease</p><h1>{title}</h1><p>{lead}</p>'
        f"<nav>{links}</nav></header>\n<main>{sections}</main></body></html>\n"
    )


def _card(title: str, note: str, body: str) -> str:
    return f'<div class="card"><h3>{escape(title)}</h3><p>{escape(note)}</p>{body}</div>\n'


def _grid(columns: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """The rows' cells are markup."""
    head = "".join(f"<th>{escape(it)}</th>" for it in columns)
    body = "".join(f"<tr>{''.join(f'<td>{it}</td>' for it in row)}</tr>" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def _cell(cell: Cell) -> str:
    return (
        f"<b>{escape(cell.text)}</b><small>{escape(cell.detail)}</small>"
        if cell.detail
        else escape(cell.text)
    )


def _table(table: Table) -> str:
    return _card(table.title, table.note, _grid(table.columns, (map(_cell, row) for row in table.rows)))


def _chart(chart: Chart) -> str:
    height_px = _CHART_HEIGHT_PX + legend_height_px(chart, _CHART_WIDTH_PX)
    return _card(chart.title, chart.note, as_svg(chart, ON_LIGHT, _CHART_WIDTH_PX, height_px))


def _section(section: Section) -> str:
    return (
        f'{"".join(map(_table, section.tables))}<div class="two">{"".join(map(_chart, section.charts))}</div>'
    )


def _worst_pairs(outcome: Outcome, jpeg: Jpeg | None) -> Iterator[str]:
    def shown(sample: int, version: str) -> str:
        picture = jpeg(sample, version) if jpeg else None
        image = f'<img alt="" src="data:image/jpeg;base64,{b64encode(picture).decode()}">' if picture else ""
        return image + escape(outcome.cohort.members[sample].name)

    for system, tails in zip(outcome.figures.systems, outcome.tails, strict=True):
        yield '<div class="two">'
        kinds = {
            tr("Same hand, least alike"): tails.same_hand,
            tr("Different hands, most alike"): tails.different_hand,
        }
        for title, pairs in kinds.items():
            listed = list(zip(pairs.first, pairs.second, pairs.scores, strict=True))[:_PAIRS_LISTED]
            rows = (
                (shown(a, system.version), shown(b, system.version), f"{score:.3f}") for a, b, score in listed
            )
            yield _card(title, system_title(system), _grid((tr("First"), tr("Second"), tr("Score")), rows))
        yield "</div>"


def _problems(outcome: Outcome) -> str:
    kinds = (
        (tr("Failures to acquire"), tr("These stay in every denominator."), outcome.failures),
        (tr("Left out"), tr("These are in no figure."), outcome.left_out),
    )
    return "".join(
        _card(title, note, _grid((tr("Where"), tr("Why")), (map(escape, it) for it in problems)))
        for title, note, problems in kinds
        if problems
    )
