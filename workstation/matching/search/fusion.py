"""One score for a subject, from those of its samples."""

import math
from collections.abc import Sequence

import numpy as np

from workstation.matching import calibration
from workstation.matching.template import Template

MOST_FUSED = 4
# Fitted, and rounded up: the correlation of a stranger's evidence against two samples of one hand that lay
# quite differently. It rises to 1 with their sameness.
_LEAST_AGREEMENT = 0.5


def fuse(
    scores: Sequence[float], templates: Sequence[Template], least_agreement: float = _LEAST_AGREEMENT
) -> float:
    """Both are best first. It is never less than the best score.

    Samples of one hand that all agree say more than the best alone, though far less than their sum: a
    stranger who resembles one resembles the others. A hand that was left lying counts once.
    """
    if len(scores) == 1 or scores[0] <= calibration.WORTH_CHECKING:
        return scores[0]
    witnesses: list[int] = []
    for place, template in enumerate(templates):
        if len(witnesses) < MOST_FUSED and not any(template.repeats(templates[it]) for it in witnesses):
            witnesses.append(place)
    if len(witnesses) == 1:
        return scores[0]
    tail = calibration.shipped().tails["hand"]
    evidence = tail.evidence(np.take(scores, witnesses))
    chosen = [templates[place] for place in witnesses]
    sameness = np.array([[one.sameness(other) for other in chosen] for one in chosen]).clip(0, 1)
    agreement = least_agreement + (1 - least_agreement) * sameness
    together = [
        evidence[:count].sum() / math.sqrt(agreement[:count, :count].sum())
        for count in range(1, len(witnesses) + 1)
    ]
    return max(scores[0], float(tail.scores(np.max(together))))
