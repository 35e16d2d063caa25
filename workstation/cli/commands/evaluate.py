"""The `evaluate` command: error rates of labelled images or of the database, as a report."""

import sys
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from workstation.cli.matching_options import MethodName, working_methods
from workstation.cli.output import SOME_INPUT_FAILED, say, show_progress, warn
from workstation.cli.source_options import say_unused, subject_from_option
from workstation.detection.names import FINDER_NAMES
from workstation.evaluation.outcome import Outcome
from workstation.evaluation.reporting.file_names import SCORES
from workstation.evaluation.reporting.files import prepare_folder
from workstation.evaluation.reporting.layout.side_by_side import (
    changed_samples,
    compared_figures,
    comparison_title,
    tally,
)
from workstation.evaluation.reporting.sections import remarks, summary
from workstation.evaluation.saved_runs import read_run
from workstation.evaluation.settings import Settings, read_settings
from workstation.matching.methods import DEFAULT_METHOD, EVERY_METHOD
from workstation.workflows.evaluating.refusals import refusing
from workstation.workflows.evaluating.run import evaluate, save
from workstation.workflows.evaluating.sources import listing_of

if TYPE_CHECKING:
    from workstation.workflows.desk import Desk

_MOST_CHANGES_SAID = 10


def _show_step(done: int, total: int, step: str) -> None:
    if total:
        show_progress(f"{step}:", done, total)


@click.command("evaluate")
@click.argument("source", required=False, type=click.Path(exists=True), metavar="[LABELS.csv|FOLDER]")
@click.option("--db", "database", type=click.Path(), metavar="FILE", help="Evaluate this database instead.")
@click.option(
    "--out",
    "folder",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where to write report.html, scores.csv, figures.json and run.toml.",
)
@click.option(
    "--settings",
    "settings_path",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE.toml",
    help="Settings, such as an earlier run.toml. Options given here win.",
)
@click.option(
    "--method",
    "methods",
    multiple=True,
    type=MethodName(takes_all=True),
    help=f"Repeat it to set methods side by side. By default {DEFAULT_METHOD}.",
)
@click.option(
    "--scores",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False),
    metavar="FILE.csv",
    help="Another program's scores, as first,second,score. Add --method to set ours beside them.",
)
@click.option(
    "--against",
    "earlier_path",
    type=click.Path(exists=True, path_type=Path),
    metavar="DIR",
    help="An earlier evaluation to set beside this one, with the samples that changed.",
)
@click.option("--finder", type=click.Choice(FINDER_NAMES), help="How the fingers are found. By default auto.")
@click.option("--papers/--no-papers", default=None, help="Repeat the two papers' experiments too.")
@click.option("--by", "breakdowns", multiple=True, metavar="COLUMN", help="Break the figures down by it.")
@subject_from_option
@click.option("--subject-column", metavar="NAME", help="The column to use in place of subject.")
@click.option("--split-column", metavar="NAME", help="A column that holds training, gallery or probe.")
@click.option(
    "--gallery", type=click.Choice(["first", "random"]), help="Which of a hand's samples are enrolled."
)
@click.option("--samples-enrolled", type=int, metavar="N", help="Of each hand. By default 1.")
@click.option("--training-share", type=float, metavar="0..0.9", help="Of subjects, used only for fitting.")
@click.option("--seed", type=int, help="For everything that is drawn at random. By default 0.")
@click.option("--pictures/--no-pictures", default=None, help="Show the worst pairs' hands in the report.")
def evaluate_command(
    folder: Path, settings_path: Path | None, earlier_path: Path | None, **options: Any
) -> None:
    """Measure error rates, and write a report."""
    given = {name: value for name, value in options.items() if value not in (None, ())}
    if EVERY_METHOD in given.get("methods", ()):
        given["methods"] = working_methods()
    if "scores" in given and not settings_path:
        given.setdefault("methods", ())
    if "source" in given or "database" in given:
        given = {"source": "", "database": "", **given}
    with refusing():
        settings = replace(read_settings(settings_path) if settings_path else Settings(), **given)
        if not (settings.source or settings.database):
            raise click.UsageError("Name a labels file or a folder, or a database with --db.")
        earlier = read_run(earlier_path) if earlier_path else None
        if (folder / SCORES).resolve() in (Path(it).resolve() for it in settings.scores):
            raise click.UsageError(f"The report would replace {folder / SCORES}. Choose another --out.")
        prepare_folder(folder)  # fail before the work, not after it
    if settings.source and Path(settings.source).is_dir():
        say_unused(settings.source, listing_of(settings))
    with _opened(settings.database) as desk:
        if desk:
            from workstation.workflows.access.roles import Duty, require  # loads SQLCipher

            require(desk, Duty.EXPORT)  # as saving would, but before the work
        evaluation = evaluate(settings, _show_step, desk, earlier)
        report = save(evaluation, folder, _show_step)
    outcome = evaluation.outcome
    problems = [*outcome.left_out, *outcome.failures]
    for where, why in problems:
        warn(where, why)
    say(" ".join(remarks(outcome)))
    table = summary(outcome.figures)
    for name, *cells in table.rows:
        figures = (f"{column} {it.text}" for column, it in zip(table.columns[1:], cells, strict=True))
        say(f"{name.text}: {', '.join(figures)}")
    _say_comparisons(outcome)
    say(f"Report: {report}")
    sys.exit(SOME_INPUT_FAILED if problems else 0)


def _say_comparisons(outcome: Outcome) -> None:
    for it in outcome.differences:
        say(f"Differs: {it.key}, {it.before} → {it.after}")
    for comparison in outcome.comparisons:
        say(f"{comparison_title(comparison)}: {tally(comparison)}")
        table = compared_figures(comparison)
        for column, before, after in list(zip(table.columns, *table.rows, strict=True))[1:]:
            say(f"  {column}: {before.text} → {after.text}")
        for name, change, was, now in changed_samples(comparison).rows[:_MOST_CHANGES_SAID]:
            say(f"  {change.text}: {name.text} ({was.text} → {now.text})")
        if (more := len(comparison.changes) - _MOST_CHANGES_SAID) > 0:
            say(f"  The report lists {more:,} more.")


def _opened(database: str) -> "AbstractContextManager[Desk | None]":
    if not database:
        return nullcontext()
    from workstation.cli.unlocking import unlocked  # loads SQLCipher

    return unlocked(Path(database))
