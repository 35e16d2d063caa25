"""The rules for adding a sample to a subject."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from workstation.storage import samples, subjects
from workstation.storage.records import Consent, NewSample, Sample, Subject
from workstation.workflows.analysis import Analysis, usable_template
from workstation.workflows.desk import Desk, findings_of
from workstation.workflows.errors import RefusedError
from workstation.workflows.text import clean_subject_id, clean_text


@dataclass(frozen=True)
class Enrollment:
    subject: Subject  # as it is now, this sample counted
    sample_key: int
    is_new: bool  # False if the subject had this very image already


def enroll(desk: Desk, subject_id: str, analysis: Analysis, consent_note: str = "") -> Enrollment:
    """Stores a usable sample; it is on disk when this returns. Raises RefusedError.

    A new id makes a new subject, who needs a consent note. A doubtful sample is queued for review.
    """
    usable_template(analysis)
    return store_sample(desk, subject_id, analysis, consent_note, labels={})


def store_sample(
    desk: Desk, subject_id: str, analysis: Analysis, consent_note: str, *, labels: Mapping[str, str]
) -> Enrollment:
    """As `enroll`, but a failed sample is kept too: queued for review, and not searched."""
    subject_id, purpose = clean_subject_id(subject_id), clean_text(consent_note)
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    consent = Consent(purpose, desk.operator, now) if purpose else None
    sample = NewSample(
        subject_id,
        analysis.original,
        findings_of(analysis),
        clean_text(analysis.file_name),
        analysis.parameters.finder,
        analysis.corrections,
        labels,
    )
    with desk.database.writing() as connection:
        known = subjects.find(connection, subject_id)
        if not consent and not (known and known.has_consent):
            raise RefusedError("No consent is recorded for this subject. Record it first.")
        if stored := samples.with_digest(connection, samples.digest_of(analysis.original)):
            check_same_subject(stored, subject_id)
        key = stored.key if stored else samples.add(connection, sample, consent)
        subject = subjects.find(connection, subject_id)
    assert subject is not None
    return Enrollment(subject, key, is_new=stored is None)


def check_same_subject(stored: Sample, subject_id: str) -> None:
    """One image cannot show two people."""
    if stored.subject_id != subject_id:
        raise RefusedError(
            f"This very image is already stored for subject {stored.subject_id}. Check the id and the image."
        )
