"""One ranking from those of several frames of one hand."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workstation.matching.calibration import after_tries
from workstation.matching.search.fusion import fuse
from workstation.matching.search.gallery import MOST_CANDIDATES, Candidate, Ranking
from workstation.matching.template import Template

# Chosen, above that of two samples: each frame's score is already fused over the same enrolled samples.
_LEAST_AGREEMENT = 0.7


def over_frames(rankings: Sequence[Ranking], frames: Sequence[Template], tries: int) -> Ranking:
    """Its scores pay for the tries, so a stranger reaches one no more often than with a single picture."""
    if tries == len(rankings) == 1:
        return rankings[0]
    found = [
        (candidate, frame)
        for ranking, frame in zip(rankings, frames, strict=True)
        for candidate in ranking.candidates
    ]
    best_first: dict[int, list[tuple[Candidate, Template]]] = {}
    for candidate, frame in sorted(found, key=lambda it: -it[0].score):
        best_first.setdefault(candidate.subject_key, []).append((candidate, frame))
    candidates = sorted((_fused(it, tries) for it in best_first.values()), key=lambda it: -it.score)
    return Ranking(tuple(candidates[:MOST_CANDIDATES]), max(it.comparisons for it in rankings))


def _fused(best_first: Sequence[tuple[Candidate, Template]], tries: int) -> Candidate:
    candidates, frames = zip(*best_first, strict=True)
    score = fuse([it.score for it in candidates], frames, _LEAST_AGREEMENT)
    best, _ = best_first[0]
    return replace(best, score=float(after_tries(np.array(score), tries)))
