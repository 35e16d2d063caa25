"""Makes stale templates anew from their originals."""

import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple, TypeVar

from workstation.detection.doubts import Doubt, Kind
from workstation.detection.records import Parameters
from workstation.matching.template import TEMPLATE_VERSION
from workstation.storage.database import Connection, Database
from workstation.storage.hands import review, samples, search_index
from workstation.storage.records import Findings, Flag, Sample
from workstation.support.progress import Progress
from workstation.workflows.batch import Failure, in_order
from workstation.workflows.processes import Processes
from workstation.workflows.recognition.own_samples import store_findings
from workstation.workflows.samples.templates import findings_in

Item = TypeVar("Item")

COMMIT_EVERY_S = 0.25  # each commit waits for the disk, and stops whoever reads the next original
LOOK_EVERY_S = 0.1  # at the progress of another thread's run


class Unsearched(NamedTuple):
    """How many stored samples a search leaves out."""

    resisting: int = 0  # they give no template, and wait in Review
    awaited: int = 0  # their turn has not come


class _Rebuilt(NamedTuple):
    sample: Sample  # as it was when its original was read
    findings: Findings


class Rebuilder:
    """It tries each sample once. One that resists stays stale, and is tried again by the next program.

    Any thread may call it.
    """

    def __init__(self, database: Database, read_sample: Callable[[int], tuple[Sample, bytes]]) -> None:
        self._database = database
        self._read_sample = read_sample
        self._resisting: frozenset[int] = frozenset()  # replaced only inside a writing transaction
        self._running = threading.Lock()
        self._reached: tuple[int, int] | None = None  # done and total, of the run under way

    def due(self, subject_key: int | None = None) -> list[int]:
        """Of one subject, or of all."""
        with self._database.reading() as connection:
            stale = search_index.stale_sample_keys(connection, TEMPLATE_VERSION, subject_key)
        return sorted(set(stale) - self._resisting)

    def resisting_count(self) -> int:
        """Of those that should be searched."""
        if not self._resisting:
            return 0
        with self._database.reading() as connection:
            return search_index.unsearched_count(connection, self._resisting, TEMPLATE_VERSION)

    def run(self, parameters: Parameters, progress: Progress | None) -> None:
        """Until none is due. A caller who waits for another's run hears of its progress, and may give up."""
        while not self._running.acquire(timeout=LOOK_EVERY_S):
            if progress and (reached := self._reached):
                progress(*reached)
        try:
            due = self.due()
            with closing(self._rebuilding(due, parameters)) as stored:
                for done, _ in enumerate(stored, 1):
                    self._reached = done, len(due)
                    if progress:
                        progress(done, len(due))
        finally:
            self._reached = None
            self._running.release()

    def run_for(self, subject_key: int, parameters: Parameters) -> None:
        """Ahead of their turn, and beside any run that is under way."""
        for _ in self._rebuilding(self.due(subject_key), parameters):
            pass

    def _rebuilding(self, keys: list[int], parameters: Parameters) -> Generator[int, None, None]:
        """Each key, once its outcome is on disk."""

        def rebuild(key: int) -> _Rebuilt:
            sample, original = self._read_sample(key)
            its_parameters = replace(parameters, finder=sample.finder)
            return _Rebuilt(sample, pool.run(findings_in, original, its_parameters, sample.corrections))

        if not keys:
            return
        with Processes(len(keys)) as pool, closing(in_order(rebuild, keys)) as results:
            for batch in _batches(results):
                with self._database.writing() as connection:
                    self._resisting |= {key for key, result in batch if not _settle(connection, key, result)}
                yield from (key for key, _ in batch)


def _batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    batch: list[Item] = []
    began_s = time.monotonic()
    for item in items:
        batch.append(item)
        if time.monotonic() - began_s >= COMMIT_EVERY_S:
            yield batch
            batch = []
            began_s = time.monotonic()
    if batch:
        yield batch


def _settle(connection: Connection, key: int, result: _Rebuilt | Failure) -> bool:
    """False if the sample resists. It then waits in Review."""
    sample = samples.find(connection, key)
    if sample is None or not search_index.is_stale(connection, key, TEMPLATE_VERSION):
        return True  # another thread or program has dealt with it meanwhile
    if not isinstance(result, Failure):
        if (sample.corrections, sample.finder) != (result.sample.corrections, result.sample.finder):
            return True  # corrected by a program of another version, so it is due again
        if _store(connection, sample, result.findings):
            return True
    if sample.review_state != "rejected":
        flags: set[Flag] = {*sample.flags, "not_rebuilt"}
        review.set_flags(connection, key, flags, is_vouched=sample.is_vouched)
    return False


def _store(connection: Connection, sample: Sample, findings: Findings) -> bool:
    if findings.template is None and sample.status != "failed":
        if not any(map(_rules_out, findings.doubts)):
            samples.set_doubts(connection, sample.key, findings.doubts)
            return False
        if sample.review_state != "rejected":
            # An acceptance was given without this reason, and may have meant either of two hands.
            review.judge(connection, sample.key, replace(sample.judgement, state="queued", is_vouched=False))
    store_findings(connection, sample, findings)
    return True


def _rules_out(doubt: Doubt) -> bool:
    """The other doubts may say nothing about the picture: a missing model, say, gives them too."""
    return doubt is Doubt.TWO_HANDS or doubt.kind is Kind.WRONG_THING
