"""A whole evaluation: list the samples, read them, measure each method, and save the result."""

import platform
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np

from workstation.evaluation import papers
from workstation.evaluation.cohort import Cohort, Member
from workstation.evaluation.comparison import Run, within_run
from workstation.evaluation.measures.figures import Counts, Figures, Papers
from workstation.evaluation.measures.intervals import Resampler
from workstation.evaluation.measures.verification import by_kind, worst
from workstation.evaluation.outcome import WORST_PAIRS, Outcome, Tails
from workstation.evaluation.reporting import files
from workstation.evaluation.reporting.file_names import REPORT
from workstation.evaluation.scoring import DescriptionSets, different_pair_count
from workstation.evaluation.settings import Settings
from workstation.evaluation.splits import make_split
from workstation.evaluation.trial import MOST_GROUPS, Protocol, run_trial
from workstation.matching.template import TEMPLATE_VERSION
from workstation.support.progress import Progress
from workstation.support.translation import tr
from workstation.workflows.errors import RefusedError
from workstation.workflows.evaluating.pictures import jpeg_source
from workstation.workflows.evaluating.reading import read_all
from workstation.workflows.evaluating.refusals import refusing
from workstation.workflows.evaluating.sources import LabelledSample, collect
from workstation.workflows.evaluating.systems import (
    failures_of,
    given_system,
    method_systems,
    read_score_files,
)
from workstation.workflows.evaluating.timing import time_methods
from workstation.workflows.imports.tables import column_key
from workstation.workflows.samples.describing import Reading
from workstation.workflows.samples.finder_choice import has_model
from workstation.workflows.study.constants import studied_constants

if TYPE_CHECKING:
    from workstation.workflows.desk import Desk

# Done, total (0 if unknown) and the step. It cancels by raising.
StepProgress = Callable[[int, int, str], object]


@dataclass(frozen=True, eq=False)
class Evaluation:
    outcome: Outcome
    samples: Sequence[LabelledSample]  # to look at a pair again
    desk: "Desk | None" = None  # if the samples are its own

    def with_pictures(self, wanted: bool) -> "Evaluation":
        settings = replace(self.outcome.settings, pictures=wanted)
        return replace(self, outcome=replace(self.outcome, settings=settings))

    def following(self, previous: "Evaluation | None") -> "Evaluation":
        """Beside the run before, if that was of the same source."""
        if previous is None or _source_of(previous) != _source_of(self):
            return self
        earlier = previous.outcome.as_run()
        return self.beside(earlier) if earlier.shares_samples([it.name for it in self.samples]) else self

    def beside(self, earlier: Run) -> "Evaluation":
        """Raises RefusedError."""
        _check_shared(earlier, self.samples)
        return replace(self, outcome=self.outcome.beside(earlier))


def _source_of(evaluation: Evaluation) -> str:
    return evaluation.outcome.settings.source or evaluation.outcome.settings.database


class _Steps:
    def __init__(self, progress: StepProgress) -> None:
        self._progress = progress
        self._name = ""

    def begin(self, name: str) -> Progress:
        self._name = name
        self.pause()
        return lambda done, total: self._progress(done, total, name)

    def pause(self) -> None:
        self._progress(0, 0, self._name)


@refusing()
def evaluate(
    settings: Settings, progress: StepProgress, desk: "Desk | None" = None, earlier: Run | None = None
) -> Evaluation:
    """Of the desk if one is given, and else of the settings' source. Raises RefusedError."""
    settings = _with_column_keys(settings.spelled_out())
    steps = _Steps(progress)
    steps.begin(tr("Reading images"))
    found = collect(settings, desk)
    _check_columns(_cohort(found.samples, [Reading()] * len(found.samples)), settings)
    if earlier:
        _check_shared(earlier, found.samples)
    score_files = read_score_files(settings, found.samples, steps.begin)
    versions = read_all(found.samples, settings, steps.begin(tr("Reading images")))
    *_, latest = versions.values()
    cohort = _cohort(found.samples, latest)
    split = make_split(cohort, settings)
    subjects = len(np.unique(cohort.subjects))
    hands = len(np.unique(cohort.hands))
    resampler = Resampler(subjects, settings.resamples, settings.seed, steps.pause)
    protocol = Protocol(cohort, split, settings, resampler, steps.begin)

    systems = [*method_systems(settings, versions), *(given_system(it.scores) for it in score_files)]
    measured, pairs = zip(*(run_trial(protocol, it) for it in systems), strict=True)
    experiments = _experiments(protocol, found.samples, latest) if settings.papers else None

    sizes = len(split.training), len(split.gallery), len(split.probes)
    counts = Counts(len(cohort), subjects, hands, *sizes, different_pair_count(cohort, split.tested))
    tails = [
        Tails(worst(same, WORST_PAIRS, lowest=True), worst(different, WORST_PAIRS, lowest=False))
        for same, different in (by_kind(it, cohort) for it in pairs)
    ]
    outcome = Outcome(
        settings,
        _versions(),
        cohort,
        Figures(counts, list(measured), experiments),
        pairs,
        tails,
        list(dict.fromkeys(failures_of(found.samples, versions if settings.methods else {}, score_files))),
        [*found.left_out, *(name for it in score_files for name in it.unknown)],
        [remark for it in score_files for remark in it.remarks],
        within_run(measured, {place for place, it in enumerate(found.samples) if it.is_edited}),
    )
    return Evaluation(outcome.beside(earlier) if earlier else outcome, found.samples, desk)


@refusing()
def save(evaluation: Evaluation, folder: Path, progress: StepProgress) -> Path:
    """Returns the report's path. Raises RefusedError."""
    steps = _Steps(progress)
    outcome = evaluation.outcome
    tick = steps.begin(tr("Writing the report"))
    jpeg = jpeg_source(evaluation.samples, steps.pause) if outcome.settings.pictures else None
    with ExitStack() as stack:
        if evaluation.desk:
            from workstation.workflows.exports.copies import recording  # loads SQLCipher

            stack.enter_context(recording(evaluation.desk, "evaluation", folder))
        files.write_folder(outcome, folder, jpeg, tick)
    return folder / REPORT


def with_studied_constants(settings: Settings) -> Settings:
    """A settings file's own tables win, so that a saved run repeats."""
    return replace(settings, parameters={**studied_constants(), **settings.parameters})


def _check_shared(earlier: Run, samples: Sequence[LabelledSample]) -> None:
    if not earlier.shares_samples([it.name for it in samples]):
        raise RefusedError(tr("The two runs have no sample in common. Choose a run of the same images."))


def _experiments(
    protocol: Protocol, samples: Sequence[LabelledSample], readings: Sequence[Reading]
) -> Papers:
    described: DescriptionSets = {
        need: [it.descriptions.get(need) for it in readings] for need in papers.NEEDS
    }
    experiments = papers.run_papers(protocol, described)
    usable = [it for it, reading in zip(samples, readings, strict=True) if reading.descriptions]
    times = time_methods(usable, protocol.settings, protocol.stage(tr("Timing the methods")))
    return replace(experiments, times=times)


def _with_column_keys(settings: Settings) -> Settings:
    return replace(
        settings,
        subject_column=column_key(settings.subject_column),
        visit_column=column_key(settings.visit_column),
        split_column=column_key(settings.split_column),
        breakdowns=tuple(dict.fromkeys(map(column_key, settings.breakdowns))),
    )


def _cohort(samples: Sequence[LabelledSample], readings: Sequence[Reading]) -> Cohort:
    both = zip(samples, readings, strict=True)
    return Cohort([Member(it.name, it.subject_id, it.labels, reading.side) for it, reading in both])


def _check_columns(cohort: Cohort, settings: Settings) -> None:
    """Before the images are read, which takes long."""
    columns = list(dict.fromkeys(name for it in cohort.members for name in it.labels))
    visit = "" if settings.visit_column == Settings.visit_column else settings.visit_column
    for name in filter(None, (*settings.breakdowns, settings.split_column, visit)):
        if name in columns:
            continue
        if columns:
            text = tr('No sample has a label "{label}". The labels are: {labels}.')
        else:
            text = tr('No sample has a label "{label}". The labels are: none.')
        raise RefusedError(text.format(label=name, labels=", ".join(columns)))
    for name in settings.breakdowns:
        if len(set(cohort.column(name))) > MOST_GROUPS:
            text = tr('The column "{column}" has over {most} values. Group them in a new one.')
            raise RefusedError(text.format(column=name, most=MOST_GROUPS))
    if not len(make_split(cohort, settings).gallery):
        raise RefusedError(tr("The split leaves no gallery sample. Mark some as gallery, or train on fewer."))


def _versions() -> dict[str, str]:
    from importlib.metadata import version as installed_version  # slow to import

    return {
        "Crease": installed_version("crease-workstation"),
        "template": str(TEMPLATE_VERSION),
        "hand model": "installed" if has_model() else "absent",
        "Python": platform.python_version(),
        "NumPy": np.__version__,
        "OpenCV": cv2.__version__,
        **{name: installed_version(name) for name in ("scikit-image", "Pillow", "ai-edge-litert")},
    }
