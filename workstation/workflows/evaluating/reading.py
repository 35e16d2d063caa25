"""From images to descriptions. No picture is kept, so memory grows only by the descriptions."""

from collections.abc import Hashable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from workstation.detection.corrections import Corrections
from workstation.detection.records import Parameters
from workstation.evaluation import papers
from workstation.evaluation.settings import Settings
from workstation.matching.methods import ALL_ROIS, METHOD_NAMES, Method, Selection
from workstation.support.progress import Progress
from workstation.workflows.batch import Failure, in_order
from workstation.workflows.evaluating.sources import AUTOMATIC, CORRECTED, LabelledSample
from workstation.workflows.processes import Processes
from workstation.workflows.samples.analysis import detect_original, reasons_of


@dataclass(frozen=True)
class Reading:
    descriptions: dict[Hashable, Any] = field(default_factory=dict)  # by method name and selection
    side: str | None = None
    is_doubtful: bool = False
    failure: str = ""


def read_all(
    samples: Sequence[LabelledSample], settings: Settings, tick: Progress
) -> dict[str, list[Reading]]:
    """By version. There is a corrected one only if the operator has changed something."""
    methods = {name: settings.method(name) for name in METHOD_NAMES}
    needs = [(name, ALL_ROIS) for name in settings.methods]
    subject_ids = [it.subject_id for it in samples]
    in_papers = set(papers.chosen_samples(subject_ids, settings.seed).tolist() if settings.papers else ())

    def read(job: tuple[int, str]) -> Reading:
        (place, version) = job
        sample = samples[job[0]]
        wanted = {it: methods[it[0]] for it in (*needs, *(papers.NEEDS if place in in_papers else ()))}
        return pool.run(_read, sample.read(), sample.parameters, sample.corrections_in(version), wanted)

    jobs = [(place, AUTOMATIC) for place in range(len(samples))]
    jobs += [(place, CORRECTED) for place, it in enumerate(samples) if it.is_edited]
    readings: dict[tuple[int, str], Reading] = {}
    with Processes(len(jobs)) as pool, closing(in_order(read, jobs)) as results:
        for job, result in results:
            readings[job] = Reading(failure=result.reason) if isinstance(result, Failure) else result
            tick(len(readings), len(jobs))
    return {
        version: [readings.get((place, version), readings[place, AUTOMATIC]) for place in range(len(samples))]
        for version in dict.fromkeys(version for _, version in jobs)
    }


def _read(
    original: bytes,
    parameters: Parameters,
    corrections: Corrections,
    methods: dict[tuple[str, Selection], Method[Any]],
) -> Reading:
    detection = detect_original(original, parameters, corrections)
    if not detection.is_usable:
        return Reading(failure=" ".join(reasons_of(detection)))
    described: dict[Hashable, Any] = {need: it.describe(detection, need[1]) for need, it in methods.items()}
    return Reading(described, detection.side, detection.status == "doubtful")
