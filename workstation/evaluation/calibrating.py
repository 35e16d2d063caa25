"""Fits the constants that turn correlations into scores, and checks them on people who took no part."""

import math
from collections.abc import Mapping, Sequence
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
CHECKED_SCORES = (3, 4)
_WHOLE_COVERAGE = 0.95
_TAIL_SHARE = 0.003  # of each group's pairs: the slope is that of these highest
_LEAST_IN_TAIL = 5  # pairs above a level, for it to be measured
_SAFETY = 1.6  # other people pass a score up to so much more often than those of the fitting


@dataclass(frozen=True)
class Hands:
    """The pictures of one camera and room. Strangers are most alike there, so only they are paired."""

    people: Sequence[str]
    templates: Sequence[Template]


@dataclass(frozen=True)
class Check:
    pairs: int
    times_promised: dict[int, float]  # by score: how often strangers reach it, over how often they may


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
    groups = [group for group in groups if len(group.correlation) >= LEAST_PAIRS]
    if not groups:
        advice = "Give whole hands of 130 people or more."
        raise EvaluationError(f"No group has {LEAST_PAIRS:,} pairs of strangers to fit on. {advice}")
    everybody = Fit(*np.concatenate(groups, axis=1))
    chances = Calibration(_chance(everybody, np.s_[:PALM_PART]), _chance(everybody, np.s_[PALM_PART:]), {})
    tails = {witness: _tail([_evidence(it, chances, witness) for it in groups]) for witness in WITNESSES}
    return Calibration(chances.finger, chances.palm, tails)


def _chance(fit: Fit, parts: slice) -> Chance:
    whole = fit.correlation[:, parts][fit.coverage[:, parts] > _WHOLE_COVERAGE]
    if len(whole) < LEAST_PAIRS:
        raise EvaluationError("Too few pictures show the fingers and the palm whole. Add more.")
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
