"""The figures laid out as tables and charts, once for the report and the window."""

from collections.abc import Iterable, Iterator, Sequence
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

_PAIRS = ("Same-hand pairs", "Different-hand pairs")
_XU_REPORTED = {1: "96.8% and 8.9%", 8: "98.2% and 6.5%"}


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
        return Cell(rate.text, " · ".join(filter(None, (f"{value.count:,} of {value.total:,}", rate.detail))))
    if not isinstance(value, Rate):
        return Cell(value if isinstance(value, str) else f"{value:,}")
    if value.value is None:
        return Cell("–")
    if value.low is None or value.high is None:
        return Cell(f"{_percent(value.value)}%")
    return Cell(f"{_percent(value.value)}%", f"{_percent(value.low)}–{_percent(value.high)}")


def _percent(share: float) -> str:
    """An error that occurred is never rounded to none."""
    return f"{100 * share:.{4 if 0 < min(share, 1 - share) < 1e-4 else 2}f}".rstrip("0").rstrip(".")


def _table(
    title: str, note: str, columns: Sequence[str], rows: Iterable[Sequence[Rate | Share | int | str]]
) -> Table:
    return Table(title, note, columns, [[cell(it) for it in row] for row in rows])


def _rates(
    title: str, note: str, rows: Iterable[tuple[str, Verification]], terms: str = "FRR at FAR"
) -> Table:
    return _table(
        title,
        note,
        ("Method", "EER", *(f"{terms} {_percent(it)}%" for it in FALSE_MATCH_RATES), *_PAIRS),
        (
            (name, it.eer, *it.missed_at.values(), it.same_hand_pairs, it.different_hand_pairs)
            for name, it in rows
        ),
    )


def remarks(outcome: Outcome) -> list[str]:
    """What a reader must know before any figure."""
    counts = outcome.figures.counts
    system = outcome.figures.systems[0]
    seed = outcome.settings.seed
    lines = [f"{counts.samples:,} samples of {counts.hands:,} hands of {counts.subjects:,} subjects."]
    unsided = [it.labels.get("side") for it in outcome.cohort.members if not it.labelled_side]
    if odd := [label for label in unsided if label]:
        lines.append(
            f'Side labels that say neither left nor right, such as "{odd[0]}": {len(odd):,}. '
            "Detection told those sides."
        )
    elif unsided and counts.hands > counts.subjects:
        lines.append("Where there is no side label, detection told left hands from right ones.")
    if outcome.settings.database:
        lines.append("Files that an import could not read are not stored, and so are in no figure.")
    if counts.training_samples:
        lines.append(f"{counts.training_samples:,} training samples are used only for fitting.")
    if (scored := system.verification.different_hand_pairs) < counts.possible_different_hand_pairs:
        lines.append(
            f"Different-hand pairs are a sample: {scored:,} of {counts.possible_different_hand_pairs:,}, "
            f"drawn with seed {seed}. Every same-hand pair is scored."
        )
    if (searched := system.identification.rank1.total) < counts.probe_samples:
        lines.append(f"Rank-1 rests on {searched:,} of {counts.probe_samples:,} probes.")
    if not system.verification.same_hand_pairs:
        lines.append("No hand has two samples, so misses cannot be measured.")
    if not counts.possible_different_hand_pairs:
        lines.append("There is only one hand, so false matches cannot be measured.")
    if outcome.left_out:
        lines.append(f"Rows or files that are left out of every figure: {len(outcome.left_out):,}.")
    return lines


def summary(figures: Figures) -> Table:
    strictest = FALSE_MATCH_RATES[-1]
    return _table(
        "Summary",
        "Failures to acquire count as errors. Ranges are 95% intervals from resampling subjects; "
        "0–0 means only that no error occurred here.",
        ("Method", "EER", f"FRR at FAR {_percent(strictest)}%", "Rank-1", "Failures to acquire"),
        (
            (
                it.name,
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
        Section("Overview", [summary(figures)], [charts.det(systems), *histograms]),
        Section("Verification", list(_verification(systems)), [charts.roc(systems)]),
        Section("Identification", list(_searches(systems)), [charts.cmc(systems), charts.open_set(systems)]),
        Section("Breakdowns", list(_breakdowns(systems))),
        *([_papers(figures.papers)] if figures.papers and figures.papers.samples else []),
    ]
    return [it for it in sections if it.tables]


def _verification(systems: Sequence[SystemFigures]) -> Iterator[Table]:
    yield _rates(
        "With failures to acquire",
        "A pair with a failed sample is refused. Below one false accept in all different-hand pairs, "
        "a column shows the rate at none.",
        ((it.name, it.verification) for it in systems),
    )
    note = "The matcher alone, on pairs of samples that were acquired."
    yield _rates(
        "Acquired samples only", note, ((it.name, it.acquired_only) for it in systems), "FNMR at FMR"
    )


def _searches(systems: Sequence[SystemFigures]) -> Iterator[Table]:
    if given := [(it.name, it.open_set.verdicts) for it in systems if it.open_set.verdicts]:
        yield _table(
            "Verdicts",
            f"What Identify answers at a risk of 1 in {1 / given[0][1].risk:,.0f}, with "
            f"{systems[0].open_set.subjects_enrolled:,} subjects enrolled from one image each. "
            "An enrolled person's other hand counts as a stranger.",
            (
                "Method",
                "Strangers named",
                "Wrong names",
                "Right matches",
                "Enrolled, to review",
                "Enrolled, not found",
                "Strangers, to review",
            ),
            (
                (
                    name,
                    it.strangers_named,
                    it.wrong_names,
                    it.right_matches,
                    it.mates_reviewed,
                    it.mates_missed,
                    it.strangers_reviewed,
                )
                for name, it in given
            ),
        )
    yield _table(
        "Open set",
        "The same searches, by a threshold on the best score.",
        (
            "Method",
            *(f"FNIR at FPIR {_percent(it)}%" for it in FALSE_ALARM_RATES),
            "Mated searches",
            "Stranger searches",
        ),
        (
            (
                it.name,
                *it.open_set.fnir_at.values(),
                it.open_set.mated_searches,
                it.open_set.stranger_searches,
            )
            for it in systems
        ),
    )
    yield _table(
        "Closed set",
        "Every probe's hand is in the gallery. A tie, a failed probe and a failed enrollment are misses.",
        ("Method", "Rank-1", "Failures to enroll", "Gallery hands"),
        (
            (it.name, it.identification.rank1, it.failures_to_enroll, it.identification.gallery_hands)
            for it in systems
        ),
    )


def _breakdowns(systems: Sequence[SystemFigures]) -> Iterator[Table]:
    if visits := [(f"{it.name}, {kind} visit", rates) for it in systems for kind, rates in it.visits.items()]:
        yield _rates("Same visit and other visit", "Each against all different-hand pairs.", visits)
    limit = FALSE_MATCH_RATES[1]
    for column in dict.fromkeys(group.column for group in systems[0].groups):
        groups = [(it.name, group) for it in systems for group in it.groups if group.column == column]
        yield _table(
            f"By {column}",
            "Pairs whose two samples have this value; its probes search the whole gallery.",
            (
                column,
                "Method",
                "EER",
                f"FRR at FAR {_percent(limit)}%",
                "Rank-1",
                "Failures to acquire",
                "Pairs: same, different",
            ),
            (
                (
                    it.value or "(empty)",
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


def _luo_lin(trials: Sequence[LuoLinTrial], varied: str, note: str) -> Table:
    rows: dict[int, list[Share]] = {}
    for it in trials:
        rows.setdefault(getattr(it, varied), []).append(it.rank1)
    words = varied.replace("_", " ")
    columns = words.capitalize(), *dict.fromkeys(f"{it.samples_enrolled} enrolled" for it in trials)
    return _table(
        f"Luo and Lin: rank-1 by {words}", note, columns, ((key, *row) for key, row in rows.items())
    )


def _papers(papers: Papers) -> Section:
    size = f"On {papers.samples:,} samples."
    tables = [
        _luo_lin(
            papers.by_feature_length,
            "feature_length",
            f"{size} The paper has 98.6% at length 15, 4 enrolled.",
        ),
        _luo_lin(papers.by_moment_order, "moment_order", f"{size} The paper chose order 11."),
    ]
    for rois in dict.fromkeys(it.rois for it in papers.xu):
        trials = [it for it in papers.xu if it.rois == rois]
        reported = f" The paper has {_XU_REPORTED[rois]} for gabor-hog." if rois in _XU_REPORTED else ""
        tables.append(
            _table(
                f"Xu et al.: {rois} ROIs" if rois > 1 else "Xu et al.: one ROI, all places pooled",
                size + reported,
                ("Method", "Rank-1", "EER", *_PAIRS),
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
    return Section("Papers", tables, drawn)
