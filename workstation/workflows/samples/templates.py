"""Templates as a cache in the database: what is stored, and rebuilding it when it is stale."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace

from workstation.detection.doubts import Doubt, Kind
from workstation.detection.records import Parameters
from workstation.matching.template import TEMPLATE_VERSION
from workstation.storage.database import Database
from workstation.storage.hands import review, samples, search_index
from workstation.storage.records import Findings, Flag
from workstation.support.progress import Progress
from workstation.workflows.batch import Failure, in_order
from workstation.workflows.recognition.own_samples import store_findings
from workstation.workflows.samples.analysis import Analysis, analyse

# They say nothing about the picture: a missing model, say, gives them too.


def findings_of(analysis: Analysis) -> Findings:
    detection = analysis.detection
    template = analysis.template
    return Findings(
        TEMPLATE_VERSION,
        "failed" if template is None else detection.status,
        detection.doubts,
        detection.quality,
        detection.side,
        None if template is None else template.to_bytes(),
        None if template is None else template.index_code(),
    )


def findings_in(original: bytes, parameters: Parameters) -> Findings:
    return findings_of(analyse(original, parameters))


class Rebuilder:
    """It tries each sample once. One that resists stays stale, and is tried again by the next program."""

    def __init__(self, database: Database, load_sample: Callable[[int], Analysis]) -> None:
        self._database = database
        self._load_sample = load_sample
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
                if sample and sample.review_state != "rejected":
                    flags: set[Flag] = {*sample.flags, "not_rebuilt"}
                    review.set_flags(connection, key, flags, is_vouched=sample.is_vouched)
        self._beyond_rebuilding.update(resisting)

    def _store(self, key: int, analysis: Analysis) -> bool:
        made_with = analysis.corrections, analysis.parameters.finder
        with self._database.writing() as connection:
            sample = samples.find(connection, key)
            if sample is None or (sample.corrections, sample.finder) != made_with:
                return True  # another program has dealt with it meanwhile
            doubts = analysis.detection.doubts
            if analysis.template is None and sample.status != "failed":
                if not any(map(_rules_out, doubts)):
                    samples.set_doubts(connection, key, doubts)
                    return False
                if sample.review_state != "rejected":
                    # An acceptance was given without this reason, and may have meant either of two hands.
                    review.judge(connection, key, replace(sample.judgement, state="queued", is_vouched=False))
            store_findings(connection, sample, findings_of(analysis))
            return True


def _rules_out(doubt: Doubt) -> bool:
    return doubt is Doubt.TWO_HANDS or doubt.kind is Kind.WRONG_THING
