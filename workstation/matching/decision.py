"""From scores to a verdict that states its risk."""

import math
from dataclasses import dataclass
from typing import Literal

from workstation.matching.search.gallery import Ranking

DEFAULT_RISK = 1e-3  # the share of strangers who may be named
_LEAST_COMPARISONS = 100  # a small gallery earns no lax threshold: relatives are more alike than strangers
_REVIEW_RISK_FACTOR = 30
_DOUBT_MARGIN = 1.0  # in score: a doubtful sample must be ten times as sure
_RIVAL_MARGIN = 1.0  # the first candidate must be ten times as sure as the second

TWO_SUBJECTS = "Two subjects are like this hand. They may be one person."

Decision = Literal["match", "review", "no_match"]


@dataclass(frozen=True)
class Verdict:
    decision: Decision
    reason: str
    stranger_risk: float  # the chance that a stranger does as well in this search


def threshold(risk: float, comparisons: int) -> float:
    """The score that at most this share of strangers reach in a search."""
    return -math.log10(risk / max(comparisons, _LEAST_COMPARISONS))


def decide(ranking: Ranking, *, risk: float = DEFAULT_RISK, doubtful: bool = False) -> Verdict:
    if not ranking.candidates:
        return Verdict("no_match", "There is no enrolled hand to compare with.", 1.0)
    best, *others = (candidate.score for candidate in ranking.candidates)
    rival = max(others, default=-math.inf)
    needed = threshold(risk, ranking.comparisons)
    stranger_risk = -math.expm1(-ranking.comparisons * 10**-best)
    # A stricter risk names fewer people. It must not turn them into strangers, who would be enrolled twice.
    if best < threshold(max(risk, DEFAULT_RISK) * _REVIEW_RISK_FACTOR, ranking.comparisons):
        return Verdict("no_match", "No enrolled hand is like this one.", stranger_risk)
    if best < needed:
        return Verdict("review", "Alike, but not enough to be sure. Compare the creases.", stranger_risk)
    if doubtful and best < needed + _DOUBT_MARGIN:
        return Verdict("review", "A close call on a doubtful sample. Take it again.", stranger_risk)
    if rival >= needed or best - rival < _RIVAL_MARGIN:
        return Verdict("review", TWO_SUBJECTS, stranger_risk)
    return Verdict("match", "The creases agree.", stranger_risk)
