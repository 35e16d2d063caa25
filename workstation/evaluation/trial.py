"""One method's figures on one version of the detections."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from workstation.detection.geometry import Array
from workstation.evaluation import splits
from workstation.evaluation.cohort import Cohort
from workstation.evaluation.measures import searches
from workstation.evaluation.measures.figures import (
    Group,
    Identification,
    OpenSet,
    SystemFigures,
    Unreported,
    Verification,
)
from workstation.evaluation.measures.intervals import Resampler
from workstation.evaluation.measures.rates import Tradeoff, cumulative_match
from workstation.evaluation.measures.samples import sample_figures
from workstation.evaluation.measures.verification import by_kind, curve, histogram, verification
from workstation.evaluation.reporting.titles import system_title
from workstation.evaluation.scoring import (
    Descriptions,
    Matching,
    Pairs,
    Scorer,
    different_pair_count,
    pairs_of,
)
from workstation.evaluation.settings import Settings
from workstation.evaluation.splits import Split
from workstation.matching.methods import Method
from workstation.support.progress import Progress
from workstation.support.translation import tr

MOST_GROUPS_UNASKED = 12  # values in a column that is broken down by default
MOST_GROUPS = 100  # values in a column that is named for a breakdown
_LAST_RANK = 20  # of the CMC


@dataclass(frozen=True, eq=False)
class Protocol:
    """What all systems of a run share."""

    cohort: Cohort
    split: Split
    settings: Settings
    resampler: Resampler
    stage: Callable[[str], Progress]  # names the step that begins


@dataclass(frozen=True, eq=False)
class System:
    name: str
    method: Matching
    version: str
    descriptions: Descriptions
    doubtful: Array
    poor: Array


def compare(
    protocol: Protocol,
    method: Matching,
    descriptions: Descriptions,
    split: Split,
    tick: Progress,
    *,
    share: float = 1,
) -> tuple[Pairs, Split, Array]:
    """The scored pairs, then the closed-set split and its probes' ranks. `share` lowers the pair limit."""
    cohort = protocol.cohort
    settings = protocol.settings
    tested = split.tested
    scorer = Scorer(method, descriptions, cohort, split.fitted_on, tick)
    closed = splits.closed_set(cohort, split, settings)
    limit = int(settings.most_different_pairs * share)
    if different_pair_count(cohort, tested) > limit:
        pairs = scorer.sampled_pairs(tested, limit, settings.seed)
        table = scorer.table(closed.probes, closed.gallery)
    else:
        matrix = scorer.all_pairs(tested)
        pairs = pairs_of(tested, matrix)
        table = matrix[
            np.ix_(np.searchsorted(tested, closed.probes), np.searchsorted(tested, closed.gallery))
        ]
    return pairs, closed, searches.probe_ranks(table, closed, cohort)


def run_trial(protocol: Protocol, system: System) -> tuple[SystemFigures, Pairs]:
    cohort = protocol.cohort
    split = protocol.split
    resampler = protocol.resampler
    tick = protocol.stage(tr("Comparing with {method}").format(method=system_title(system)))
    pairs, closed, ranks = compare(protocol, system.method, system.descriptions, split, tick)
    open_set = _open_set(protocol, system)
    protocol.stage(tr("Resampling {method}").format(method=system_title(system)))
    same, different = by_kind(pairs, cohort)
    failed = np.array([it is None for it in system.descriptions])
    overall = verification(same, different, cohort, resampler)
    acquired_only = overall
    if failed.any():
        acquired_only = verification(*by_kind(_within(pairs, ~failed), cohort), cohort, resampler)
    enrolled = cohort.by_hand(split.gallery)
    hands = len(np.unique(cohort.hands[closed.gallery]))
    figures = SystemFigures(
        system.name,
        system.method.name,
        system.version,
        resampler.share(failed, cohort.subjects),
        resampler.share(
            np.array([failed[it].all() for it in enrolled], bool), cohort.subjects[[it[0] for it in enrolled]]
        ),
        overall,
        acquired_only,
        curve(Tradeoff(same.scores, different.scores)),
        histogram(same, different),
        Identification(
            hands,
            resampler.share(ranks == 1, cohort.subjects[closed.probes]),
            cumulative_match(ranks, min(hands, _LAST_RANK)),
        ),
        open_set,
        _visits(protocol, same, different),
        list(_groups(protocol, pairs, failed, closed.probes, ranks)),
        Unreported(*map(len, _unreported(pairs, cohort))),
        sample_figures(cohort, failed, same, different, closed.probes, ranks),
    )
    return figures, pairs.unreported_as_refused()


def _unreported(pairs: Pairs, cohort: Cohort) -> tuple[Pairs, Pairs]:
    return by_kind(pairs[np.isnan(pairs.scores)].unreported_as_refused(), cohort)


def _within(pairs: Pairs, inside: Array) -> Pairs:
    return pairs[inside[pairs.first] & inside[pairs.second]]


def _open_set(protocol: Protocol, system: System) -> OpenSet:
    """Fitted anew, since the strangers' gallery samples are probes here."""
    cohort = protocol.cohort
    tick = protocol.stage(tr("Searching with {method}").format(method=system_title(system)))
    split = splits.open_set(cohort, protocol.split, protocol.settings)
    scorer = Scorer(system.method, system.descriptions, cohort, split.fitted_on, tick)
    table = scorer.table(split.probes, split.gallery)
    given = None
    if isinstance(system.method, Method) and system.method.is_calibrated:
        search = searches.search_of(system.method, system.descriptions, table, split, cohort)
        given = searches.verdicts(
            search, scorer.acquired, system.doubtful, system.poor, split, cohort, protocol.resampler, tick
        )
    return searches.open_set_rates(table, split, cohort, protocol.resampler, given)


def _visits(protocol: Protocol, same: Pairs, different: Pairs) -> dict[str, Verification]:
    """Both kinds of same-hand pair meet all different-hand pairs, so that they share their thresholds."""
    visits = protocol.cohort.column(protocol.settings.visit_column)
    if not any(visits):
        return {}
    first = visits[same.first]
    second = visits[same.second]
    known = (first != "") & (second != "")
    kinds = {"same": known & (first == second), "other": known & (first != second), "unknown": ~known}
    return {
        kind: verification(same[chosen], different, protocol.cohort, protocol.resampler)
        for kind, chosen in kinds.items()
        if kind != "unknown" or chosen.any()
    }


def _groups(protocol: Protocol, pairs: Pairs, failed: Array, probes: Array, ranks: Array) -> Iterator[Group]:
    cohort = protocol.cohort
    settings = protocol.settings
    resampler = protocol.resampler
    columns = dict.fromkeys(name for member in cohort.members for name in member.labels)
    columns.pop(settings.split_column, None)
    for column in settings.breakdowns or columns:
        values = cohort.column(column)
        distinct = sorted(set(values))
        for value in distinct if settings.breakdowns or 1 < len(distinct) <= MOST_GROUPS_UNASKED else ():
            inside = values == value
            yield Group(
                column,
                value,
                resampler.share(failed[inside], cohort.subjects[inside]),
                verification(*by_kind(_within(pairs, inside), cohort), cohort, resampler),
                resampler.share(ranks[inside[probes]] == 1, cohort.subjects[probes[inside[probes]]]),
            )
