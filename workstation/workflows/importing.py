"""Storing many images. Each is its own transaction, so a rerun takes up where a stopped one left off."""

from collections import Counter
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Literal

from workstation.capture.photos import read_photo
from workstation.storage import samples
from workstation.storage.records import NewSample, Sample
from workstation.workflows.batch import Failure, in_order
from workstation.workflows.desk import Desk
from workstation.workflows.enrollment import (
    Judge,
    always_flag,
    check_same_subject,
    describe,
    for_batch,
    store_sample,
)
from workstation.workflows.errors import RefusedError
from workstation.workflows.import_sources import Entry
from workstation.workflows.processes import Processes
from workstation.workflows.screening import GallerySearch, search_others
from workstation.workflows.templates import findings_in
from workstation.workflows.text import clean_subject_id


@dataclass(frozen=True)
class Outcome:
    """A newly stored sample has its status. A known one was stored before; a skipped one is not stored."""

    kind: Literal["ok", "doubtful", "failed", "known", "skipped"]
    reason: str = ""
    is_flagged: bool = False  # a likely duplicate, a mismatch or an unchecked hand waits in Review
    is_relabelled: bool = False  # it is known, and its row has changed since
    sample_key: int | None = None


@dataclass
class ImportTally:
    remaining: int = 0
    counts: Counter[str] = field(default_factory=Counter)  # by Outcome.kind, "flagged" and "relabelled"
    bad_files: list[tuple[str, str]] = field(default_factory=list)  # the place and the reason

    def add(self, entry: Entry, outcome: Outcome) -> None:
        self.remaining -= 1
        self.counts[outcome.kind] += 1
        self.counts["flagged"] += outcome.is_flagged
        self.counts["relabelled"] += outcome.is_relabelled
        if outcome.kind == "skipped":
            self.bad_files.append((entry.place, outcome.reason))


def import_entries(
    desk: Desk, entries: Sequence[Entry], consent_note: str
) -> Generator[tuple[Entry, Outcome], None, None]:
    """The cores read and search ahead, while this thread stores each sample in turn."""
    judge = for_batch(desk, always_flag)
    met: set[int | None] = set()  # of an image that is listed twice, the first row gives the labels
    with (
        Processes(len(entries)) as pool,
        closing(in_order(partial(_prepare, desk, pool), entries)) as results,
    ):
        for entry, prepared in results:
            if isinstance(prepared, Sample):
                is_relabelled = prepared.key not in met and _relabel(desk, prepared, entry)
                outcome = Outcome("known", sample_key=prepared.key, is_relabelled=is_relabelled)
            elif isinstance(prepared, Failure):
                outcome = Outcome("skipped", prepared.reason)
            else:
                outcome = _store(desk, *prepared, consent_note, judge)
            met.add(outcome.sample_key)
            yield entry, outcome


def _prepare(desk: Desk, pool: Processes, entry: Entry) -> tuple[NewSample, GallerySearch | None] | Sample:
    if entry.problem:
        raise RefusedError(entry.problem)
    subject_id, original = clean_subject_id(entry.subject_id), read_photo(entry.path)
    digest = samples.digest_of(original)
    with desk.database.reading() as connection:
        stored = samples.with_digest(connection, digest)
    if stored:
        check_same_subject(stored, subject_id)
        return stored
    name = entry.path.name if Path(entry.name).is_absolute() else entry.name
    parameters = desk.parameters
    findings = pool.run(findings_in, original, parameters)
    sample = NewSample(subject_id, original, findings, name, parameters.finder, labels=entry.labels)
    return sample, search_others(desk, sample)


def _relabel(desk: Desk, stored: Sample, entry: Entry) -> bool:
    """A mended labels file wins. Labels that it does not give stay."""
    if entry.labels.items() <= stored.labels.items():
        return False
    with desk.database.writing() as connection:
        samples.set_labels(connection, stored.key, {**stored.labels, **entry.labels})
    return True


def _store(
    desk: Desk, sample: NewSample, search: GallerySearch | None, consent_note: str, judge: Judge
) -> Outcome:
    try:
        enrollment = store_sample(desk, sample, consent_note, judge, search)
    except RefusedError as error:
        return Outcome("skipped", str(error))
    if not enrollment.is_new:
        return Outcome("known")
    reasons = [*(doubt.value for doubt in sample.findings.doubts), *map(describe, enrollment.flagged)]
    is_flagged = bool(enrollment.flagged)
    return Outcome(sample.findings.status, " ".join(reasons), is_flagged, sample_key=enrollment.sample_key)
