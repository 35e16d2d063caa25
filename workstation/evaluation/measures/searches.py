"""The figures of one-to-many searches: closed set, open set, and the product's own verdicts."""

import numpy as np

from workstation.detection.geometry import Array
from workstation.evaluation.cohort import Cohort
from workstation.evaluation.measures.figures import FALSE_ALARM_RATES, OpenSet, Verdicts
from workstation.evaluation.measures.intervals import Resampler
from workstation.evaluation.measures.rates import Tradeoff, misses_at, ranks
from workstation.evaluation.measures.verification import curve
from workstation.evaluation.scoring import Descriptions
from workstation.evaluation.splits import Split
from workstation.matching.decision import DEFAULT_RISK, decide
from workstation.matching.elastic import Probe
from workstation.matching.search.gallery import Gallery
from workstation.support.cores import spread
from workstation.support.progress import Progress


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
    tradeoff = Tradeoff(np.where(is_first, best[mated], -np.inf), best[~mated])
    mates, strangers = (cohort.subjects[split.probes[it]] for it in (mated, ~mated))
    fnir = resampler.rates(
        lambda times: misses_at(tradeoff.rates(times[mates], times[strangers]), FALSE_ALARM_RATES)
    )
    by_fpir = dict(zip(FALSE_ALARM_RATES, fnir, strict=True))
    return OpenSet(len(split.gallery), len(mates), len(strangers), by_fpir, curve(tradeoff), given)


def verdicts(
    templates: Descriptions,
    doubtful: Array,
    split: Split,
    cohort: Cohort,
    resampler: Resampler,
    tick: Progress,
) -> Verdicts:
    """By the gallery and the rule of `crease identify`. An enrolled person's other hand is a stranger."""
    enrolled = [key for key in split.gallery.tolist() if templates[key] is not None]
    gallery = Gallery(lambda keys: {key: templates[key] for key in keys})
    named = np.full(len(split.probes), -1)
    reviewed = np.zeros(len(split.probes), bool)

    def search(row: int) -> None:
        probe = split.probes[row]
        if templates[probe] is not None:
            ranking = gallery.search(Probe(templates[probe]))
            decision = decide(ranking, doubtful=bool(doubtful[probe])).decision
            reviewed[row] = decision == "review"
            if decision == "match":
                named[row] = ranking.candidates[0].subject_key

    if enrolled:
        gallery.add(
            enrolled,
            cohort.subjects[enrolled].tolist(),
            b"".join(templates[it].index_code() for it in enrolled),
        )
        spread(search, range(len(split.probes)), tick)
    subjects = cohort.subjects[split.probes]
    mated = np.isin(cohort.hands[split.probes], cohort.hands[split.gallery])
    counted = (
        (named >= 0, ~mated),
        (reviewed, ~mated),
        (named == subjects, mated),
        ((named >= 0) & (named != subjects), mated),
        (reviewed, mated),
        ((named < 0) & ~reviewed, mated),
    )
    return Verdicts(
        DEFAULT_RISK, *(resampler.share(flags[among], subjects[among]) for flags, among in counted)
    )
