"""From scores to a verdict that states its risk."""

import math
from dataclasses import dataclass
from enum import Enum
from typing import Literal

from workstation.matching.search.gallery import Ranking
from workstation.support.translation import QT_TR_NOOP, tr

DEFAULT_RISK = 1e-3  # the share of strangers who may be named
_LEAST_COMPARISONS = 100  # a small gallery earns no lax threshold: relatives are more alike than strangers
_REVIEW_RISK_FACTOR = 30
_DOUBT_MARGIN = 1.0  # in score: a doubtful sample must be ten times as sure
_RIVAL_MARGIN = 1.0  # the first candidate must be ten times as sure as the second

Decision = Literal["match", "review", "no_match"]


class Reason(Enum):
    """Why a search ended as it did."""

    NOBODY_ENROLLED = QT_TR_NOOP("There is no enrolled hand to compare with.")
    NONE_ALIKE = QT_TR_NOOP("No enrolled hand is like this one.")
    NOT_SURE = QT_TR_NOOP("Alike, but not enough to be sure. Compare the creases.")
    CLOSE_CALL = QT_TR_NOOP("A close call on a doubtful sample. Take it again.")
    AGREE = QT_TR_NOOP("The creases agree.")
    TWO_SUBJECTS = QT_TR_NOOP("Two subjects are like this hand. They may be one person.")
    CONTRADICTED = QT_TR_NOOP(
        "The sample that fits is unlike that subject's others. Check it on the Review page."
    )
    UNVOUCHED = QT_TR_NOOP(
        "Nobody has vouched that the hand that fits is that subject's. Check it on the Review page."
    )
    NOT_THEIRS = QT_TR_NOOP("This is not an enrolled hand of that id. Ask which hand they enrolled.")
    SOMEONE_ELSE = QT_TR_NOOP("This hand is enrolled under another id.")
    ALERT = QT_TR_NOOP("The creases agree, but the record has an alert.")
    TOO_POOR = QT_TR_NOOP("The sample is too poor to tell whether they are enrolled. Take another.")
    UPDATING = QT_TR_NOOP(
        "This person may be enrolled: not all stored samples can be searched yet. "
        "Type their id or scan their badge, or try again when the update is done."
    )
    NOT_MOVED = QT_TR_NOOP(
        "This hand was not seen to move as a live one does. Close the fingers, then spread them."
    )
    NEEDS_MODEL = QT_TR_NOOP(
        "Hands-free needs the hand model: run `crease model get`. "
        "Until then, press Space for each hand, or give --attended."
    )
    SEVERAL_HANDS = QT_TR_NOOP(
        "The video shows different hands in turn. For an answer to each, use `crease identify --camera`."
    )
    RANKS_ONLY = QT_TR_NOOP(
        "This method only ranks: it is not calibrated, and a stranger has a first candidate too. "
        "Use elastic for a verdict."
    )

    @property
    def text(self) -> str:
        return tr(self.value)


@dataclass(frozen=True)
class Verdict:
    decision: Decision
    reason: Reason
    stranger_risk: float  # the chance that a stranger does as well in this search


def threshold(risk: float, comparisons: int) -> float:
    """The score that at most this share of strangers reach in a search."""
    return -math.log10(risk / max(comparisons, _LEAST_COMPARISONS))


def decide(ranking: Ranking, *, risk: float = DEFAULT_RISK, doubtful: bool = False) -> Verdict:
    if not ranking.candidates:
        return Verdict("no_match", Reason.NOBODY_ENROLLED, 1.0)
    best, *others = (candidate.score for candidate in ranking.candidates)
    rival = max(others, default=-math.inf)
    needed = threshold(risk, ranking.comparisons)
    stranger_risk = -math.expm1(-ranking.comparisons * 10**-best)
    # A stricter risk names fewer people. It must not turn them into strangers, who would be enrolled twice.
    if best < threshold(max(risk, DEFAULT_RISK) * _REVIEW_RISK_FACTOR, ranking.comparisons):
        return Verdict("no_match", Reason.NONE_ALIKE, stranger_risk)
    if best < needed:
        return Verdict("review", Reason.NOT_SURE, stranger_risk)
    if doubtful and best < needed + _DOUBT_MARGIN:
        return Verdict("review", Reason.CLOSE_CALL, stranger_risk)
    if rival >= needed or best - rival < _RIVAL_MARGIN:
        return Verdict("review", Reason.TWO_SUBJECTS, stranger_risk)
    return Verdict("match", Reason.AGREE, stranger_risk)
