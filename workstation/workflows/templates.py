"""Templates as a cache in the database: what is stored, reading it, and rebuilding it when it is stale."""

from collections.abc import Callable, Sequence
from contextlib import closing

from workstation.detection.records import Parameters
from workstation.matching.template import TEMPLATE_VERSION, Template
from workstation.progress import Progress
from workstation.storage import review, samples, search_index
from workstation.storage.database import Connection, Database
from workstation.storage.records import Findings
from workstation.workflows.analysis import Analysis, analyse
from workstation.workflows.batch import Failure, in_order


def findings_of(analysis: Analysis) -> Findings:
    detection, template = analysis.detection, analysis.template
    return Findings(
        TEMPLATE_VERSION,
        detection.status,
        detection.doubts,
        detection.quality,
        detection.side,
        None if template is None else template.to_bytes(),
        None if template is None else template.index_code(),
    )


def findings_in(original: bytes, parameters: Parameters) -> Findings:
    return findings_of(analyse(original, parameters))


def load_templates(connection: Connection, sample_keys: Sequence[int]) -> dict[int, Template]:
    stored = search_index.templates(connection, sample_keys, TEMPLATE_VERSION)
    return {key: Template.from_bytes(data) for key, data in stored.items()}


class Rebuilder:
    """It tries each sample once. One that resists stays stale, and is tried again by the next program."""

    def __init__(self, database: Database, load_sample: Callable[[int], Analysis]) -> None:
        self._database, self._load_sample = database, load_sample
        self._beyond_rebuilding: set[int] = set()

    def run(self, progress: Progress | None) -> int:
        """Returns how many samples should be searched and are not. Those wait in Review."""
        with self._database.reading() as connection:
            stale = set(search_index.stale_sample_keys(connection, TEMPLATE_VERSION))
        if due := sorted(stale - self._beyond_rebuilding):
            self._rebuild(due, progress)
        if stale.isdisjoint(self._beyond_rebuilding):
            return 0
        with self._database.reading() as connection:
            return search_index.unsearched_count(connection, TEMPLATE_VERSION)

    def _rebuild(self, keys: list[int], progress: Progress | None) -> None:
        resisting = []
        with closing(in_order(self._load_sample, keys)) as analyses:
            for done, (key, analysis) in enumerate(analyses, 1):
                if isinstance(analysis, Failure) or not self._store(key, analysis):
                    resisting.append(key)
                if progress:
                    progress(done, len(keys))
        with self._database.writing() as connection:
            for key in resisting:
                sample = samples.find(connection, key)
                if sample and sample.review_state != "rejected" and not sample.review_reason:
                    review.flag(connection, key, review.NOT_REBUILT)
        self._beyond_rebuilding.update(resisting)

    def _store(self, key: int, analysis: Analysis) -> bool:
        made_with = analysis.corrections, analysis.parameters.finder
        with self._database.writing() as connection:
            sample = samples.find(connection, key)
            if sample is None or (sample.corrections, sample.finder) != made_with:
                return True  # another program has dealt with it meanwhile
            if analysis.template is None and sample.status != "failed":
                return False
            samples.set_findings(connection, key, findings_of(analysis))
            return True
