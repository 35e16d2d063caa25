"""The ranking of a method that the index does not search."""

from collections.abc import Sequence

import numpy as np

from workstation.matching.search.gallery import MOST_CANDIDATES, Candidate, Ranking


def rank_by_nearest(sample_keys: Sequence[int], subject_keys: Sequence[int], scores: list[float]) -> Ranking:
    """Both papers judge a subject by its nearest sample. The arguments hold one entry a sample."""
    best: dict[int, Candidate] = {}
    for place in np.argsort(scores)[::-1]:
        subject = subject_keys[place]
        best.setdefault(subject, Candidate(subject, sample_keys[place], scores[place]))
        if len(best) == MOST_CANDIDATES:
            break
    return Ranking(tuple(best.values()), len(sample_keys))
