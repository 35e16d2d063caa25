"""The figures of one-to-many searches: closed set, open set, and the product's own verdicts."""

from collections.abc import Callable
from typing import Any

import numpy as np

from workstation.detection.geometry import Array
from workstation.evaluation.cohort import Cohort
from workstation.evaluation.measures.figures import FALSE_ALARM_RATES, OpenSet, Verdicts
from workstation.evaluation.measures.intervals import Resampler, Share
from workstation.evaluation.measures.rates import Tradeoff, by_limit, misses_at, ranks
from workstation.evaluation.measures.verification import curve
from workstation.evaluation.scoring import Descriptions
from workstation.evaluation.splits import Split
from workstation.matching.decision import DEFAULT_RISK, decide
from workstation.matching.methods import Method
from workstation.matching.methods.nearest import rank_by_nearest
from workstation.matching.search.gallery import Gallery, Ranking
from workstation.support.cores import spread
from workstation.support.progress import Progress

Search = Callable[[int], Ranking]  # for the probe in this row of a split
_NOBODY = -1  # in place of a subject


def probe_ranks(table: Array, split: Split, cohort: Cohort) -> Array:
    """Among hands, each by its best sample. `table` is probes x gallery, and every probe has a mate."""
    if not len(split.probes):
        return np.empty(0)
    order = np.argsort(cohort.hands[split.gallery], kind="stable")
    hands, starts = np.unique(cohort.hands[split.gallery][order], return_index=True)
    best = np.maximum.reduceat(table[:, order], starts, axis=1)
    return ranks(best, np.searchsorted(hands, cohort.hands[split.probes]))


def open_set_rates(
    table: Array, split: Split, cohort: Cohort, resampler: Resampler, given: Verdicts | None
) -> OpenSet:
    """A mated search succeeds if its own hand comes first and reaches the threshold."""
    mated = np.isin(cohort.hands[split.probes], cohort.hands[split.gallery])
    is_first = (
        probe_ranks(table[mated], Split(split.training, split.gallery, split.probes[mated]), cohort) == 1
    )
    best = table.max(axis=1, initial=-np.inf)
    strange = ~mated & ~np.isnan(best)  # a score that was not reported might have named the stranger
    tradeoff = Tradeoff(np.where(is_first, best[mated], -np.inf), best[strange])
    mates, strangers = (cohort.subjects[split.probes[it]] for it in (mated, strange))
    fnir = resampler.rates(
        lambda times: misses_at(tradeoff.rates(times[mates], times[strangers]), FALSE_ALARM_RATES)
    )
    by_fpir = by_limit(FALSE_ALARM_RATES, fnir, len(strangers))
    return OpenSet(len(split.gallery), len(mates), len(strangers), by_fpir, curve(tradeoff), given)


def search_of(
    method: Method[Any], descriptions: Descriptions, table: Array, split: Split, cohort: Cohort
) -> Search:
    """Ranks as `crease identify` does with this method. `table` is probes x gallery."""
    is_enrolled = np.array([descriptions[key] is not None for key in split.gallery], bool)
    keys = split.gallery[is_enrolled].tolist()
    subjects = cohort.subjects[keys].tolist()
    if not keys:
        return lambda _: Ranking((), 0)
    if not method.uses_stored_templates:
        return lambda row: rank_by_nearest(keys, subjects, table[row, is_enrolled].tolist())
    gallery = Gallery(lambda wanted: {key: descriptions[key] for key in wanted})
    gallery.add(keys, subjects, b"".join(descriptions[key].index_code() for key in keys))
    return lambda row: gallery.search(method.probe(descriptions[split.probes[row]]))


def verdicts(
    search: Search,
    acquired: Array,
    doubtful: Array,
    poor: Array,
    split: Split,
    cohort: Cohort,
    resampler: Resampler,
    tick: Progress,
) -> Verdicts:
    """By the rule of `crease identify`. An enrolled person's other hand is a stranger."""
    named = np.full(len(split.probes), _NOBODY)
    reviewed = np.zeros(len(split.probes), bool)
    unusable = ~acquired[split.probes]

    def judge(row: int) -> None:
        probe = split.probes[row]
        if acquired[probe]:
            ranking = search(row)
            decision = decide(ranking, doubtful=bool(doubtful[probe])).decision
            reviewed[row] = decision == "review"
            unusable[row] = decision == "no_match" and bool(ranking.candidates) and poor[probe]
            if decision == "match":
                named[row] = ranking.candidates[0].subject_key

    spread(judge, range(len(split.probes)), tick)
    subjects = cohort.subjects[split.probes]
    mated = np.isin(cohort.hands[split.probes], cohort.hands[split.gallery])
    is_named = named != _NOBODY

    def share(flags: Array, among: Array) -> Share:
        return resampler.share(flags[among], subjects[among])

    return Verdicts(
        DEFAULT_RISK,
        strangers_named=share(is_named, ~mated),
        strangers_reviewed=share(reviewed, ~mated),
        right_matches=share(named == subjects, mated),
        wrong_names=share(is_named & (named != subjects), mated),
        mates_reviewed=share(reviewed, mated),
        mates_missed=share(~is_named & ~reviewed, mated),
        mates_unusable=share(unusable, mated),
        mates_called_strangers=share(~is_named & ~reviewed & ~unusable, mated),
        strangers_unusable=share(unusable, ~mated),
    )
