"""An evaluation's folder: report, scores, figures and settings. Only the owner can read them."""

import json
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import TextIO

import numpy as np

from workstation.evaluation.errors import EvaluationError
from workstation.evaluation.outcome import Outcome
from workstation.evaluation.reporting.file_names import FIGURES, NAMES, REPORT, SCORES, SETTINGS
from workstation.evaluation.reporting.report import Jpeg, as_html
from workstation.support.csv_escaping import as_text, csv_cell
from workstation.support.private_files import make_private_folder, replacing
from workstation.support.progress import Progress
from workstation.support.translation import tr

_MARK = "# Repeat this evaluation with: crease evaluate --settings run.toml --out DIR\n"
_ROWS_AT_ONCE = 2_000


def prepare_folder(folder: Path) -> None:
    """Only an earlier evaluation's files are ever replaced. Raises EvaluationError."""
    try:
        make_private_folder(folder)
        tempfile.TemporaryFile(dir=folder).close()
        is_ours = (folder / SETTINGS).is_file() and (folder / SETTINGS).read_bytes().startswith(
            _MARK.encode()
        )
    except OSError as error:
        raise _unwritable(folder, error) from error
    if not is_ours and (taken := [name for name in NAMES if (folder / name).exists()]):
        text = tr("{folder} has a {file} that no evaluation wrote. Choose another folder.")
        raise EvaluationError(text.format(folder=folder, file=taken[0]))


def write_folder(outcome: Outcome, folder: Path, jpeg: Jpeg | None, tick: Progress) -> None:
    """Nothing is replaced until all four files are whole. Raises EvaluationError."""
    writers: dict[str, Callable[[TextIO], object]] = {
        SETTINGS: lambda file: file.write(_MARK + outcome.as_toml()),
        REPORT: lambda file: file.write(as_html(outcome, jpeg)),
        FIGURES: lambda file: json.dump(_figures(outcome), file, indent=1, allow_nan=False),
        SCORES: lambda file: _write_scores(outcome, file, tick),
    }
    prepare_folder(folder)
    try:
        with ExitStack() as drafts:
            for name, write in writers.items():
                draft = drafts.enter_context(replacing(folder / name))
                with draft.open("w", encoding="utf-8", errors="replace", newline="") as file:
                    write(file)
    except OSError as error:
        raise _unwritable(folder, error) from error


def _unwritable(folder: Path, error: OSError) -> EvaluationError:
    text = tr("Cannot write {folder}: {cause}. Choose another place.")
    return EvaluationError(text.format(folder=folder, cause=error.strerror))


def _figures(outcome: Outcome) -> dict[str, object]:
    problems = {"failures": outcome.failures, "left_out": outcome.left_out}
    return {
        **asdict(outcome.figures),
        **{kind: [{"where": where, "why": why} for where, why in it] for kind, it in problems.items()},
        "settings": asdict(outcome.settings),
        "versions": outcome.versions,
    }


def _write_scores(outcome: Outcome, file: TextIO, tick: Progress) -> None:
    names = np.array([csv_cell(as_text(it.name)) for it in outcome.cohort.members], object)
    hands = outcome.cohort.hands
    pairs = outcome.pairs[0]
    systems = (csv_cell(as_text(it.name)) for it in outcome.figures.systems)
    file.write(",".join(["first", "second", "same_hand", *systems]) + "\n")
    for start in range(0, len(pairs), _ROWS_AT_ONCE):
        tick(start, len(pairs))
        rows = np.s_[start : start + _ROWS_AT_ONCE]
        first = pairs.first[rows]
        second = pairs.second[rows]
        scores = (
            ["" if s == -np.inf else f"{s:.9g}" for s in it.scores[rows].tolist()] for it in outcome.pairs
        )
        same_hand = (hands[first] == hands[second]).astype(int).astype(str).tolist()
        lines = zip(names[first], names[second], same_hand, *scores, strict=True)
        file.writelines(",".join(cells) + "\n" for cells in lines)
