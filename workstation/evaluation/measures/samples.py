"""How each sample fared, in terms that mean the same for every method and threshold."""

import numpy as np

from workstation.detection.geometry import Array
from workstation.evaluation.cohort import Cohort
from workstation.evaluation.measures.figures import SampleFigures
from workstation.evaluation.scoring import Pairs


def sample_figures(
    cohort: Cohort, failed: Array, same: Pairs, different: Pairs, probes: Array, ranks: Array
) -> list[SampleFigures]:
    count = len(cohort)
    best_other = np.full(count, -np.inf)
    np.maximum.at(best_other, *_from_both_ends(different))
    owners, own_scores = _from_both_ends(same)
    own_pairs = np.bincount(owners, minlength=count)
    lost = np.bincount(owners[own_scores <= best_other[owners]], minlength=count)
    scored = np.isfinite(own_scores)
    sums, terms = (np.bincount(owners[scored], it, count) for it in (own_scores[scored], None))
    rank_of = dict(zip(probes.tolist(), ranks.tolist(), strict=True))
    return [
        SampleFigures(
            member.name,
            bool(failed[place]),
            place in rank_of,
            int(rank_of[place]) if np.isfinite(rank_of.get(place, np.inf)) else None,
            int(own_pairs[place]),
            int(lost[place]),
            float(sums[place] / terms[place]) if terms[place] else None,
            float(best_other[place]) if np.isfinite(best_other[place]) else None,
        )
        for place, member in enumerate(cohort.members)
    ]


def _from_both_ends(pairs: Pairs) -> tuple[Array, Array]:
    """Each pair's score, once for each of its two samples."""
    return np.r_[pairs.first, pairs.second], np.r_[pairs.scores, pairs.scores]
