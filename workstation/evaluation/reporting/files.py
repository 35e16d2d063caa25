"""An evaluation's folder: its report, and all that goes with it. Only the owner can read them."""

import json
import tempfile
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import TextIO

import numpy as np

from workstation.evaluation.errors import EvaluationError
from workstation.evaluation.outcome import Outcome
from workstation.evaluation.reporting.file_names import (
    FIGURES,
    FILES,
    FOLDERS,
    LISTED_NAME,
    REPORT,
    SCORES,
    SETTINGS,
)
from workstation.evaluation.reporting.print_files import contents_by_name, for_print
from workstation.evaluation.reporting.report import Jpeg, as_html
from workstation.evaluation.reporting.sections import lay_out
from workstation.support.csv_escaping import as_text, csv_cell
from workstation.support.private_files import make_private_folder, private_draft, replacing
from workstation.support.progress import Progress
from workstation.support.translation import tr

_MARK = "# Repeat this evaluation with: crease evaluate --settings run.toml --out DIR\n"
_LIST_KEY = "files"  # in figures.json
_ROWS_AT_ONCE = 2_000


def prepare_folder(folder: Path) -> None:
    """Only an earlier evaluation's files are ever replaced. Raises EvaluationError."""
    try:
        make_private_folder(folder)
        tempfile.TemporaryFile(dir=folder).close()
        if not _is_ours(folder):
            _refuse_if_taken(folder, FILES)
        if not _listed(folder):
            _refuse_if_taken(folder, [name for name in FOLDERS if not _is_empty_folder(folder / name)])
    except OSError as error:
        raise _unwritable(folder, error) from error


def write_folder(outcome: Outcome, folder: Path, jpeg: Jpeg | None, tick: Progress) -> None:
    """Nothing is replaced until every file is whole. Raises EvaluationError."""
    prepare_folder(folder)
    sections = for_print(lay_out(outcome), tick)
    contents = contents_by_name(sections)
    figures = {**_figures(outcome), _LIST_KEY: list(contents)}
    writers: dict[str, Callable[[TextIO], object]] = {
        SETTINGS: lambda file: file.write(_MARK + outcome.as_toml()),
        REPORT: lambda file: file.write(as_html(outcome, sections, jpeg)),
        FIGURES: lambda file: json.dump(figures, file, indent=1, allow_nan=False),
        SCORES: lambda file: _write_scores(outcome, file, tick),
    }
    try:
        with ExitStack() as drafts:
            for name, write in writers.items():
                draft = drafts.enter_context(replacing(folder / name))
                with draft.open("w", encoding="utf-8", errors="replace", newline="") as file:
                    write(file)
            _replace_listed(folder, contents)
    except OSError as error:
        raise _unwritable(folder, error) from error


def _is_ours(folder: Path) -> bool:
    return (folder / SETTINGS).is_file() and (folder / SETTINGS).read_bytes().startswith(_MARK.encode())


def _is_empty_folder(path: Path) -> bool:
    return path.is_dir() and not any(path.iterdir())


def _listed(folder: Path) -> set[str]:
    """The charts and tables that an earlier evaluation wrote here."""
    if not _is_ours(folder) or not (folder / FIGURES).is_file():
        return set()
    try:
        return set(filter(LISTED_NAME.fullmatch, json.loads((folder / FIGURES).read_bytes())[_LIST_KEY]))
    except (ValueError, LookupError, TypeError):  # of an older version, or edited
        return set()


def _refuse_if_taken(folder: Path, names: Iterable[str]) -> None:
    if taken := [name for name in names if (folder / name).exists()]:
        text = tr("{folder} has a {file} that no evaluation wrote. Choose another folder.")
        raise EvaluationError(text.format(folder=folder, file=taken[0]))


def _replace_listed(folder: Path, contents: Mapping[str, bytes]) -> None:
    """An earlier run's other charts and tables go, lest they be taken for this one's."""
    earlier = _listed(folder)
    _refuse_if_taken(folder, [name for name in contents if name not in earlier])
    with ExitStack() as stack:
        # The drafts lie beside the subfolders, where an erasure looks for what a crash has left.
        drafts = {name: stack.enter_context(private_draft((folder / name).parent)) for name in contents}
        for name, draft in drafts.items():
            draft.write_bytes(contents[name])
        for name in earlier - contents.keys():
            (folder / name).unlink(missing_ok=True)
        for name, draft in drafts.items():
            make_private_folder((folder / name).parent)
            draft.replace(folder / name)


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
