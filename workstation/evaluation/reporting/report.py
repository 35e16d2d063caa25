"""The HTML report: one file, with no scripts and nothing fetched. `resources/report.html` is its template."""

from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from workstation.evaluation.outcome import Outcome
from workstation.evaluation.reporting.print_files import PrintedSection
from workstation.evaluation.reporting.sections import Cell, Table, remarks
from workstation.evaluation.reporting.titles import system_title
from workstation.evaluation.settings import as_toml
from workstation.support.translation import tr

Jpeg = Callable[[int, str], bytes | None]  # a sample's picture, by its place and its version
_PAIRS_LISTED = 8  # of each kind
_REPEAT = "crease evaluate --settings run.toml --out DIR"


@dataclass(frozen=True)
class _SampleCell(Cell):
    jpeg_base64: str = ""


def as_html(outcome: Outcome, sections: Sequence[PrintedSection], jpeg: Jpeg | None = None) -> str:
    """Shows hands only if given `jpeg`."""
    from jinja2 import Environment, FunctionLoader, StrictUndefined  # slow to import

    environment = Environment(
        loader=FunctionLoader(lambda name: (files("workstation.resources") / name).read_text("utf-8")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["svg_element"] = _svg_element
    source = Path(outcome.settings.source or outcome.settings.database)
    versions = ", ".join(f"{name} {version}" for name, version in outcome.versions.items())
    # The words are given from here, since lupdate does not read templates.
    return environment.get_template("report.html").render(
        title=tr("Evaluation of {source}").format(source=Path(*source.parts[-2:])),
        remarks=remarks(outcome),
        sections=sections,
        worst_pairs={"title": tr("Worst pairs"), "tables": list(_worst_pairs(outcome, jpeg))},
        problems={"title": tr("Problems"), "tables": _problems(outcome)},
        run={
            "title": tr("This run"),
            "heading": tr("Settings and versions"),
            "note": tr("{versions}. To repeat the run: {command}").format(versions=versions, command=_REPEAT),
            "settings": as_toml(outcome.settings),
        },
    )


def _svg_element(file: bytes) -> str:
    """Without the XML prologue, which has no place within HTML."""
    return file[file.index(b"<svg") :].decode()


def _worst_pairs(outcome: Outcome, jpeg: Jpeg | None) -> Iterator[Table]:
    def shown(sample: int, version: str) -> Cell:
        picture = jpeg(sample, version) if jpeg else None
        return _SampleCell(
            outcome.cohort.members[sample].name, jpeg_base64=b64encode(picture or b"").decode()
        )

    for system, tails in zip(outcome.figures.systems, outcome.tails, strict=True):
        kinds = {
            tr("Same hand, least alike"): tails.same_hand,
            tr("Different hands, most alike"): tails.different_hand,
        }
        for title, pairs in kinds.items():
            listed = list(zip(pairs.first, pairs.second, pairs.scores, strict=True))[:_PAIRS_LISTED]
            rows = [
                (shown(first, system.version), shown(second, system.version), Cell(f"{score:.3f}"))
                for first, second, score in listed
            ]
            yield Table(title, system_title(system), (tr("First"), tr("Second"), tr("Score")), rows)


def _problems(outcome: Outcome) -> list[Table]:
    kinds = (
        (tr("Failures to acquire"), tr("These stay in every denominator."), outcome.failures),
        (tr("Left out"), tr("These are in no figure."), outcome.left_out),
    )
    return [
        Table(title, note, (tr("Where"), tr("Why")), [(Cell(where), Cell(why)) for where, why in problems])
        for title, note, problems in kinds
        if problems
    ]
