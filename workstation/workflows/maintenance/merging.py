"""Bringing in another desk's database. Each subject is one transaction, so a rerun finishes a stopped merge.

Records are told apart by their random record ids. A typed id alone never makes two records one.
"""

from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from workstation.matching.elastic import Probe
from workstation.matching.search.gallery import Candidate
from workstation.matching.template import TEMPLATE_VERSION, Template
from workstation.storage import copies
from workstation.storage.check_ins import transfer as check_ins
from workstation.storage.database import Connection, Database
from workstation.storage.hands import review, samples, unassigned
from workstation.storage.people import duplicates, erasure, joins, record_ids, subjects, transfer
from workstation.storage.people.transfer import Offer
from workstation.storage.records import HOLDING_FLAGS, Copy, Findings, Sample, Subject
from workstation.support.progress import Progress
from workstation.support.translation import tr
from workstation.workflows import audit
from workstation.workflows.access.roles import Duty, require
from workstation.workflows.batch import in_order
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.existing_records import existing_sample, existing_subject
from workstation.workflows.maintenance import merge_details
from workstation.workflows.maintenance.checking import check_copy
from workstation.workflows.maintenance.merge_erasures import Agreement, ErasedThere, nobody, take_erasures
from workstation.workflows.maintenance.shared_erasures import is_parted
from workstation.workflows.recognition.own_samples import rescreen, store_findings
from workstation.workflows.recognition.screening import is_strong, look_alikes
from workstation.workflows.samples.analysis import analyse
from workstation.workflows.samples.stored_templates import index_stored
from workstation.workflows.samples.templates import findings_of
from workstation.workflows.subjects import record_merging
from workstation.workflows.subjects.erased_pictures import is_erased_picture, tombstones_of


@dataclass
class MergeReport:
    added_subjects: int = 0
    added_samples: int = 0
    updated_samples: int = 0  # that took the other desk's corrections or judgement
    erased_here: int = 0  # because the other desk had erased them
    erased_copies: list[Copy] = field(default_factory=list)  # that still hold those
    not_erased: list[ErasedThere] = field(default_factory=list)  # since nobody agreed to it
    left_out: int = 0  # erased here, and still in the other file
    left_out_samples: int = 0  # pictures of erased people, filed there under somebody who is enrolled here
    clashes: list[tuple[str, str]] = field(default_factory=list)  # the id there, and the id given here
    joined: list[tuple[str, str]] = field(default_factory=list)  # an id here, and the one it is now part of
    duplicates: list[tuple[str, str]] = field(default_factory=list)  # ids that look like one hand
    conflicts: list[str] = field(default_factory=list)  # where the desks disagree; this one's state stays


def merge(
    desk: Desk,
    path: Path,
    progress: Progress | None = None,
    *,
    passphrase: str | None = None,
    agrees: Agreement = nobody,
) -> MergeReport:
    """The other file is only read. Raises WrongPassphraseError if it needs a passphrase of its own.

    Those whom the other desk has erased are erased here only if `agrees` says so. It is asked first.
    """
    require(desk, Duty.MERGE)  # before the long check
    if path.exists() and path.samefile(desk.database.path):
        raise RefusedError(
            tr("{path} is the open database itself. Choose the other desk's file.").format(path=path)
        )
    passphrase = passphrase or desk.database.passphrase
    if problems := check_copy(path, passphrase, progress).problems:
        raise RefusedError(
            tr("{path} failed its check. {problem} Fetch a new copy of it.").format(
                path=path, problem=problems[0]
            )
        )
    with closing(Database(path, passphrase, "read", scratch=desk.database.path.parent)) as other:
        return merge_open(desk, other, progress, agrees)


def merge_open(
    desk: Desk, other: Database, progress: Progress | None = None, agrees: Agreement = nobody
) -> MergeReport:
    require(desk, Duty.MERGE)
    run = _Merge(desk, other)
    run.share_erasures(agrees)
    desk.refresh(progress)
    with other.reading() as theirs:
        keys = transfer.all_subject_keys(theirs)
        picture_keys = list(unassigned.digests(theirs))
    steps = [*((run.bring, key) for key in keys), *((run.bring_picture, key) for key in picture_keys)]
    for done, (bring, key) in enumerate(steps, 1):
        bring(key)
        if progress:
            progress(done, len(steps))
    run.finish()
    return run.report


class _Merge:
    def __init__(self, desk: Desk, other: Database) -> None:
        self.report = MergeReport()
        self._desk = desk
        self._other = other
        self._alike: dict[frozenset[int], float] = {}  # the best score of each pair
        with desk.database.reading() as ours:
            self._separations = joins.separations(ours)

    def share_erasures(self, agrees: Agreement) -> None:
        taken = take_erasures(self._desk, self._other, agrees)
        self.report.erased_here = taken.erased_count
        self.report.erased_copies = taken.copies
        self.report.not_erased = taken.declined

    def bring(self, their_key: int) -> None:
        with self._other.reading() as theirs:
            subject = subjects.with_key(theirs, their_key)
            if subject is None:
                return
            ids = record_ids.of_subject(theirs, their_key)
            offers = transfer.offers(theirs, subject)
            if is_parted(ids, self._separations):
                self.report.conflicts.append(
                    tr(
                        "{id} is left out: there it is two merged records, which were parted here. "
                        "Undo that merge there, and merge again."
                    ).format(id=subject.id)
                )
                return
            with self._desk.database.writing() as ours:
                new = [it for it in offers if transfer.counterpart(ours, it) is None]
                if self._is_left_out(ours, theirs, ids, new):
                    return
                unmet = [it for it in offers if not transfer.owner_record_ids(ours, it.record_id)]
            rebuilt = self._rebuilt_findings(theirs, unmet)
            searched = (it for it in unmet if it.sample.review_state != "rejected")
            alike = self._look_alikes(ids, [rebuilt.get(it.record_id, it.findings) for it in searched])
            with self._desk.database.writing() as ours:
                if self._is_left_out(ours, theirs, ids, new):  # somebody was quick to erase them
                    return
                here = self._place(ours, subject, ids, offers)
                self.report.conflicts += merge_details.bring(self._desk, ours, theirs, their_key, here.key)
                check_ins.copy_subject(ours, theirs, their_key, here.key)
                for consent in subjects.consents(theirs, their_key):
                    subjects.add_consent(ours, here.key, consent)
                self._bring_samples(ours, theirs, here, offers, rebuilt)
                for candidate in alike:
                    self._flag(ours, here.key, candidate.subject_key, candidate.score)
                copies.note_source(ours, self._other.path, here.key)

    def bring_picture(self, their_key: int) -> None:
        """One that has no subject there. If it has one here, that stays."""
        with self._other.reading() as theirs, self._desk.database.writing() as ours:
            if (sample := samples.find(theirs, their_key)) is None or sample.subject_id:
                return
            offer = _with_index_code(transfer.offer_of(theirs, sample))
            if stored := transfer.counterpart(ours, offer):
                key = stored.key
                if self._update(ours, stored, offer):
                    rescreen(ours, [key], keeps_vouching=True)
            elif (added := self._add(ours, theirs, offer, None)) is None:
                return
            else:
                key = added
                if consent := unassigned.consent(theirs, their_key):
                    unassigned.set_consent(ours, key, consent)
            if owner_key := samples.subject_key(ours, key):
                copies.note_source(ours, self._other.path, owner_key)
            else:
                copies.note_picture_source(ours, self._other.path, key)

    def finish(self) -> None:
        with self._desk.database.writing() as ours, self._other.reading() as theirs:
            self.report.conflicts += merge_details.bring_roster_alerts(self._desk, ours, theirs)
            check_ins.copy_unenrolled(ours, theirs)
            for pair in transfer.different_pairs(theirs):
                if len(keys := record_ids.subject_keys(ours, pair)) == 2:
                    duplicates.mark_different(ours, *keys)
            for alike, score in self._alike.items():
                one, other = sorted(alike)
                ids = subjects.ids_by_key(ours, [one, other])
                if len(ids) == 2 and (is_strong(score) or not duplicates.are_different(ours, one, other)):
                    self.report.duplicates.append((ids[one], ids[other]))

    def _is_left_out(self, ours: Connection, theirs: Connection, ids: list[str], new: list[Offer]) -> bool:
        """A record that is unknown here, and holds an erased person's picture, is that person's."""
        is_known = bool(record_ids.subject_keys(ours, ids))
        if erasure.is_erased(ours, ids):
            if not is_known:  # format 1 kept no tombstones of pictures
                for offer in new:
                    erasure.add_tombstones(ours, tombstones_of(samples.original(theirs, offer.sample.key)))
        elif is_known or not any(_has_erased_picture(ours, theirs, it) for it in new):
            return False
        self.report.left_out += 1
        return True

    def _rebuilt_findings(self, theirs: Connection, offers: list[Offer]) -> dict[str, Findings]:
        """By record id. A stale template could be neither searched for nor checked against its subject.

        A sample that gives none now stays stale, and the desk deals with it as with one of its own.
        """
        stale = (
            (it, original)
            for it in offers
            if it.findings.version != TEMPLATE_VERSION
            and (original := samples.original(theirs, it.sample.key))
        )
        with closing(in_order(lambda it: self._findings_in(*it), stale)) as results:
            return {
                offer.record_id: it for (offer, _), it in results if isinstance(it, Findings) and it.template
            }

    def _findings_in(self, offer: Offer, original: bytes) -> Findings:
        parameters = replace(self._desk.parameters, finder=offer.sample.finder)
        return findings_of(analyse(original, parameters, offer.sample.corrections))

    def _look_alikes(self, ids: list[str], new: list[Findings]) -> list[Candidate]:
        """Before the writing transaction, which would hold up the desk."""
        with self._desk.database.reading() as ours:
            known = record_ids.subject_keys(ours, ids)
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
            subject_id = record_merging.unused_id(ours, subject.id)
            keys = [transfer.add_subject(ours, subject, ids[0], subject_id)]
            self.report.added_subjects += 1
        key, *merged_there = keys
        for absorbed in merged_there:
            self._join(ours, subject, key, absorbed)
        record_ids.add_aliases(ours, key, ids)
        here = existing_subject(ours, key)
        numbered = f"{record_merging.id_stem(subject.id)} ("
        if namesake and here.id.startswith(numbered):  # said again until it is settled
            self.report.clashes.append((subject.id, here.id))
        filled = replace(here, name=here.name or subject.name, notes=here.notes or subject.notes)
        if filled != here:
            subjects.set_details(ours, key, filled.id, filled.name, filled.notes)
        if subject.name and filled.name != subject.name:
            self.report.conflicts.append(tr("{id} has another name there.").format(id=here.id))
        return filled

    def _join(self, ours: Connection, there: Subject, key: int, absorbed: int) -> None:
        """Two records here that are one there."""
        hands = record_merging.compare_stored_hands(ours, key, absorbed)
        ids = subjects.ids_by_key(ours, [key, absorbed])
        if duplicates.are_different(ours, key, absorbed):
            self.report.conflicts.append(
                tr("{id} is one person there, and judged to be two here.").format(id=there.id)
            )
        elif hands and hands.differ:
            self.report.conflicts.append(
                tr("{first} and {second} are one record there, but their hands differ.").format(
                    first=ids[key], second=ids[absorbed]
                )
            )
        else:
            record_merging.join(ours, self._desk.operator, key, absorbed, hands)
            self.report.joined.append((ids[absorbed], ids[key]))

    def _bring_samples(
        self,
        ours: Connection,
        theirs: Connection,
        here: Subject,
        offers: list[Offer],
        rebuilt: dict[str, Findings],
    ) -> None:
        earlier = set(record_ids.of_samples(ours, here.key))
        updated = [key for offer in offers if (key := self._bring_sample(ours, theirs, here, offer))]
        added = [it for it in record_ids.of_samples(ours, here.key) if it not in earlier]
        corrections = {it.record_id: it.sample.corrections for it in offers}
        for it in added:
            if it.record_id in rebuilt:
                stored = existing_sample(ours, it.key)
                if stored.corrections == corrections[it.record_id]:  # it may have had no subject, and its own
                    store_findings(ours, stored, rebuilt[it.record_id])
        rescreen(ours, [it.key for it in added], keeps_vouching=True)
        for key in updated:
            rescreen(ours, [key], keeps_vouching=True)

    def _bring_sample(self, ours: Connection, theirs: Connection, here: Subject, offer: Offer) -> int | None:
        """The key of the sample here, if it was there already and has changed."""
        stored = transfer.counterpart(ours, offer)
        if stored is None:
            self._add(ours, theirs, offer, here)
        elif not stored.subject_id:
            self._assign(ours, stored, offer, here)
        elif stored.subject_id != here.id:
            self.report.conflicts.append(
                tr("An image of {id} is stored here for {owner}.").format(id=here.id, owner=stored.subject_id)
            )
        elif self._update(ours, stored, offer):
            return stored.key
        return None

    def _add(self, ours: Connection, theirs: Connection, offer: Offer, here: Subject | None) -> int | None:
        """The sample's key here, unless it was erased or deleted."""
        if erasure.is_erased(ours, [offer.record_id]) or _has_erased_picture(ours, theirs, offer):
            self.report.left_out_samples += 1
            return None
        audit.record(self._desk, ours, "enroll", here.key if here else None)
        self.report.added_samples += 1
        original = samples.original(theirs, offer.sample.key)
        return transfer.add_sample(ours, offer, here.id if here else "", original)

    def _update(self, ours: Connection, stored: Sample, offer: Offer) -> bool:
        update = transfer.update_sample(ours, stored, offer)
        if update == "conflict":
            self.report.conflicts.append(
                tr("Sample {key} of {id} is corrected or judged otherwise there.").format(
                    key=stored.key, id=stored.subject_id or tr("no subject")
                )
            )
        self.report.updated_samples += update == "updated"
        return update == "updated"

    def _assign(self, ours: Connection, stored: Sample, offer: Offer, here: Subject) -> None:
        """A picture with no subject takes the other desk's, and what that desk knows of whose hand it is."""
        if not self._update(ours, stored, offer):
            self.report.updated_samples += 1
        unassigned.assign(ours, stored.key, here.key)
        theirs = offer.sample
        if theirs.review_state == "rejected":
            review.judge(ours, stored.key, theirs.judgement)
        now = existing_sample(ours, stored.key)
        is_vouched = theirs.is_vouched and now.corrections.palm == theirs.corrections.palm  # the same hand
        flags = theirs.flags
        if not is_vouched and now.status != "failed" and flags.isdisjoint(HOLDING_FLAGS):
            flags |= {"unchecked"}
        review.set_flags(ours, stored.key, flags, is_vouched=is_vouched)
        index_stored(ours, stored.key)
        audit.record(self._desk, ours, "enroll", here.key)

    def _flag(self, ours: Connection, key: int, other_key: int, score: float) -> None:
        if key != other_key:
            duplicates.flag(ours, key, other_key, score)
            pair = frozenset((key, other_key))
            self._alike[pair] = max(score, self._alike.get(pair, score))


def _with_index_code(offer: Offer) -> Offer:
    """A picture with no subject has none, and may have a subject here. A stale one is rebuilt here."""
    findings = offer.findings
    if findings.template is None or findings.version != TEMPLATE_VERSION:
        return replace(offer, findings=replace(findings, template=None))
    code = Template.from_bytes(findings.template).index_code()
    return replace(offer, findings=replace(findings, index_code=code))


def _has_erased_picture(ours: Connection, theirs: Connection, offer: Offer) -> bool:
    if not erasure.has_picture_tombstones(ours):  # then no picture need be read
        return False
    return is_erased_picture(ours, samples.original(theirs, offer.sample.key))
