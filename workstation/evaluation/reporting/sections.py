"""The figures laid out as tables and charts, once for the report and the window."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from workstation.evaluation.measures.figures import (
    FALSE_ALARM_RATES,
    FALSE_MATCH_RATES,
    Figures,
    LuoLinTrial,
    Papers,
    SystemFigures,
    Verification,
)
from workstation.evaluation.measures.intervals import Rate, Share
from workstation.evaluation.outcome import Outcome
from workstation.evaluation.reporting import charts
from workstation.evaluation.reporting.charts import Chart
from workstation.evaluation.reporting.titles import (
    Varied,
    enrolled_title,
    luo_lin_title,
    system_title,
    varied_title,
)
from workstation.support.translation import tr

_XU_REPORTED = {1: (96.8, 8.9), 8: (98.2, 6.5)}  # rank-1 and EER in per cent, by the number of ROIs
_TINY_SHARE = 1e-4  # one nearer than this to 0 or 1 gets four decimals of a per cent, not two


@dataclass(frozen=True)
class Cell:
    text: str
    detail: str = ""  # shown smaller


@dataclass(frozen=True)
class Table:
    title: str
    note: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]


@dataclass(frozen=True)
class Section:
    title: str
    tables: Sequence[Table]
    charts: Sequence[Chart] = ()


def cell(value: Rate | Share | int | str) -> Cell:
    if isinstance(value, Share):
        rate = cell(value.rate)
        counted = tr("{count:,} of {total:,}").format(count=value.count, total=value.total)
        return Cell(rate.text, " · ".join(filter(None, (counted, rate.detail))))
    if not isinstance(value, Rate):
        return Cell(value if isinstance(value, str) else f"{value:,}")
    if value.value is None:
        return Cell("–")
    if value.low is None or value.high is None:
        return Cell(f"{_percent(value.value)}%")
    return Cell(f"{_percent(value.value)}%", f"{_percent(value.low)}–{_percent(value.high)}")


def _percent(share: float) -> str:
    """An error that occurred is never rounded to none."""
    decimals = 4 if 0 < min(share, 1 - share) < _TINY_SHARE else 2
    return f"{100 * share:.{decimals}f}".rstrip("0").rstrip(".")


def _table(
    title: str, note: str, columns: Sequence[str], rows: Iterable[Sequence[Rate | Share | int | str]]
) -> Table:
    return Table(title, note, columns, [[cell(it) for it in row] for row in rows])


def _pair_columns() -> tuple[str, str]:
    return tr("Same-hand pairs"), tr("Different-hand pairs")


def _frr_column(far: float) -> str:
    return tr("FRR at FAR {rate}%").format(rate=_percent(far))


def _fnmr_column(fmr: float) -> str:
    return tr("FNMR at FMR {rate}%").format(rate=_percent(fmr))


def _rates(
    title: str,
    note: str,
    rows: Iterable[tuple[str, Verification]],
    miss_column: Callable[[float], str] = _frr_column,
) -> Table:
    return _table(
        title,
        note,
        (tr("Method"), tr("EER"), *map(miss_column, FALSE_MATCH_RATES), *_pair_columns()),
        (
            (name, it.eer, *it.missed_at.values(), it.same_hand_pairs, it.different_hand_pairs)
            for name, it in rows
        ),
    )


def remarks(outcome: Outcome) -> list[str]:
    """What a reader must know before any figure."""
    counts = outcome.figures.counts
    system = outcome.figures.systems[0]
    text = tr("{samples:,} samples of {hands:,} hands of {subjects:,} subjects.")
    lines = [text.format(samples=counts.samples, hands=counts.hands, subjects=counts.subjects)]
    unsided = [it.labels.get("side") for it in outcome.cohort.members if not it.labelled_side]
    if odd := [label for label in unsided if label]:
        text = tr('Side labels that say neither left nor right, such as "{label}": {count:,}.')
        lines.append(text.format(label=odd[0], count=len(odd)))
        lines.append(tr("Detection told those sides."))
    elif unsided and counts.hands > counts.subjects:
        lines.append(tr("Where there is no side label, detection told left hands from right ones."))
    if outcome.settings.database:
        lines.append(tr("Files that an import could not read are not stored, and so are in no figure."))
    if counts.training_samples:
        text = tr("{count:,} training samples are used only for fitting.", "", counts.training_samples)
        lines.append(text.format(count=counts.training_samples))
    scored = system.verification.different_hand_pairs
    possible = counts.possible_different_hand_pairs
    if scored < possible:
        text = tr("Different-hand pairs are a sample: {scored:,} of {total:,}, drawn with seed {seed}.")
        lines.append(text.format(scored=scored, total=possible, seed=outcome.settings.seed))
        lines.append(tr("Every same-hand pair is scored."))
    searched = system.identification.rank1.total
    if searched < counts.probe_samples:
        text = tr("Rank-1 rests on {searched:,} of {count:,} probes.", "", counts.probe_samples)
        lines.append(text.format(searched=searched, count=counts.probe_samples))
    if not system.verification.same_hand_pairs:
        lines.append(tr("No hand has two samples, so misses cannot be measured."))
    if not possible:
        lines.append(tr("There is only one hand, so false matches cannot be measured."))
    if outcome.left_out:
        text = tr("Rows or files that are left out of every figure: {count:,}.")
        lines.append(text.format(count=len(outcome.left_out)))
    return lines


def summary(figures: Figures) -> Table:
    strictest = FALSE_MATCH_RATES[-1]
    return _table(
        tr("Summary"),
        tr(
            "Failures to acquire count as errors. Ranges are 95% intervals from resampling subjects; "
            "0–0 means only that no error occurred here."
        ),
        (tr("Method"), tr("EER"), _frr_column(strictest), tr("Rank-1"), tr("Failures to acquire")),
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
    histograms = [charts.scores(system, number) for number, system in enumerate(systems)]
    sections = [
        Section(tr("Overview"), [summary(figures)], [charts.det(systems), *histograms]),
        Section(tr("Verification"), list(_verification(systems)), [charts.roc(systems)]),
        Section(
            tr("Identification"), list(_searches(systems)), [charts.cmc(systems), charts.open_set(systems)]
        ),
        Section(tr("Breakdowns"), list(_breakdowns(systems))),
        *([_papers(figures.papers)] if figures.papers and figures.papers.samples else []),
    ]
    return [it for it in sections if it.tables]


def _verification(systems: Sequence[SystemFigures]) -> Iterator[Table]:
    yield _rates(
        tr("With failures to acquire"),
        tr(
            "A pair with a failed sample is refused. Below one false accept in all different-hand pairs, "
            "a column shows the rate at none."
        ),
        ((system_title(it), it.verification) for it in systems),
    )
    note = tr("The matcher alone, on pairs of samples that were acquired.")
    yield _rates(
        tr("Acquired samples only"),
        note,
        ((system_title(it), it.acquired_only) for it in systems),
        _fnmr_column,
    )


def _searches(systems: Sequence[SystemFigures]) -> Iterator[Table]:
    if given := [(system_title(it), it.open_set.verdicts) for it in systems if it.open_set.verdicts]:
        note = tr(
            "What Identify answers at a risk of 1 in {strangers:,.0f}, with {count:,} subjects enrolled "
            "from one image each. An enrolled person's other hand counts as a stranger."
        )
        yield _table(
            tr("Verdicts"),
            note.format(strangers=1 / given[0][1].risk, count=systems[0].open_set.subjects_enrolled),
            (
                tr("Method"),
                tr("Strangers named"),
                tr("Wrong names"),
                tr("Right matches"),
                tr("Enrolled, to review"),
                tr("Enrolled, take another"),
                tr("Enrolled, no match"),
                tr("Strangers, to review"),
                tr("Strangers, take another"),
            ),
            (
                (
                    name,
                    it.strangers_named,
                    it.wrong_names,
                    it.right_matches,
                    it.mates_reviewed,
                    it.mates_unusable,
                    it.mates_called_strangers,
                    it.strangers_reviewed,
                    it.strangers_unusable,
                )
                for name, it in given
            ),
        )
    yield _table(
        tr("Open set"),
        tr("The same searches, by a threshold on the best score."),
        (
            tr("Method"),
            *(tr("FNIR at FPIR {rate}%").format(rate=_percent(it)) for it in FALSE_ALARM_RATES),
            tr("Mated searches"),
            tr("Stranger searches"),
        ),
        (
            (
                system_title(it),
                *it.open_set.fnir_at.values(),
                it.open_set.mated_searches,
                it.open_set.stranger_searches,
            )
            for it in systems
        ),
    )
    yield _table(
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
        yield _table(
            tr("By {column}").format(column=column),
            tr("Pairs whose two samples have this value; its probes search the whole gallery."),
            (
                column,
                tr("Method"),
                tr("EER"),
                _frr_column(limit),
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


def _luo_lin(trials: Sequence[LuoLinTrial], varied: Varied, note: str) -> Table:
    rows: dict[int, list[Share]] = {}
    for it in trials:
        rows.setdefault(getattr(it, varied), []).append(it.rank1)
    columns = varied_title(varied), *dict.fromkeys(enrolled_title(it.samples_enrolled) for it in trials)
    return _table(luo_lin_title(varied), note, columns, ((key, *row) for key, row in rows.items()))


def _papers(papers: Papers) -> Section:
    size = tr("On {count:,} samples.", "", papers.samples).format(count=papers.samples)
    reported_length = tr("The paper has 98.6% at length 15, 4 enrolled.")
    reported_order = tr("The paper chose order 11.")
    tables = [
        _luo_lin(papers.by_feature_length, "feature_length", f"{size} {reported_length}"),
        _luo_lin(papers.by_moment_order, "moment_order", f"{size} {reported_order}"),
    ]
    for rois in dict.fromkeys(it.rois for it in papers.xu):
        trials = [it for it in papers.xu if it.rois == rois]
        notes = [size]
        if rois in _XU_REPORTED:
            rank1, eer = _XU_REPORTED[rois]
            notes.append(tr("The paper has {rank1}% and {eer}% for gabor-hog.").format(rank1=rank1, eer=eer))
        tables.append(
            _table(
                tr("Xu et al.: %n ROIs", "", rois)
                if rois > 1
                else tr("Xu et al.: one ROI, all places pooled"),
                " ".join(notes),
                (tr("Method"), tr("Rank-1"), tr("EER"), *_pair_columns()),
                (
                    (
                        it.method,
                        it.rank1,
                        it.verification.eer,
                        it.verification.same_hand_pairs,
                        it.verification.different_hand_pairs,
                    )
                    for it in trials
                ),
            )
        )
    drawn = (
        charts.luo_lin(papers.by_feature_length, "feature_length"),
        charts.luo_lin(papers.by_moment_order, "moment_order"),
    )
    return Section(tr("Papers"), tables, drawn)
