"""The Papers section: each experiment beside the figure that was published for the same one."""

from collections.abc import Iterator, Sequence

from workstation.evaluation.measures.figures import LuoLinTrial, Papers, Times, XuTrial
from workstation.evaluation.measures.intervals import Share
from workstation.evaluation.reporting import charts
from workstation.evaluation.reporting.layout.records import Section, Table, pair_columns, table_of, with_floor
from workstation.evaluation.reporting.titles import Varied, enrolled_title, luo_lin_title, varied_title
from workstation.support.translation import tr

_XU_REPORTED = {1: (96.8, 8.9), 8: (98.2, 6.5)}  # rank-1 and EER in per cent, by the number of ROIs


def papers_section(papers: Papers) -> Section:
    by_rois: dict[int, list[XuTrial]] = {}
    for it in papers.xu:
        by_rois.setdefault(it.rois, []).append(it)
    tables = [*_luo_lin(papers), *(_xu(it, papers.samples) for it in by_rois.values())]
    if papers.times:
        tables.append(_times(papers.times))
    drawn = [
        charts.luo_lin(papers.by_feature_length, "feature_length"),
        charts.luo_lin(papers.by_moment_order, "moment_order"),
    ]
    for rois, trials in by_rois.items():
        title = tr("Xu et al.: ROC on %n ROIs", "Xu et al.: ROC on one ROI", rois)
        pairs = trials[0].verification.different_hand_pairs
        roc = charts.roc_of(title, [charts.Series(it.method, it.det) for it in trials], pairs)
        drawn.append(with_floor(roc, pairs))
    return Section(tr("Papers"), tables, drawn)


def _finger_title(finger: str) -> str:
    return {
        "index": tr("Index finger"),
        "middle": tr("Middle finger"),
        "ring": tr("Ring finger"),
        "little": tr("Little finger"),
        "single": tr("The one finger shown"),
        "all": tr("Four fused (not the paper’s)"),
    }[finger]


def _by_enrolled(title: str, note: str, heading: str, trials: Sequence[tuple[str, LuoLinTrial]]) -> Table:
    rows: dict[str, list[Share]] = {}
    for key, it in trials:
        rows.setdefault(key, []).append(it.rank1)
    enrolled = dict.fromkeys(enrolled_title(it.samples_enrolled) for _, it in trials)
    return table_of(title, note, (heading, *enrolled), ((key, *row) for key, row in rows.items()))


def _luo_lin(papers: Papers) -> Iterator[Table]:
    first = papers.by_feature_length[0]
    text = tr("Every measured cell has the same {count:,} probes.", "", first.rank1.total)
    probes = text.format(count=first.rank1.total)
    if not papers.by_feature_length[-1].rank1.total:
        probes += " " + tr("Too few hands have enough samples to fill the last columns.")
    finger = tr("{finger}, alone.").format(finger=_finger_title(first.finger))
    reported = tr("The paper has 98.6% for one finger, at length 15 with 4 enrolled.")
    yield _by_enrolled(
        tr("Luo and Lin: rank-1 by finger"),
        " ".join([tr("At length %n.", "", papers.by_finger[0].feature_length), probes, reported]),
        tr("Finger"),
        [(_finger_title(it.finger), it) for it in papers.by_finger],
    )
    grids: tuple[tuple[Varied, Sequence[LuoLinTrial], str], ...] = (
        ("feature_length", papers.by_feature_length, reported),
        ("moment_order", papers.by_moment_order, tr("The paper chose order 11.")),
    )
    for varied, trials, published in grids:
        keyed = [(str(getattr(it, varied)), it) for it in trials]
        yield _by_enrolled(
            luo_lin_title(varied), f"{finger} {probes} {published}", varied_title(varied), keyed
        )


def _xu(trials: Sequence[XuTrial], samples: int) -> Table:
    rois = trials[0].rois
    notes = [tr("On {count:,} samples.", "", samples).format(count=samples)]
    if rois in _XU_REPORTED:
        rank1, eer = _XU_REPORTED[rois]
        notes.append(tr("The paper has {rank1}% and {eer}% for gabor-hog.").format(rank1=rank1, eer=eer))
    return table_of(
        tr("Xu et al.: %n ROIs", "Xu et al.: one ROI, all places pooled", rois),
        " ".join(notes),
        (tr("Method"), tr("Rank-1"), tr("EER"), *pair_columns()),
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


def _times(times: Sequence[Times]) -> Table:
    note = tr(
        "Medians of %n samples on this computer, one at a time. Extracting runs from the image’s bytes to "
        "its ROIs with this run’s finder, and is shared by all methods. The paper has 2,560 ms to extract "
        "the hand by mean shift.",
        "",
        max(it.samples for it in times),
    )
    return table_of(
        tr("Xu et al.: times"),
        note,
        (
            tr("Method"),
            tr("ROIs"),
            tr("Extracting, ms"),
            tr("Describing, ms"),
            tr("Matching a pair, ms"),
            tr("Total, ms"),
        ),
        ((it.method, tr("One") if it.is_one_roi else tr("All"), *_milliseconds(it)) for it in times),
    )


def _milliseconds(times: Times) -> list[str]:
    steps_ms = times.extracting_ms, times.describing_ms, times.matching_ms
    return [f"{it:,.2f}" for it in (*steps_ms, sum(steps_ms))]
