"""The figures laid out as tables and charts, once for the report and the window."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from workstation.evaluation.measures.figures import (
    FALSE_ALARM_RATES,
    FALSE_MATCH_RATES,
    Figures,
    SystemFigures,
    Verdicts,
    Verification,
)
from workstation.evaluation.measures.intervals import Rate
from workstation.evaluation.measures.rates import tries_needed
from workstation.evaluation.outcome import Outcome
from workstation.evaluation.reporting import charts
from workstation.evaluation.reporting.layout.papers import papers_section
from workstation.evaluation.reporting.layout.records import (
    Cell,
    Section,
    Table,
    cell,
    frr_column,
    pair_columns,
    percent,
    table_of,
    too_few,
    with_floor,
)
from workstation.evaluation.reporting.layout.remarks import remarks
from workstation.evaluation.reporting.layout.side_by_side import side_by_side
from workstation.evaluation.reporting.titles import system_title
from workstation.support.translation import tr

__all__ = ["Cell", "Section", "Table", "lay_out", "remarks", "summary"]


def _fnmr_column(fmr: float) -> str:
    return tr("FNMR at FMR {rate}%").format(rate=percent(fmr))


def _rates(
    title: str,
    note: str,
    rows: Iterable[tuple[str, Verification]],
    miss_column: Callable[[float], str] = frr_column,
) -> Table:
    return table_of(
        title,
        note,
        (tr("Method"), tr("EER"), *map(miss_column, FALSE_MATCH_RATES), *pair_columns()),
        (
            (name, it.eer, *it.missed_at.values(), it.same_hand_pairs, it.different_hand_pairs)
            for name, it in rows
        ),
    )


def summary(figures: Figures) -> Table:
    strictest = FALSE_MATCH_RATES[-1]
    return table_of(
        tr("Summary"),
        tr(
            "Failures to acquire count as errors. Ranges are 95% intervals from resampling subjects; "
            "0–0 means only that no error occurred here."
        ),
        (tr("Method"), tr("EER"), frr_column(strictest), tr("Rank-1"), tr("Failures to acquire")),
        (
            (
                system_title(it),
                it.verification.eer,
                it.verification.missed_at[strictest],
                it.identification.rank1,
                it.failures_to_acquire,
            )
            for it in figures.systems
        ),
    )


def lay_out(outcome: Outcome) -> list[Section]:
    figures = outcome.figures
    systems = outcome.figures.systems
    pairs = min(it.verification.different_hand_pairs for it in systems)
    searches = min(it.open_set.stranger_searches for it in systems)
    histograms = [charts.scores(system, number) for number, system in enumerate(systems)]
    sections = [
        Section(tr("Overview"), [summary(figures)], [with_floor(charts.det(systems), pairs), *histograms]),
        side_by_side(outcome),
        Section(tr("Verification"), list(_verification(systems)), [with_floor(charts.roc(systems), pairs)]),
        Section(
            tr("Identification"),
            list(_searches(systems)),
            [charts.cmc(systems), with_floor(charts.open_set(systems), searches)],
        ),
        Section(tr("Breakdowns"), list(_breakdowns(systems))),
        *([papers_section(figures.papers)] if figures.papers and figures.papers.samples else []),
    ]
    return [it for it in sections if it.tables]


def _verification(systems: Sequence[SystemFigures]) -> Iterator[Table]:
    yield _rates(
        tr("With failures to acquire"),
        tr("A pair with a failed sample is refused."),
        ((system_title(it), it.verification) for it in systems),
    )
    note = tr("The matcher alone, on pairs of samples that were acquired.")
    yield _rates(
        tr("Acquired samples only"),
        note,
        ((system_title(it), it.acquired_only) for it in systems),
        _fnmr_column,
    )


def _strangers_named(verdicts: Verdicts) -> Cell:
    """That none of a few strangers was named says nothing about a small risk."""
    named = verdicts.strangers_named
    needed = tries_needed(verdicts.risk)
    if named.count or named.total >= needed:
        return cell(named)
    return Cell(
        too_few(), tr("0 of {total:,}; needs {count:,} searches").format(total=named.total, count=needed)
    )


def _verdicts(systems: Sequence[SystemFigures]) -> Iterator[Table]:
    given = [(system_title(it), it.open_set.verdicts) for it in systems if it.open_set.verdicts]
    if not given:
        return
    note = tr(
        "What Identify answers at a risk of 1 in {strangers:,.0f}, with {count:,} subjects enrolled "
        "from one image each."
    )
    yield table_of(
        tr("Verdicts"),
        note.format(strangers=1 / given[0][1].risk, count=systems[0].open_set.subjects_enrolled),
        (tr("Method"), tr("Strangers named"), tr("Wrong names"), tr("Right matches")),
        ((name, _strangers_named(it), it.wrong_names, it.right_matches) for name, it in given),
    )
    yield table_of(
        tr("Verdicts that name nobody"),
        tr("An enrolled person's other hand counts as a stranger."),
        (
            tr("Method"),
            tr("Enrolled, not sure"),
            tr("Enrolled, take another"),
            tr("Enrolled, no match"),
            tr("Strangers, not sure"),
            tr("Strangers, take another"),
        ),
        (
            (
                name,
                it.mates_reviewed,
                it.mates_unusable,
                it.mates_called_strangers,
                it.strangers_reviewed,
                it.strangers_unusable,
            )
            for name, it in given
        ),
    )


def _fnir(rate: Rate) -> Cell:
    if not rate.needs:
        return cell(rate)
    return Cell(too_few(), tr("needs {count:,} searches").format(count=rate.needs))


def _searches(systems: Sequence[SystemFigures]) -> Iterator[Table]:
    yield from _verdicts(systems)
    yield table_of(
        tr("Open set"),
        tr("The same searches, by a threshold on the best score."),
        (
            tr("Method"),
            *(tr("FNIR at FPIR {rate}%").format(rate=percent(it)) for it in FALSE_ALARM_RATES),
            tr("Mated searches"),
            tr("Stranger searches"),
        ),
        (
            (
                system_title(it),
                *map(_fnir, it.open_set.fnir_at.values()),
                it.open_set.mated_searches,
                it.open_set.stranger_searches,
            )
            for it in systems
        ),
    )
    yield table_of(
        tr("Closed set"),
        tr("Every probe's hand is in the gallery. A tie, a failed probe and a failed enrollment are misses."),
        (tr("Method"), tr("Rank-1"), tr("Failures to enroll"), tr("Gallery hands")),
        (
            (
                system_title(it),
                it.identification.rank1,
                it.failures_to_enroll,
                it.identification.gallery_hands,
            )
            for it in systems
        ),
    )


def _breakdowns(systems: Sequence[SystemFigures]) -> Iterator[Table]:
    titles = {
        "same": tr("{method}, same visit"),
        "other": tr("{method}, other visit"),
        "unknown": tr("{method}, unknown visit"),
    }
    visits = [
        (titles[kind].format(method=system_title(it)), rates)
        for it in systems
        for kind, rates in it.visits.items()
    ]
    if visits:
        yield _rates(tr("Same visit and other visit"), tr("Each against all different-hand pairs."), visits)
    limit = FALSE_MATCH_RATES[1]
    for column in dict.fromkeys(group.column for group in systems[0].groups):
        groups = [
            (system_title(it), group) for it in systems for group in it.groups if group.column == column
        ]
        yield table_of(
            tr("By {column}").format(column=column),
            tr("Pairs whose two samples have this value; its probes search the whole gallery."),
            (
                column,
                tr("Method"),
                tr("EER"),
                frr_column(limit),
                tr("Rank-1"),
                tr("Failures to acquire"),
                tr("Pairs: same, different"),
            ),
            (
                (
                    it.value or tr("(empty)"),
                    name,
                    it.verification.eer,
                    it.verification.missed_at[limit],
                    it.rank1,
                    it.failures_to_acquire,
                    f"{it.verification.same_hand_pairs:,} / {it.verification.different_hand_pairs:,}",
                )
                for name, it in groups
            ),
        )
