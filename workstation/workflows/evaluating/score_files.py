"""Another program's scores, in the format of `crease compare` and as people really save it."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from workstation.detection.geometry import Array
from workstation.evaluation.given_scores import GivenScores
from workstation.evaluation.scoring import Pairs
from workstation.support.progress import Progress
from workstation.support.translation import tr
from workstation.workflows.errors import RefusedError
from workstation.workflows.evaluating.score_names import places_of
from workstation.workflows.evaluating.sources import LabelledSample
from workstation.workflows.imports.tables import Row, read_table
from workstation.workflows.typed_text import clean_text

HEADERS = ("first", "second", "score"), ("first", "second", "distance")
LARGEST_SCORE = 1e15  # beyond it lies some program's code for a failure
_NO_SCORE = ("", "-", "nan", "-nan", "na", "n/a", "#n/a", "null", "none")
_NUMBER = re.compile(r"[-+]?((\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?|inf|infinity)", re.ASCII)
_LEAST_SHARE_IN_ORDER = 0.35  # of a subject's own pairs against other pairs; chance gives 0.5
_ROWS_A_TICK = 5_000


@dataclass(frozen=True, eq=False)
class ScoreFile:
    scores: GivenScores
    unknown: list[tuple[str, str]]  # where and why, for each name that is no sample's
    remarks: list[str]


@dataclass(frozen=True, eq=False)
class _Rows:
    """Names are numbered. A distance is negated, and no score is NaN."""

    names: list[str]
    numbers: Array
    pairs: Pairs
    holds_distances: bool


def holds_scores(path: Path) -> bool:
    try:
        with closing(read_table(path, *HEADERS)) as rows:
            next(rows, None)
    except RefusedError:
        return False
    return True


def read_scores(path: Path, name: str, samples: Sequence[LabelledSample], tick: Progress) -> ScoreFile:
    """`name` is what the report calls them. Raises RefusedError."""
    rows = _read_rows(path, tick)
    try:
        known = places_of(rows.names, samples)
    except RefusedError as error:
        raise RefusedError(f"{path}: {error}") from error
    places = np.array([known.get(it, -1) for it in rows.names])
    pairs = Pairs(places[rows.pairs.first], places[rows.pairs.second], rows.pairs.scores)
    is_known = (pairs.first >= 0) & (pairs.second >= 0)
    if not is_known.any():
        text = tr(
            'No row of {path} names two samples: it has names like "{given}". '
            'Write them as the labels do, like "{label}".'
        )
        given = next(it for it in rows.names if it not in known)
        raise RefusedError(text.format(path=path, given=clean_text(given), label=samples[0].name))
    is_used = is_known & (pairs.first != pairs.second) & np.isfinite(pairs.scores)
    if not is_used.any():
        text = tr("{path} has no score for any two different samples. Fill in its third column.")
        raise RefusedError(text.format(path=path))
    once, averaged = _each_pair_once(path, pairs[is_used], rows.numbers[is_used], len(samples))
    _check_direction(path, once, samples, holds_distances=rows.holds_distances)
    remarks = []
    if rows.holds_distances:
        remarks.append(tr("{file} holds distances, which are shown negated.").format(file=name))
    if averaged:
        text = tr("{file}: pairs with another score in each direction, which get the mean: {count:,}.")
        remarks.append(text.format(file=name, count=averaged))
    uses = Counter(np.r_[rows.pairs.first, rows.pairs.second].tolist())
    text = tr("No sample has this name. Its rows are left out: {count:,}.")
    unknown = [
        (f"{name}, {clean_text(it)}", text.format(count=uses[number]))
        for number, it in enumerate(rows.names)
        if it not in known
    ]
    return ScoreFile(GivenScores(name, len(samples), once.first, once.second, once.scores), unknown, remarks)


def _read_rows(path: Path, tick: Progress) -> _Rows:
    names: dict[str, int] = {}
    numbered = []
    scores: list[float] = []
    rows_by_mark: dict[str, int] = {}
    holds_distances = False
    with closing(read_table(path, *HEADERS, keep=lambda key: key == "distance")) as rows:
        for row in rows:
            if not len(scores) % _ROWS_A_TICK:
                tick(len(scores), 0)
            if not scores:
                holds_distances = "score" not in row.cells and "distance" in row.cells
            written = _written_score(path, row, "distance" if holds_distances else "score")
            first, second = (names.setdefault(row.cells[it], len(names)) for it in ("first", "second"))
            numbered.append((row.number, first, second))
            scores.append(_score(path, row, written, holds_distances=holds_distances))
            rows_by_mark |= {mark: row.number for mark in ",." if mark in written}
    if not scores:
        raise RefusedError(tr("{path} has a header but no scores. Choose another file.").format(path=path))
    if len(rows_by_mark) > 1:  # then 1,234 might be a thousand and more
        text = tr(
            "{path} has a comma in the score of row {comma} and a point in row {point}. Use one of them."
        )
        raise RefusedError(text.format(path=path, comma=rows_by_mark[","], point=rows_by_mark["."]))
    numbers, firsts, seconds = np.array(numbered).T
    return _Rows(list(names), numbers, Pairs(firsts, seconds, np.array(scores)), holds_distances)


def _written_score(path: Path, row: Row, column: str) -> str:
    if row.overflows:
        text = tr(
            "{path}, row {row}: there are more cells than columns. "
            "Put names and numbers that hold a comma in quotes, or write a decimal point."
        )
        raise RefusedError(text.format(path=path, row=row.number))
    if not (row.cells.get("first") and row.cells.get("second")):
        raise RefusedError(
            tr("{path}, row {row}: a name is missing. Fill it in.").format(path=path, row=row.number)
        )
    return row.cells.get(column, "").casefold().replace("\N{MINUS SIGN}", "-")


def _score(path: Path, row: Row, written: str, *, holds_distances: bool) -> float:
    if written in _NO_SCORE:
        return math.nan
    if _NUMBER.fullmatch(written):
        number = float(written.replace(",", "."))
        score = -number if holds_distances else number
        if abs(score) <= LARGEST_SCORE or score == -math.inf:
            return score
    text = tr(
        '{path}, row {row}: "{cell}" is not a usable number. Mend it, or empty it if the pair has none.'
    )
    raise RefusedError(text.format(path=path, row=row.number, cell=clean_text(written)[:40]))


def _each_pair_once(path: Path, pairs: Pairs, numbers: Array, samples: int) -> tuple[Pairs, int]:
    """And how many had a different score in each direction. The better of the two would flatter."""
    _, firsts, first_of = np.unique(
        pairs.first * samples + pairs.second, return_index=True, return_inverse=True
    )
    if len(clashes := np.flatnonzero(pairs.scores != pairs.scores[firsts][first_of])):
        text = tr("{path}, rows {first} and {second}: one pair has two different scores. Keep one.")
        clash = clashes[0]
        raise RefusedError(
            text.format(path=path, first=numbers[firsts[first_of[clash]]], second=numbers[clash])
        )
    directed = pairs[firsts]
    low, high = np.sort([directed.first, directed.second], axis=0)
    _, firsts, first_of = np.unique(low * samples + high, return_index=True, return_inverse=True)
    means = np.bincount(first_of, directed.scores) / np.bincount(first_of)
    return Pairs(low[firsts], high[firsts], means), int((means != directed.scores[firsts]).sum())


def _check_direction(
    path: Path, pairs: Pairs, samples: Sequence[LabelledSample], *, holds_distances: bool
) -> None:
    """Turning the scores round unasked would also turn a fault in the labels into a good result."""
    subjects = np.unique([it.subject_id for it in samples], return_inverse=True)[1]
    is_own = subjects[pairs.first] == subjects[pairs.second]
    own = pairs.scores[is_own]
    others = np.sort(pairs.scores[~is_own])
    if not (len(own) and len(others)):
        return
    beaten = np.mean([np.searchsorted(others, own, "left"), np.searchsorted(others, own, "right")])
    if beaten / len(others) >= _LEAST_SHARE_IN_ORDER:
        return
    if holds_distances:
        text = tr(
            "In {path}, one subject’s pictures lie further apart than strangers’. "
            'If higher is more alike, name the column "score".'
        )
    else:
        text = tr(
            "In {path}, one subject’s pictures score lower than strangers’. "
            'If these are distances, name the column "distance".'
        )
    raise RefusedError(text.format(path=path))
