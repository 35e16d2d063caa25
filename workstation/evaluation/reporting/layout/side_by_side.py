"""The section that sets two runs side by side."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from workstation.evaluation.comparison import Change, Comparison, Difference
from workstation.evaluation.measures.figures import FALSE_MATCH_RATES, SampleFigures
from workstation.evaluation.outcome import Outcome
from workstation.evaluation.reporting import charts
from workstation.evaluation.reporting.charts import Chart
from workstation.evaluation.reporting.layout.records import (
    Cell,
    Section,
    Table,
    frr_column,
    table_of,
    with_floor,
)
from workstation.evaluation.reporting.titles import system_title
from workstation.support.translation import tr


def side_by_side(outcome: Outcome) -> Section:
    tables = []
    for it in outcome.comparisons:
        tables += [compared_figures(it), *([changed_samples(it)] if it.changes else [])]
    if outcome.differences:
        tables.insert(1, _differences(outcome.differences))
    return Section(side_by_side_title(), tables, [_det(it) for it in outcome.comparisons])


def _det(comparison: Comparison) -> Chart:
    both = comparison.before, comparison.after
    chart = with_floor(charts.det(both), min(it.verification.different_hand_pairs for it in both))
    return replace(chart, title=tr("DET: {runs}").format(runs=comparison_title(comparison)))


def side_by_side_title() -> str:
    return tr("Side by side")


def comparison_title(comparison: Comparison) -> str:
    return f"{system_title(comparison.before)} → {system_title(comparison.after)}"


def tally(comparison: Comparison) -> str:
    directions = Counter(it.direction for it in comparison.changes)
    common = comparison.common_samples
    text = tr("Of {count:,} samples, {better:,} did better and {worse:,} worse.", "", common)
    lines = [text.format(count=common, better=directions["better"], worse=directions["worse"])]
    before, after = (len(it.samples) - common for it in (comparison.before, comparison.after))
    if before or after:
        text = tr(
            "The samples differ: {before:,} are only in the first run, and {after:,} only in the second."
        )
        lines.append(text.format(before=before, after=after))
    return " ".join(lines)


def compared_figures(comparison: Comparison) -> Table:
    return table_of(
        comparison_title(comparison),
        tally(comparison),
        (tr("Run"), tr("EER"), *map(frr_column, FALSE_MATCH_RATES), tr("Rank-1"), tr("Failures to acquire")),
        (
            (
                system_title(it),
                it.verification.eer,
                *it.verification.missed_at.values(),
                it.identification.rank1,
                it.failures_to_acquire,
            )
            for it in (comparison.before, comparison.after)
        ),
    )


def _differences(differences: Sequence[Difference]) -> Table:
    def shown(value: Any) -> str:
        return json.dumps(value, ensure_ascii=False)

    return table_of(
        tr("What differs"),
        tr("Settings and versions."),
        (tr("Setting"), tr("Earlier"), tr("Now")),
        ((it.key, shown(it.before), shown(it.after)) for it in differences),
    )


def changed_samples(comparison: Comparison) -> Table:
    table = table_of(
        tr("Samples that changed: {runs}").format(runs=comparison_title(comparison)),
        tr("A pair with its own hand is lost if some other hand scores as high against the sample."),
        (tr("Sample"), tr("Change"), system_title(comparison.before), system_title(comparison.after)),
        ((it.after.name, _change(it), fate(it.before), fate(it.after)) for it in comparison.changes),
    )
    return replace(table, samples=[it.place for it in comparison.changes])


def _change(change: Change) -> Cell:
    words = {"better": tr("Better"), "worse": tr("Worse"), "even": tr("As before")}
    return Cell(words[change.direction], tr("Changed in Review") if change.is_edited else "")


def fate(sample: SampleFigures) -> Cell:
    if sample.failed:
        return Cell(tr("Failed"))
    words = []
    if sample.is_probe:
        words.append(tr("Rank %n", "", sample.rank) if sample.rank else tr("Not found"))
    if sample.own_pairs:
        text = tr("{lost:,} of {count:,} pairs lost", "{lost:,} of {count:,} pair lost", sample.own_pairs)
        words.append(text.format(lost=sample.own_pairs_lost, count=sample.own_pairs))
    scores = {
        tr("own hand {score}"): sample.mean_own_score,
        tr("best other {score}"): sample.best_other_score,
    }
    detail = [text.format(score=f"{it:.4g}") for text, it in scores.items() if it is not None]
    return Cell(" · ".join(words) or tr("Acquired"), " · ".join(detail))
