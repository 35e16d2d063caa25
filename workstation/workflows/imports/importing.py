"""Storing many images. Each is its own transaction, so a rerun takes up where a stopped one left off."""

from collections import Counter
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Literal

from workstation.capture.metadata.photo_place import without_place
from workstation.capture.photos import read_photo
from workstation.detection.names import Side
from workstation.storage.hands import review, samples
from workstation.storage.records import NewSample, Sample
from workstation.support.translation import tr
from workstation.workflows.batch import Failure, in_order
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.imports.exported_samples import exported_sample
from workstation.workflows.imports.guessed_ids import wrong_guess
from workstation.workflows.imports.import_guesses import Guesses, Prepared, guesses_together
from workstation.workflows.imports.import_sources import Entry
from workstation.workflows.processes import Processes
from workstation.workflows.recognition.enrollment import (
    UNCHECKABLE,
    Batch,
    ConcernError,
    Enrollment,
    Ruling,
    always_flag,
    as_stored,
    check_same_subject,
    describe,
    store_sample,
)
from workstation.workflows.recognition.screening import Concern, Kind, search_others
from workstation.workflows.samples.templates import findings_in
from workstation.workflows.samples.unassigned import store_unassigned
from workstation.workflows.subjects.erased_pictures import ErasedPictureError, check_not_erased
from workstation.workflows.typed_text import clean_subject_id


@dataclass(frozen=True)
class Outcome:
    """A newly stored sample has its status. A known one was stored before; a skipped one is not stored."""

    kind: Literal["ok", "doubtful", "failed", "known", "skipped"]
    reason: str = ""
    is_flagged: bool = False  # a likely duplicate, a mismatch or an unchecked hand waits in Review
    is_erased: bool = False  # skipped as a picture of somebody who was erased
    is_relabelled: bool = False  # it is known, and its row has changed since
    sample_key: int | None = None
    is_unassigned: bool = False  # newly stored, with no subject


@dataclass
class ImportTally:
    remaining: int = 0
    counts: Counter[str] = field(default_factory=Counter)  # by Outcome.kind, "flagged" and "relabelled"
    bad_files: list[tuple[str, str]] = field(default_factory=list)  # the place and the reason
    unused_files: list[tuple[str, str]] = field(default_factory=list)  # the same, where it is no fault

    @property
    def left_out(self) -> list[tuple[str, str]]:
        return [*self.bad_files, *self.unused_files]

    def add(self, entry: Entry, outcome: Outcome) -> None:
        self.remaining -= 1
        self.counts[outcome.kind] += 1
        self.counts["flagged"] += outcome.is_flagged
        self.counts["relabelled"] += outcome.is_relabelled
        self.counts["unassigned"] += outcome.is_unassigned
        self.counts["erased"] += outcome.is_erased
        if outcome.kind == "skipped":
            self.bad_files.append((entry.place, outcome.reason))


def import_entries(
    desk: Desk, entries: Sequence[Entry], consent_note: str
) -> Generator[tuple[Entry, Outcome], None, None]:
    """The cores read and search ahead, while this thread stores each sample in turn."""
    storing = _Storing(desk, consent_note)
    guesses = Guesses(desk)
    met: set[int | None] = set()  # of an image that is listed twice, the first row gives the labels
    with (
        Processes(len(entries)) as pool,
        closing(in_order(partial(_prepare, desk, pool, guesses), guesses_together(entries))) as results,
    ):
        for entry, prepared in guesses.checked(results):
            if isinstance(prepared, Sample):
                is_relabelled = prepared.key not in met and _relabel(desk, prepared, entry)
                outcome = Outcome("known", sample_key=prepared.key, is_relabelled=is_relabelled)
            elif isinstance(prepared, ErasedPictureError):
                outcome = Outcome("skipped", str(prepared), is_erased=True)
            elif isinstance(prepared, Failure):
                outcome = Outcome("skipped", prepared.reason)
            else:
                outcome = storing.store(entry, prepared)
            met.add(outcome.sample_key)
            yield entry, outcome


def _refuse_misfit(concern: Concern) -> Ruling:
    return "ask" if concern.kind in ("mismatch", "other_hand") else "flag"


def _prepare(
    desk: Desk, pool: Processes, guesses: Guesses, entry: Entry
) -> Prepared | Sample | ErasedPictureError:
    if entry.problem:
        raise RefusedError(entry.problem)
    if reason := guesses.refusal_of(entry):
        raise RefusedError(reason)
    subject_id = "" if entry.id_origin == "none" else clean_subject_id(entry.subject_id)
    original = read_photo(entry.path)
    digest = samples.digest_of(original)
    exported = exported_sample(entry.path, digest)
    # An export's picture has lost its place, so one picture may be stored under any of these.
    digests = [digest, exported.stored_digest if exported else samples.digest_of(without_place(original))]
    with desk.database.reading() as connection:
        try:
            check_not_erased(connection, original, entry.path)
        except ErasedPictureError as error:
            return error
        stored = samples.with_any_digest(connection, digests)
    if stored and subject_id and not stored.subject_id:
        sample = replace(as_stored(desk, stored.key, subject_id), labels=entry.labels)
        return Prepared(sample, search_others(desk, sample), exported)
    if stored:
        if subject_id:
            check_same_subject(stored, subject_id)
        return stored
    name = entry.path.name if Path(entry.name).is_absolute() else entry.name
    parameters = desk.parameters
    findings = pool.run(findings_in, original, parameters)
    sample = NewSample(subject_id, original, findings, name, parameters.finder, labels=entry.labels)
    return Prepared(sample, search_others(desk, sample) if subject_id else None, exported)


def _relabel(desk: Desk, stored: Sample, entry: Entry) -> bool:
    """A mended labels file wins. Labels that it does not give stay."""
    if entry.labels.items() <= stored.labels.items():
        return False
    with desk.database.writing() as connection:
        samples.set_labels(connection, stored.key, {**stored.labels, **entry.labels})
    return True


class _Storing:
    """Stores the samples of one import, and decides which second hands it vouches for."""

    def __init__(self, desk: Desk, consent_note: str) -> None:
        self._desk = desk
        self._consent_note = consent_note
        self._batch = Batch(desk)
        self._vouched_by_folder: dict[str, Side | None] = {}  # the second hand, by subject id
        self._mixed: set[str] = set()  # ids whose folder holds several people

    def store(self, entry: Entry, prepared: Prepared) -> Outcome:
        sample = prepared.sample
        if not sample.subject_id:
            return self._store_unassigned(sample)
        exported = prepared.exported
        is_open_guess = entry.is_guessed and not prepared.is_compared
        judge = self._batch.judge(
            _refuse_misfit if is_open_guess else always_flag, self._vouched_kinds(entry, prepared)
        )
        brought = exported.holding_flags if exported else frozenset()
        try:
            enrollment = store_sample(self._desk, sample, self._consent_note, judge, prepared.search, brought)
        except ConcernError:
            return Outcome("skipped", wrong_guess(sample.subject_id))
        except RefusedError as error:
            return Outcome("skipped", str(error))
        if not enrollment.is_new:
            return Outcome("known")
        self._batch.note(enrollment)
        if entry.id_origin == "folder" and not exported:
            self._watch_folder(enrollment, sample.findings.side)
        reasons = [*(doubt.text for doubt in sample.findings.doubts), *map(describe, enrollment.flagged)]
        if brought:
            reasons.append(tr("Nobody had vouched for this hand when it was exported."))
        is_flagged = bool(enrollment.flagged or brought)
        return Outcome(
            sample.findings.status, " ".join(reasons), is_flagged, sample_key=enrollment.sample_key
        )

    def _store_unassigned(self, sample: NewSample) -> Outcome:
        try:
            key = store_unassigned(self._desk, sample, self._consent_note)
        except RefusedError as error:
            return Outcome("skipped", str(error))
        if key is None:
            return Outcome("known")
        reason = " ".join(doubt.text for doubt in sample.findings.doubts)
        return Outcome(sample.findings.status, reason, sample_key=key, is_unassigned=True)

    def _vouched_kinds(self, entry: Entry, prepared: Prepared) -> tuple[Kind, ...]:
        if prepared.exported and entry.id_origin == "labels":
            return (*UNCHECKABLE, "mismatch") if prepared.exported.is_accepted else UNCHECKABLE
        if entry.id_origin in ("file", "prefix") or prepared.sample.subject_id in self._mixed:
            return ("unchecked",)  # the first usable hand, after pictures that failed
        return UNCHECKABLE

    def _watch_folder(self, enrollment: Enrollment, side: Side | None) -> None:
        """A folder is somebody's word that its pictures show one person, until a mismatch belies it."""
        subject = enrollment.subject
        if any(it.kind == "other_hand" for it in enrollment.passed):
            self._vouched_by_folder[subject.id] = side
        if any(it.kind == "mismatch" for it in enrollment.flagged):
            self._mixed.add(subject.id)
            if second_side := self._vouched_by_folder.pop(subject.id, None):
                self._withdraw_vouching(subject.id, second_side)

    def _withdraw_vouching(self, subject_id: str, side: Side) -> None:
        with self._desk.database.writing() as connection:
            for it in samples.of_subject(connection, subject_id):
                if it.side == side and it.names_subject:
                    review.set_flags(connection, it.key, it.flags | {"other_hand"}, is_vouched=False)
