"""What a run measures: each method on each version of the detections, and each file of scores."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from workstation.evaluation.given_scores import GivenScores
from workstation.evaluation.settings import Settings
from workstation.evaluation.trial import System
from workstation.matching.methods import ALL_ROIS
from workstation.support.progress import Progress
from workstation.support.translation import tr
from workstation.workflows.evaluating.score_files import ScoreFile, read_scores
from workstation.workflows.evaluating.sources import AUTOMATIC, LabelledSample
from workstation.workflows.samples.describing import Reading
from workstation.workflows.typed_text import clean_text


def method_systems(settings: Settings, versions: Mapping[str, Sequence[Reading]]) -> Iterator[System]:
    for name in settings.methods:
        for version, readings in versions.items():
            yield System(
                f"{name}, {version}" if len(versions) > 1 else name,
                settings.method(name),
                version,
                [it.descriptions.get((name, ALL_ROIS)) for it in readings],
                np.array([name in it.doubtful_for for it in readings]),
                np.array([name in it.poor_for for it in readings]),
            )


def given_system(scores: GivenScores) -> System:
    descriptions = scores.descriptions
    none = np.zeros(len(descriptions), bool)
    return System(scores.name, scores, AUTOMATIC, descriptions, doubtful=none, poor=none)


def read_score_files(
    settings: Settings, samples: Sequence[LabelledSample], stage: Callable[[str], Progress]
) -> list[ScoreFile]:
    """Each goes by its file's name, unless that is taken."""
    paths = [Path(it) for it in settings.scores]
    uses = Counter([*settings.methods, *(it.name for it in paths)])
    names = [clean_text(it.name if uses[it.name] == 1 else str(it)) for it in paths]
    return [
        read_scores(path, name, samples, stage(tr("Reading {file}").format(file=name)))
        for path, name in zip(paths, names, strict=True)
    ]


def failures_of(
    samples: Sequence[LabelledSample],
    versions: Mapping[str, Sequence[Reading]],
    score_files: Sequence[ScoreFile],
) -> Iterator[tuple[str, str]]:
    for readings in versions.values():
        yield from (
            (sample.name, it.failure) for sample, it in zip(samples, readings, strict=True) if it.failure
        )
    for given in (it.scores for it in score_files):
        why = tr("{file} has no score for it.").format(file=given.name)
        yield from (
            (sample.name, why) for sample, it in zip(samples, given.descriptions, strict=True) if it is None
        )
