"""The `calibrate` command: fits the constants behind the scores to labelled images."""

import sys
from functools import partial
from pathlib import Path

import click

from workstation.cli.output import SOME_INPUT_FAILED, check_replaceable, say, show_progress, warn, writing_to
from workstation.evaluation.calibrating import CHECKED_SCORES, Check
from workstation.evaluation.measures.rates import tries_needed
from workstation.matching.calibration import Calibration
from workstation.support.private_files import write_private
from workstation.workflows.evaluating.calibrating import Outcome, calibrate

_MOST_CONSTANTS_BYTES = 10_000


@click.command("calibrate")
@click.argument("labels", type=click.Path(exists=True, dir_okay=False, path_type=Path), metavar="LABELS.csv")
@click.option(
    "--out",
    "out_path",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE.json",
    help="Where to write the constants.",
)
def calibrate_command(labels: Path, out_path: Path) -> None:
    """Fit the scores to their promised risk.

    Fits on every second person, and checks on the others. A column named group may name the camera or
    room; strangers are then paired only within one.
    """
    check_replaceable(out_path, "an earlier calibration", _holds_constants)
    outcome = calibrate(labels, partial(show_progress, "Reading:"))
    with writing_to(out_path):
        write_private(out_path, outcome.constants.to_json().encode())
    for where, why in outcome.problems:
        warn(where, why)
    _say_checks(outcome)
    say(f"Constants: {out_path}")
    sys.exit(SOME_INPUT_FAILED if outcome.problems else 0)


def _say_checks(outcome: Outcome) -> None:
    fitted = ", ".join(f"{name} {pairs:,}" for name, pairs in outcome.fitted_pairs.items())
    say(f"Fitted on pairs of strangers: {fitted}.")
    if not outcome.checks:
        say("Nothing was checked: no group holds two of the other people.")
        return
    scores = " and ".join(map(str, CHECKED_SCORES))
    say(f"How often the other people pass scores {scores}, where 1 is as promised and more is too often:")
    for name, check in outcome.checks.items():
        shipped = _times(outcome.shipped_checks[name])
        say(f"{name}: {check.pairs:,} pairs, new {_times(check)}, shipped {shipped}")


def _times(check: Check) -> str:
    return " and ".join(
        f"{times:.2f}" if check.pairs >= tries_needed(10.0**-score) else "too few to measure"
        for score, times in check.times_promised.items()
    )


def _holds_constants(path: Path) -> bool:
    with path.open("rb") as file:
        beginning = file.read(_MOST_CONSTANTS_BYTES)
    try:
        Calibration.from_json(beginning.decode())
    except (ValueError, KeyError, TypeError, RecursionError):
        return False
    return True
