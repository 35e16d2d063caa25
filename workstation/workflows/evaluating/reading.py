"""Which descriptions an evaluation needs of each sample, before and after the operator's corrections."""

from collections.abc import Sequence
from contextlib import closing

from workstation.evaluation import papers
from workstation.evaluation.cohort import Member
from workstation.evaluation.settings import Settings
from workstation.matching.methods import ALL_ROIS
from workstation.support.progress import Progress
from workstation.workflows.evaluating.sources import AUTOMATIC, CORRECTED, LabelledSample
from workstation.workflows.samples.describing import Reading, Request, read_pictures


def read_all(
    samples: Sequence[LabelledSample], settings: Settings, tick: Progress
) -> dict[str, list[Reading]]:
    """By version. There is a corrected one only if the operator has changed something."""
    chosen_methods = {(name, ALL_ROIS): settings.method(name) for name in settings.methods}
    papers_methods = {(name, selection): settings.method(name) for name, selection in papers.NEEDS}
    subject_ids = [it.subject_id for it in samples]
    in_papers = set(papers.chosen_samples(subject_ids, settings.seed).tolist() if settings.papers else ())

    def request_of(job: tuple[int, str]) -> Request:
        place, version = job
        sample = samples[place]
        methods = chosen_methods | papers_methods if place in in_papers else chosen_methods
        return Request(sample.read(), sample.parameters, methods, sample.corrections_in(version))

    jobs = [(place, AUTOMATIC) for place in range(len(samples))]
    jobs += [(place, CORRECTED) for place, it in enumerate(samples) if it.is_edited]
    readings = dict.fromkeys(jobs, Reading())
    # For another program's scores, an image is needed only to tell which hand it shows.
    wanted = [job for job in jobs if chosen_methods or job[0] in in_papers or not _has_side(samples[job[0]])]
    with closing(read_pictures(wanted, request_of)) as results:
        for done, (job, reading) in enumerate(results, 1):
            readings[job] = reading
            tick(done, len(wanted))
    return {
        version: [readings.get((place, version), readings[place, AUTOMATIC]) for place in range(len(samples))]
        for version in dict.fromkeys(version for _, version in jobs)
    }


def _has_side(sample: LabelledSample) -> bool:
    return Member(sample.name, sample.subject_id, sample.labels).labelled_side is not None
