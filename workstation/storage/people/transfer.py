"""Queries that carry subjects and samples from one database to another, record ids and times included."""

from dataclasses import dataclass, replace
from typing import Literal

from workstation.storage.database import Connection
from workstation.storage.hands import samples
from workstation.storage.hands.review import judge
from workstation.storage.people import fields, record_ids, roster, subjects
from workstation.storage.records import JUDGED, Findings, NewSample, Sample, Subject

Update = Literal["same", "updated", "conflict"]


@dataclass(frozen=True)
class Offer:
    """A sample of the other database, without its image."""

    record_id: str
    digest: bytes | None
    sample: Sample
    findings: Findings


def all_subject_keys(connection: Connection) -> list[int]:
    return [key for (key,) in connection.execute("SELECT key FROM subjects ORDER BY key")]


def offers(connection: Connection, subject: Subject) -> list[Offer]:
    return [offer_of(connection, it) for it in samples.of_subject(connection, subject.id)]


def offer_of(connection: Connection, it: Sample) -> Offer:
    query = """SELECT record_id, sha256, samples.version, template, code FROM samples
        LEFT JOIN templates ON templates.sample_key = key
        LEFT JOIN index_entries ON index_entries.sample_key = key WHERE key = ?"""
    record_id, digest, version, template, code = connection.execute(query, (it.key,)).fetchone()
    findings = Findings(version, it.status, it.doubts, it.quality, it.side, template, code)
    return Offer(record_id, digest, it, findings)


def owner_record_ids(connection: Connection, sample_record_id: str) -> list[str]:
    """Empty if there is no such sample, or it has no subject."""
    query = "SELECT subject_key FROM samples WHERE record_id = ?"
    row = connection.execute(query, (sample_record_id,)).fetchone()
    return record_ids.of_subject(connection, row[0]) if row else []


def counterpart(connection: Connection, offer: Offer) -> Sample | None:
    query = "SELECT key FROM samples WHERE record_id = ? OR sha256 = ?"
    row = connection.execute(query, (offer.record_id, offer.digest)).fetchone()
    return samples.find(connection, row[0]) if row else None


def add_subject(connection: Connection, subject: Subject, record_id: str, subject_id: str) -> int:
    key = subjects.ensure(connection, subject_id)
    if subject.name and roster.name_of(connection, subject_id) not in ("", subject.name):
        fields.put(connection, key, {})  # the roster here may mean somebody else
    update = "UPDATE subjects SET record_id = ?, created_at = ? WHERE key = ?"
    connection.execute(update, (record_id, subject.created_at, key))
    subjects.set_details(connection, key, subject_id, subject.name, subject.notes)
    return key


def add_sample(connection: Connection, offer: Offer, subject_id: str, original: bytes | None) -> int:
    it = offer.sample
    unfound = Findings(0, "failed", (), 0, None, None, None)
    new = NewSample(subject_id, original, unfound, it.file_name, it.finder, it.corrections, it.labels)
    key = samples.add(connection, new, None)
    update = "UPDATE samples SET record_id = ?, created_at = ? WHERE key = ?"
    connection.execute(update, (offer.record_id, it.created_at, key))
    judge(connection, key, it.judgement)  # first: a rejected one has no index code
    samples.set_findings(connection, key, offer.findings)
    judge(connection, key, it.judgement)
    return key


def update_sample(connection: Connection, ours: Sample, offer: Offer) -> Update:
    """Takes the corrections and the judgement that ours lacks. Where both have one, ours stays."""
    theirs = offer.sample
    judged_both = ours.review_state in JUDGED and theirs.review_state in JUDGED
    corrected_both = bool(ours.corrections and theirs.corrections)
    if (judged_both and ours.review_state != theirs.review_state) or (
        corrected_both and ours.corrections != theirs.corrections
    ):
        return "conflict"
    # A mismatch was found among the samples here, which the other desk may never have seen.
    is_contradicted = theirs.review_state == "accepted" and "mismatch" in ours.flags
    # Whoever accepts a picture with no subject says nothing of whose hand it is.
    is_of_less = theirs.review_state == "accepted" and bool(ours.subject_id) and not theirs.subject_id
    takes_judgement = theirs.review_state in JUDGED and not (judged_both or is_contradicted or is_of_less)
    takes_corrections = bool(theirs.corrections) and not corrected_both
    if takes_judgement:
        judgement = theirs.judgement
        if judgement.state == "rejected":
            judgement = replace(ours.judgement, state="rejected", reason=judgement.reason)
        judge(connection, ours.key, judgement)
    if takes_corrections:
        samples.set_finder(connection, ours.key, theirs.finder)
        samples.set_corrections(connection, ours.key, theirs.corrections)
        samples.set_findings(connection, ours.key, offer.findings)
    return "updated" if takes_judgement or takes_corrections else "same"


def different_pairs(connection: Connection) -> list[tuple[str, str]]:
    """By record id."""
    return connection.execute(
        """SELECT a.record_id, b.record_id FROM different_pairs
        JOIN subjects AS a ON a.key = first_key JOIN subjects AS b ON b.key = second_key"""
    ).fetchall()
