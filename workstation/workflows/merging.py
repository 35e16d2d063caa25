"""Bringing in another desk's database. Each subject is one transaction, so a rerun finishes a stopped merge.

Records are told apart by their random record ids. A typed id alone never makes two records one.
"""

from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from workstation.matching.elastic import Probe
from workstation.matching.gallery import Candidate
from workstation.matching.template import TEMPLATE_VERSION, Template
from workstation.progress import Progress
from workstation.storage import copies, duplicates, erasure, record_ids, samples, subjects, transfer
from workstation.storage.database import Connection, Database
from workstation.storage.records import Copy, Subject
from workstation.storage.transfer import Offer
from workstation.workflows import audit
from workstation.workflows.checking import check_copy
from workstation.workflows.desk import Desk
from workstation.workflows.erasure import WIPE_WAIT_S
from workstation.workflows.errors import RefusedError
from workstation.workflows.existing import existing_subject
from workstation.workflows.screening import look_alikes
from workstation.workflows.text import MAX_SUBJECT_ID_CHARS


@dataclass
class MergeReport:
    added_subjects: int = 0
    added_samples: int = 0
    updated_samples: int = 0  # that took the other desk's corrections or judgement
    erased_here: int = 0  # because the other desk had erased them
    erased_copies: list[Copy] = field(default_factory=list)  # that still hold those
    left_out: int = 0  # erased here, and still in the other file
    clashes: list[tuple[str, str]] = field(default_factory=list)  # the id there, and the id given here
    duplicates: list[tuple[str, str]] = field(default_factory=list)  # ids that look like one hand
    conflicts: list[str] = field(default_factory=list)  # where the desks disagree; this one's state stays


def merge(
    desk: Desk, path: Path, progress: Progress | None = None, *, passphrase: str | None = None
) -> MergeReport:
    """The other file is only read. Raises WrongPassphraseError if it needs a passphrase of its own."""
    if path.exists() and path.samefile(desk.database.path):
        raise RefusedError(f"{path} is the open database itself. Choose the other desk's file.")
    passphrase = passphrase or desk.database.passphrase
    if problems := check_copy(path, passphrase, progress).problems:
        raise RefusedError(f"{path} failed its check. {problems[0]} Fetch a new copy of it.")
    with closing(Database(path, passphrase, "read", scratch=desk.database.path.parent)) as other:
        return merge_open(desk, other, progress)


def merge_open(desk: Desk, other: Database, progress: Progress | None = None) -> MergeReport:
    run = _Merge(desk, other)
    run.share_erasures()
    with other.reading() as theirs:
        keys = transfer.all_subject_keys(theirs)
    for done, key in enumerate(keys, 1):
        run.bring(key)
        if progress:
            progress(done, len(keys))
    run.finish()
    return run.report


class _Merge:
    def __init__(self, desk: Desk, other: Database) -> None:
        self.report = MergeReport()
        self._desk, self._other = desk, other
        self._alike: dict[frozenset[int], None] = {}

    def share_erasures(self) -> None:
        with self._desk.database.writing() as ours, self._other.reading() as theirs:
            audit.record(self._desk, ours, "merge_database")
            erased, size = erasure.tombstones(ours) | erasure.tombstones(theirs), -1
            while size != len(erased):  # either desk may know further record ids of the same person
                size = len(erased)
                for side in (ours, theirs):
                    for key in record_ids.subject_keys(side, erased):
                        erased.update(record_ids.of_subject(side, key))

            def is_someone_elses(sample_record_id: str) -> bool:
                owner = transfer.owner_record_ids(theirs, sample_record_id)
                return bool(owner) and erased.isdisjoint(owner)

            for key in record_ids.subject_keys(ours, erased):
                self.report.erased_copies += copies.holding(ours, key)
                erasure.erase_subject(ours, key, self._desk.operator, is_someone_elses)
                self.report.erased_here += 1
            for record_id in erased:
                erasure.erase_sample(ours, record_id)
            erasure.add_tombstones(ours, erased)
        self.report.erased_copies = list(dict.fromkeys(self.report.erased_copies))
        erasure.wipe(self._desk.database, WIPE_WAIT_S)
        self._desk.forget_erased()

    def bring(self, their_key: int) -> None:
        with self._other.reading() as theirs:
            subject = subjects.with_key(theirs, their_key)
            if subject is None:
                return
            ids, offers = record_ids.of_subject(theirs, their_key), transfer.offers(theirs, subject)
            alike = self._look_alikes(ids, offers)
            with self._desk.database.writing() as ours:
                if erasure.is_erased(ours, ids):
                    self.report.left_out += 1
                    return
                here = self._place(ours, subject, ids, offers)
                for consent in subjects.consents(theirs, their_key):
                    subjects.add_consent(ours, here.key, consent)
                for offer in offers:
                    self._bring_sample(ours, theirs, here, offer)
                for candidate in alike:
                    self._flag(ours, here.key, candidate.subject_key, candidate.score)
                copies.note_source(ours, self._other.path, here.key)

    def finish(self) -> None:
        with self._desk.database.writing() as ours, self._other.reading() as theirs:
            for pair in transfer.different_pairs(theirs):
                if len(keys := record_ids.subject_keys(ours, pair)) == 2:
                    duplicates.mark_different(ours, *keys)
            for one, other in map(sorted, self._alike):
                ids = subjects.ids_by_key(ours, [one, other])
                if len(ids) == 2 and not duplicates.are_different(ours, one, other):
                    self.report.duplicates.append((ids[one], ids[other]))

    def _look_alikes(self, ids: list[str], offers: list[Offer]) -> list[Candidate]:
        """Before the writing transaction, which would hold up the desk."""
        with self._desk.database.reading() as ours:
            if erasure.is_erased(ours, ids):
                return []
            known = record_ids.subject_keys(ours, ids)
            new = [it.findings for it in offers if not transfer.owner_record_ids(ours, it.record_id)]
        found: list[Candidate] = []
        for findings in new:
            if findings.template and findings.index_code and findings.version == TEMPLATE_VERSION:
                probe = Probe(Template.from_bytes(findings.template))
                found += look_alikes(self._desk.search(probe, except_subject=next(iter(known), None))[0])
        return found

    def _place(self, ours: Connection, subject: Subject, ids: list[str], offers: list[Offer]) -> Subject:
        """The record here that is this person's, made if there is none."""
        keys = record_ids.subject_keys(ours, ids)
        namesake = subjects.find(ours, subject.id)
        if not keys and namesake:
            shared = (transfer.counterpart(ours, offer) for offer in offers)
            if any(it and it.subject_id == namesake.id for it in shared):  # the same id and the very image
                keys = [namesake.key]
        if not keys:
            subject_id = _free_id(ours, subject.id) if namesake else subject.id
            keys = [transfer.add_subject(ours, subject, ids[0], subject_id)]
            self.report.added_subjects += 1
        key, *merged_there = keys
        for absorbed in merged_there:
            if duplicates.are_different(ours, key, absorbed):
                self.report.conflicts.append(f"{subject.id} is one person there, and judged to be two here.")
            else:
                audit.record(self._desk, ours, "merge_records", key, absorbed)
                record_ids.join(ours, key, absorbed)
        record_ids.add_aliases(ours, key, ids)
        here = existing_subject(ours, key)
        if namesake and here.id.startswith(_clash_stem(subject.id)):  # said again until it is settled
            self.report.clashes.append((subject.id, here.id))
        filled = replace(here, name=here.name or subject.name, notes=here.notes or subject.notes)
        if filled != here:
            subjects.set_details(ours, key, filled.id, filled.name, filled.notes)
        if subject.name and filled.name != subject.name:
            self.report.conflicts.append(f"{here.id} has another name there.")
        return filled

    def _bring_sample(self, ours: Connection, theirs: Connection, here: Subject, offer: Offer) -> None:
        if erasure.is_erased(ours, [offer.record_id]):
            return
        stored = transfer.counterpart(ours, offer)
        if stored is None:
            transfer.add_sample(ours, offer, here.id, samples.original(theirs, offer.sample.key))
            audit.record(self._desk, ours, "enroll", here.key)
            self.report.added_samples += 1
        elif stored.subject_id != here.id:
            self.report.conflicts.append(f"An image of {here.id} is stored here for {stored.subject_id}.")
        elif (update := transfer.update_sample(ours, stored, offer)) == "conflict":
            self.report.conflicts.append(
                f"Sample {stored.key} of {here.id} is corrected or judged otherwise there."
            )
        elif update == "updated":
            self.report.updated_samples += 1

    def _flag(self, ours: Connection, key: int, other_key: int, score: float) -> None:
        if key != other_key:
            duplicates.flag(ours, key, other_key, score)
            self._alike[frozenset((key, other_key))] = None


def _clash_stem(subject_id: str) -> str:
    return f"{subject_id[: MAX_SUBJECT_ID_CHARS - 10].rstrip()} ("


def _free_id(connection: Connection, subject_id: str) -> str:
    ids = (f"{_clash_stem(subject_id)}{number})" for number in count(2))
    return next(it for it in ids if subjects.find(connection, it) is None)
