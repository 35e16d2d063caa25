"""Storing many images. Each is its own transaction, so a rerun takes up where a stopped one left off."""

from collections import Counter
from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from workstation.capture.photos import read_photo
from workstation.storage import samples
from workstation.workflows.analysis import Analysis, analyse, reasons_of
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
from workstation.workflows.screening import GallerySearch, search_others
from workstation.workflows.text import clean_subject_id


@dataclass(frozen=True)
class Outcome:
    """A newly stored sample has its status. A known one was stored before; a skipped one is not stored."""

    kind: Literal["ok", "doubtful", "failed", "known", "skipped"]
    reason: str = ""
    is_flagged: bool = False  # a likely duplicate, a mismatch or an unchecked hand waits in Review


@dataclass
class ImportTally:
    counts: Counter[str] = field(default_factory=Counter)  # by Outcome.kind, and "flagged"
    bad_files: list[tuple[str, str]] = field(default_factory=list)  # the place and the reason

    def add(self, entry: Entry, outcome: Outcome) -> None:
        self.counts[outcome.kind] += 1
        self.counts["flagged"] += outcome.is_flagged
        if outcome.kind == "skipped":
            self.bad_files.append((entry.place, outcome.reason))


def import_entries(
    desk: Desk, entries: Iterable[Entry], consent_note: str
) -> Generator[tuple[Entry, Outcome], None, None]:
    """The cores read and search ahead, while this thread stores each sample in turn."""
    judge = for_batch(desk, always_flag)
    with closing(in_order(partial(_prepare_if_new, desk), entries)) as results:
        for entry, prepared in results:
            if prepared is None:
                yield entry, Outcome("known")
            elif isinstance(prepared, Failure):
                yield entry, Outcome("skipped", prepared.reason)
            else:
                yield entry, _store(desk, entry, *prepared, consent_note, judge)


def _prepare_if_new(desk: Desk, entry: Entry) -> tuple[Analysis, GallerySearch | None] | None:
    if entry.problem:
        raise RefusedError(entry.problem)
    subject_id, original = clean_subject_id(entry.subject_id), read_photo(entry.path)
    digest = samples.digest_of(original)
    with desk.database.reading() as connection:
        stored = samples.with_digest(connection, digest)
    if stored:
        check_same_subject(stored, subject_id)
        return None
    analysis = analyse(original, desk.parameters, file_name=entry.path.name)
    return analysis, search_others(desk, subject_id, analysis.template) if analysis.template else None


def _store(
    desk: Desk,
    entry: Entry,
    analysis: Analysis,
    search: GallerySearch | None,
    consent_note: str,
    judge: Judge,
) -> Outcome:
    try:
        enrollment = store_sample(
            desk, entry.subject_id, analysis, consent_note, labels=entry.labels, judge=judge, search=search
        )
    except RefusedError as error:
        return Outcome("skipped", str(error))
    if not enrollment.is_new:
        return Outcome("known")
    reasons = [*reasons_of(analysis.detection), *map(describe, enrollment.flagged)]
    return Outcome(analysis.detection.status, " ".join(reasons), bool(enrollment.flagged))
