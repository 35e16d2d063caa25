"""The rules for adding a sample to a subject."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from workstation.storage import duplicates, review, samples, screening, subjects
from workstation.storage.database import Connection
from workstation.storage.records import Consent, NewSample, Sample, Subject
from workstation.workflows import audit
from workstation.workflows.analysis import Analysis, usable_template
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.screening import REASONS, Concern, GallerySearch, concerns_about, search_others
from workstation.workflows.templates import findings_of
from workstation.workflows.text import clean_subject_id, clean_text

# What becomes of a concern. "same" and "different" are the operator's word on the two people, and are
# logged. "flag" leaves it to Review, "pass" drops it, and "ask" stores nothing.
Ruling = Literal["same", "different", "flag", "pass", "ask"]
Judge = Callable[[Concern], Ruling]


@dataclass(frozen=True)
class Enrollment:
    subject: Subject  # as it is now, this sample counted
    sample_key: int
    is_new: bool  # False if the subject had this very image already
    flagged: tuple[Concern, ...] = ()


class ConcernError(RefusedError):
    """The sample is not stored until somebody has ruled on these."""

    def __init__(self, concerns: list[Concern], *, fits_own_samples: bool) -> None:
        super().__init__(" ".join(map(describe, concerns)))
        self.concerns, self.fits_own_samples = concerns, fits_own_samples


def describe(concern: Concern) -> str:
    subject_id = concern.subject.id
    return {
        "duplicate": f"Likely duplicate: this hand looks like that of subject {subject_id}.",
        "mismatch": f"Mismatch: this hand does not match the samples of subject {subject_id}.",
        "other_hand": f"This is the other hand of subject {subject_id}, so it could not be checked.",
    }[concern.kind]


def cautiously(concern: Concern) -> Ruling:
    return "flag" if concern.kind == "other_hand" else "ask"


def always_flag(concern: Concern) -> Ruling:
    return "flag"


def enroll(
    desk: Desk, subject_id: str, analysis: Analysis, consent_note: str = "", *, judge: Judge = cautiously
) -> Enrollment:
    """Stores a usable sample; it is on disk when this returns. Raises RefusedError or ConcernError.

    A new id makes a new subject, who needs a consent note. A doubtful sample is queued for review.
    """
    usable_template(analysis)
    made_with = analysis.parameters.finder, analysis.corrections
    sample = NewSample(subject_id, analysis.original, findings_of(analysis), analysis.file_name, *made_with)
    enrollment = store_sample(desk, sample, consent_note, judge)
    if not enrollment.is_new:
        with desk.database.reading() as connection:
            stored = samples.find(connection, enrollment.sample_key)
        if stored and (stored.status == "failed" or stored.review_state == "rejected"):
            raise RefusedError(
                "This very image is stored already, but failed or was rejected, so it is not searched. "
                "Correct or accept it in Review, or take a new sample."
            )
    return enrollment


def store_sample(
    desk: Desk, sample: NewSample, consent_note: str, judge: Judge, search: GallerySearch | None = None
) -> Enrollment:
    """As `enroll`, but a failed sample is kept too: queued for review, and not searched.

    `search` is this sample's, if it was done ahead of time.
    """
    subject_id, purpose = clean_subject_id(sample.subject_id), clean_text(consent_note)
    sample = replace(sample, subject_id=subject_id, file_name=clean_text(sample.file_name))
    consent = desk.consent_now(purpose) if purpose else None
    digest = samples.digest_of(sample.original or b"")
    while True:
        search = search or search_others(desk, sample)
        with desk.database.writing() as connection:
            known = subjects.find(connection, subject_id)
            if not consent and not (known and known.has_consent):
                raise RefusedError("No consent is recorded for this subject. Record it first.")
            if stored := samples.with_digest(connection, digest):
                check_same_subject(stored, subject_id)
                assert known is not None
                return Enrollment(known, stored.key, is_new=False)
            concerns = concerns_about(connection, known, search) if search else []
            if concerns is not None:
                return _add(desk, connection, sample, consent, {it: judge(it) for it in concerns})
        search = None


def _add(
    desk: Desk,
    connection: Connection,
    sample: NewSample,
    consent: Consent | None,
    rulings: Mapping[Concern, Ruling],
) -> Enrollment:
    if unanswered := [concern for concern, ruling in rulings.items() if ruling == "ask"]:
        is_known = subjects.find(connection, sample.subject_id) is not None
        fits = is_known and all(concern.kind == "duplicate" for concern in rulings)
        raise ConcernError(unanswered, fits_own_samples=fits)
    is_all_screened = screening.last_screened_entry(connection) >= screening.last_entry(connection)
    key = samples.add(connection, sample, consent)
    if is_all_screened:
        screening.note_screened(connection, screening.last_entry(connection))
    subject = subjects.find(connection, sample.subject_id)
    assert subject is not None
    audit.record(desk, connection, "enroll", subject.key)
    for concern, ruling in rulings.items():
        other_key = concern.subject.key if concern.kind == "duplicate" else None
        if ruling == "same" or ruling == "different":
            audit.record(desk, connection, "decision", subject.key, other_key, outcome=ruling)
        if other_key is not None and ruling == "different":
            duplicates.mark_different(connection, subject.key, other_key)
        elif other_key is not None:
            duplicates.flag(connection, subject.key, other_key, concern.score)
    # One key overrules a mismatch, so it gets a second look.
    flagged = tuple(
        it for it, said in rulings.items() if said == "flag" or (it.kind, said) == ("mismatch", "same")
    )
    if flagged:
        review.flag(connection, key, " ".join(dict.fromkeys(REASONS[it.kind] for it in flagged)))
    return Enrollment(subject, key, is_new=True, flagged=flagged)


def for_batch(desk: Desk, judge: Judge) -> Judge:
    """A subject that the batch itself makes may bring both hands: that id was not somebody else's."""
    with desk.database.reading() as connection:
        last_key = screening.last_subject_key(connection)
    return lambda it: "pass" if it.kind == "other_hand" and it.subject.key > last_key else judge(it)


def check_same_subject(stored: Sample, subject_id: str) -> None:
    """One image cannot show two people."""
    if stored.subject_id != subject_id:
        raise RefusedError(
            f"This very image is already stored for subject {stored.subject_id}. Check the id and the image."
        )
