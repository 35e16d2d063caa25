"""Fits the constants that turn correlations into scores, and checks them on people who took no part."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from workstation.detection.geometry import Array
from workstation.evaluation.errors import EvaluationError
from workstation.matching import calibration, elastic
from workstation.matching.calibration import WITNESSES, Calibration, Chance, Tail, Witness
from workstation.matching.parts import PALM_PART, Fit
from workstation.matching.template import Template
from workstation.support.cores import spread

LEAST_PAIRS = 2000  # of strangers, in a group that the tail is fitted to
MOST_PICTURES = 600  # of a group, on each side: about 180,000 pairs
CHECKED_SCORES = (3, 4)
_WHOLE_COVERAGE = 0.95
_TAIL_SHARE = 0.003  # of each group's pairs: the slope is that of these highest
_LEAST_IN_TAIL = 5  # pairs above a level, for it to be measured
_SAFETY = 1.6  # other people pass a score up to so much more often than those of the fitting
_TOO_FEW_WHOLE = "Too few pictures of one group show the fingers and the palm whole. Add more."


@dataclass(frozen=True)
class Hands:
    """The pictures of one camera and room. Strangers are most alike there, so only they are paired."""

    people: Sequence[str]
    templates: Sequence[Template]


@dataclass(frozen=True)
class Check:
    pairs: int
    times_promised: dict[int, float]  # by score: how often strangers reach it, over how often they may


def chosen_pictures(people: Sequence[str]) -> list[int]:
    """The places of at most MOST_PICTURES. Nobody gives a second one before everybody has given one."""
    seen: Counter[str] = Counter()
    turns = {}
    for place in np.random.default_rng(0).permutation(len(people)).tolist():
        seen[people[place]] += 1
        turns[place] = seen[people[place]]
    return sorted(sorted(turns, key=turns.__getitem__)[:MOST_PICTURES])


def stranger_pairs(people: Sequence[str]) -> int:
    """Among pictures of these people."""
    return math.comb(len(people), 2) - sum(math.comb(it, 2) for it in Counter(people).values())


def require_pairs(counts: Iterable[int]) -> None:
    """Of each group. Raises EvaluationError."""
    if (most := max(counts, default=0)) < LEAST_PAIRS:
        raise EvaluationError(
            f"Fitting needs {LEAST_PAIRS:,} pairs of strangers in one group, and the most is {most:,}. "
            "Give whole hands of 130 people or more."
        )


def strangers_fits(hands: Hands) -> Fit:
    """A row for each pair of different people. Lone fingers have no parts to tell apart, and are left out."""
    whole = [place for place, it in enumerate(hands.templates) if not it.is_single]
    if len(whole) < 2:
        return Fit(*np.zeros((2, 0, PALM_PART + 1)))
    people = np.take(hands.people, whole)
    templates = [hands.templates[place] for place in whole]
    fixed = elastic.fixed_patches(templates)

    def against_earlier(count: int) -> Array:
        fit = elastic.Probe(templates[count]).fit(fixed.of(np.s_[:count]), count)
        return np.array(fit)[:, people[:count] != people[count]]

    return Fit(*np.concatenate(spread(against_earlier, range(1, len(templates))), axis=1))


def fit_calibration(groups: Sequence[Fit]) -> Calibration:
    """So that the promise holds in the group whose strangers are most alike. Raises EvaluationError."""
    require_pairs(len(group.correlation) for group in groups)
    groups = [group for group in groups if len(group.correlation) >= LEAST_PAIRS]
    everybody = Fit(*np.concatenate(groups, axis=1))
    chances = Calibration(_chance(everybody, np.s_[:PALM_PART]), _chance(everybody, np.s_[PALM_PART:]), {})
    tails = {witness: _tail([_evidence(it, chances, witness) for it in groups]) for witness in WITNESSES}
    return Calibration(chances.finger, chances.palm, tails)


def _chance(fit: Fit, parts: slice) -> Chance:
    whole = fit.correlation[:, parts][fit.coverage[:, parts] > _WHOLE_COVERAGE]
    if len(whole) < LEAST_PAIRS:
        raise EvaluationError(_TOO_FEW_WHOLE)
    return Chance(round(float(whole.mean()), 5), round(float(whole.std()), 5))


def _evidence(fit: Fit, chances: Calibration, witness: Witness) -> Array:
    if witness == "finger":  # each by itself, as in a picture of one
        alone = [Fit(*np.multiply(fit, np.arange(PALM_PART + 1) == it)) for it in range(PALM_PART)]
        found = np.concatenate([calibration.evidence(it, chances).finger for it in alone])
    else:
        found = getattr(calibration.evidence(fit, chances), witness)
    return found[np.isfinite(found)]


def _tail(groups: Sequence[Array]) -> Tail:
    groups = [it for it in groups if len(it) * _TAIL_SHARE >= _LEAST_IN_TAIL]
    if not groups:
        raise EvaluationError(_TOO_FEW_WHOLE)
    starts = [np.quantile(it, 1 - _TAIL_SHARE) for it in groups]
    beyond = np.concatenate([it[it > start] - start for it, start in zip(groups, starts, strict=True)])
    # The tail steepens further out, so carrying this slope on is the safe side.
    slope = 1 / float(beyond.mean())
    offsets = [
        -math.log(share * _SAFETY) - slope * float(np.quantile(it, 1 - share))
        for it in groups
        for share in (_TAIL_SHARE, *(10.0**-score for score in CHECKED_SCORES))
        if len(it) * share >= _LEAST_IN_TAIL
    ]
    return Tail(round(slope, 3), round(min(offsets), 3))


def check(groups: Mapping[str, Fit], constants: Calibration) -> dict[str, Check]:
    """Before the allowance for patterns, which only lowers scores."""
    checks = {}
    for name, fit in groups.items():
        if pairs := len(fit.correlation):
            scores = calibration.scores(
                calibration.evidence(fit, constants), np.zeros(pairs, bool), constants
            )
            checks[name] = Check(pairs, {it: float((scores >= it).mean() * 10**it) for it in CHECKED_SCORES})
    return checks
