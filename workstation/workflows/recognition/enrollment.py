"""The rules for adding a sample to a subject."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from workstation.detection.doubts import Doubt
from workstation.storage.audit import AuditOutcome
from workstation.storage.database import Connection
from workstation.storage.hands import review, samples, screening, unassigned
from workstation.storage.people import duplicates, subjects
from workstation.storage.records import HOLDING_FLAGS, Consent, Flag, NewSample, Sample, Subject
from workstation.support.translation import tr
from workstation.workflows import audit
from workstation.workflows.access.roles import NotAllowedError
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.existing_records import existing_sample
from workstation.workflows.recognition.overruling import (
    is_listed_as_strong,
    needs_supervisor,
    require_overrule,
)
from workstation.workflows.recognition.own_samples import repeated_sample, rescreen
from workstation.workflows.recognition.screening import (
    Concern,
    GallerySearch,
    Kind,
    concerns_about,
    is_strong,
    search_others,
)
from workstation.workflows.samples.analysis import Analysis, usable_template
from workstation.workflows.samples.templates import findings_of
from workstation.workflows.subjects.erased_pictures import check_not_erased
from workstation.workflows.subjects.subject_editing import name_if_nameless
from workstation.workflows.typed_text import clean_name, clean_subject_id, clean_text

# What becomes of a concern. "same" and "different" are the operator's word on the two people, and are
# logged, as is a visit's "vouch". "flag" leaves it to Review, "pass" drops it, and "ask" stores nothing.
Ruling = Literal["same", "different", "vouch", "flag", "pass", "ask"]
Judge = Callable[[Concern], Ruling]
# No picture can settle these, only somebody's word.
UNCHECKABLE: tuple[Kind, ...] = ("other_hand", "unchecked")


@dataclass(frozen=True)
class Enrollment:
    subject: Subject  # as it is now, this sample counted
    sample_key: int
    is_new: bool  # False if nothing was stored: `sample_key` is then of the sample that it repeats
    flagged: tuple[Concern, ...] = ()
    passed: tuple[Concern, ...] = ()
    is_vouched_now: bool = False  # it was stored before, and held back until now
    is_unmoved: bool = False  # the hand lies as in an earlier sample, so this one adds nothing
    was_unassigned: bool = False  # the very image was stored already, with no subject


class ConcernError(RefusedError):
    """The sample is not stored until somebody has ruled on these."""

    def __init__(self, concerns: list[Concern], *, fits_own_samples: bool) -> None:
        super().__init__(" ".join(map(describe, concerns)))
        self.concerns = concerns
        self.fits_own_samples = fits_own_samples

    @property
    def owner_keys(self) -> list[int]:
        """The other subjects who seem to hold this hand."""
        return [concern.subject.key for concern in self.concerns if concern.kind == "duplicate"]


class OverruleError(NotAllowedError):
    """The sample is not stored until a supervisor has ruled on its strong duplicates."""

    def __init__(self, refusal: str, unanswered: ConcernError) -> None:
        super().__init__(f"{unanswered} {refusal}")
        self.unanswered = unanswered


def describe(concern: Concern) -> str:
    match concern.kind:
        case "duplicate" if is_strong(concern.score):
            text = tr(
                "Likely duplicate: this hand looks like that of subject {id} "
                "(strong likeness, score {score:.1f})."
            )
        case "duplicate":
            text = tr(
                "Likely duplicate: this hand looks like that of subject {id} "
                "(moderate likeness, score {score:.1f})."
            )
        case "mismatch":
            text = tr("Mismatch: this hand does not match the samples of subject {id}.")
        case "other_hand":
            text = tr("This is the other hand of subject {id}, so it could not be checked.")
        case "unchecked":
            text = tr("Subject {id} has no usable, vouched sample to check this hand against.")
    text = text.format(id=concern.subject.id, score=concern.score)
    return " ".join([text, tr("One of the two pictures is a mirror image.")]) if concern.is_mirrored else text


def cautiously(concern: Concern) -> Ruling:
    return "flag" if concern.kind in UNCHECKABLE else "ask"


def always_flag(concern: Concern) -> Ruling:
    return "flag"


def vouching(judge: Judge) -> Judge:
    """The caller says that a hand which cannot be checked is the subject's. A mismatch is still one."""
    return lambda it: "same" if it.kind in UNCHECKABLE else judge(it)


def enroll(
    desk: Desk,
    subject_id: str,
    analysis: Analysis,
    consent_note: str = "",
    *,
    judge: Judge = cautiously,
    keeps_unmoved: bool = True,
    labels: Mapping[str, str] | None = None,
    name: str = "",
) -> Enrollment:
    """Stores a usable sample; it is on disk when this returns. Raises RefusedError or ConcernError.

    A new id makes a new subject, who needs a consent note. A doubtful sample is queued for review.
    Without `keeps_unmoved`, another picture of a hand that was left lying is not stored.
    `name` is for a subject who has none.
    """
    usable_template(analysis)
    sample = _sample_of(analysis, subject_id)
    with desk.database.reading() as connection:
        stored = samples.with_digest(connection, samples.digest_of(analysis.original))
    if stored and not stored.subject_id:
        _check_searchable(stored)
        if stored.corrections:  # they would be lost
            sample = as_stored(desk, stored.key, subject_id)
    sample = replace(sample, labels=labels or {})
    enrollment = store_sample(
        desk, sample, consent_note, judge, keeps_unmoved=keeps_unmoved, name=clean_name(name)
    )
    if not enrollment.is_new:
        with desk.database.reading() as connection:
            _check_searchable(samples.find(connection, enrollment.sample_key))
    return enrollment


def _check_searchable(stored: Sample | None) -> None:
    if stored and (stored.status == "failed" or stored.review_state == "rejected"):
        raise RefusedError(
            tr(
                "This very image is stored already, but failed or was rejected, so it is not searched. "
                "Correct or accept it in Review, or take a new sample."
            )
        )


def as_stored(desk: Desk, sample_key: int, subject_id: str) -> NewSample:
    """A picture that has no subject, with its corrections, for `store_sample` to give it this one."""
    return _sample_of(desk.load_sample(sample_key), subject_id)


def _sample_of(analysis: Analysis, subject_id: str) -> NewSample:
    return NewSample(
        subject_id,
        analysis.original,
        findings_of(analysis),
        analysis.file_name,
        analysis.parameters.finder,
        analysis.corrections,
    )


def store_sample(
    desk: Desk,
    sample: NewSample,
    consent_note: str,
    judge: Judge,
    search: GallerySearch | None = None,
    brought_flags: frozenset[Flag] = frozenset(),
    *,
    keeps_unmoved: bool = True,
    name: str = "",
) -> Enrollment:
    """As `enroll`, but a failed sample is kept too: queued for review, and not searched.

    If the very image is stored with no subject, it gets this one.
    `search` is this sample's, if it was done ahead of time. `brought_flags` are those it had in an export.
    """
    if Doubt.TWO_HANDS in sample.findings.doubts:
        raise RefusedError(Doubt.TWO_HANDS.text)
    subject_id = clean_subject_id(sample.subject_id)
    purpose = clean_text(consent_note)
    sample = replace(sample, subject_id=subject_id, file_name=clean_text(sample.file_name))
    consent = desk.consent_now(purpose) if purpose else None
    digest = samples.digest_of(sample.original or b"")
    while True:
        search = search or search_others(desk, sample)
        with desk.database.writing() as connection:
            if sample.original is not None:
                check_not_erased(connection, sample.original)
            known = subjects.find(connection, subject_id)
            if not consent and not (known and known.has_consent):
                raise RefusedError(tr("No consent is recorded for this subject. Record it first."))
            if (stored := samples.with_digest(connection, digest)) and stored.subject_id:
                check_same_subject(stored, subject_id)
                assert known is not None
                is_vouched_now = _vouch_for_stored(desk, connection, known, stored, judge)
                return Enrollment(known, stored.key, is_new=False, is_vouched_now=is_vouched_now)
            repeated = (
                repeated_sample(connection, known.key, search.probe.template) if known and search else None
            )
            if known and repeated is not None and not keeps_unmoved:
                return Enrollment(known, repeated, is_new=False, is_unmoved=True)
            concerns = concerns_about(connection, known, search) if search else []
            if concerns is not None:
                rulings = {it: "pass" if it.is_judged_different else judge(it) for it in concerns}
                _check_ruled(desk, connection, known, rulings)
                added = _add(desk, connection, sample, stored, consent, rulings, brought_flags)
                if search and search.is_partial:
                    screening.note_partly_screened(connection, added.sample_key)
                if name:
                    name_if_nameless(desk, connection, added.subject.key, name)
                return replace(added, is_unmoved=repeated is not None)
        search = None


def _vouch_for_stored(desk: Desk, connection: Connection, own: Subject, stored: Sample, judge: Judge) -> bool:
    is_unchecked = not stored.flags.isdisjoint(UNCHECKABLE)
    if not is_unchecked or stored.review_state == "rejected" or "mismatch" in stored.flags:
        return False
    if judge(Concern("other_hand", own, stored.key, 0.0)) != "same":
        return False
    review.set_flags(connection, stored.key, stored.flags - HOLDING_FLAGS, is_vouched=True)
    rescreen(connection, [stored.key], keeps_vouching=True)  # another hand of this side may have come since
    audit.record(desk, connection, "vouch", own.key)
    return existing_sample(connection, stored.key).names_subject


def _check_ruled(
    desk: Desk, connection: Connection, own: Subject | None, rulings: Mapping[Concern, Ruling]
) -> None:
    """Every way to store a sample passes here. To call a duplicate "same" is not to overrule it."""
    fits = own is not None and all(it.kind == "duplicate" or rulings[it] == "vouch" for it in rulings)
    if unanswered := [concern for concern, ruling in rulings.items() if ruling == "ask"]:
        raise ConcernError(unanswered, fits_own_samples=fits)
    overruled = [
        concern
        for concern, ruling in rulings.items()
        if needs_supervisor(desk, concern)
        and ruling != "same"
        and (ruling == "different" or not is_listed_as_strong(connection, own, concern))
    ]
    if overruled:
        try:
            require_overrule(desk, tr("Nothing was stored. If it is the same person, use their id."))
        except NotAllowedError as error:
            raise OverruleError(str(error), ConcernError(overruled, fits_own_samples=fits)) from None


def _add(
    desk: Desk,
    connection: Connection,
    sample: NewSample,
    without_subject: Sample | None,  # the very image, as it is stored
    consent: Consent | None,
    rulings: Mapping[Concern, Ruling],
    brought_flags: frozenset[Flag],
) -> Enrollment:
    is_all_screened = screening.last_screened_entry(connection) >= screening.last_entry(connection)
    if without_subject:
        key = _assign(connection, without_subject, sample, consent)
    else:
        key = samples.add(connection, sample, consent)
    if is_all_screened:
        screening.note_screened(connection, screening.last_entry(connection))
    subject = subjects.find(connection, sample.subject_id)
    assert subject is not None
    audit.record(desk, connection, "enroll", subject.key)
    for concern, ruling in rulings.items():
        _record_ruling(desk, connection, subject.key, concern, ruling)
    flagged = tuple(concern for concern, ruling in rulings.items() if _needs_review(concern, ruling))
    flags = brought_flags.union(it.kind for it in flagged)
    is_vouched = sample.findings.template is not None and flags.isdisjoint(HOLDING_FLAGS)
    review.set_flags(connection, key, flags, is_vouched=is_vouched)
    passed = tuple(concern for concern, ruling in rulings.items() if ruling == "pass")
    return Enrollment(
        subject, key, is_new=True, flagged=flagged, passed=passed, was_unassigned=bool(without_subject)
    )


def _assign(connection: Connection, stored: Sample, sample: NewSample, consent: Consent | None) -> int:
    if stored.corrections and stored.corrections != sample.corrections:
        raise RefusedError(tr("The sample was corrected meanwhile. Try again."))
    subject_key = subjects.ensure(connection, sample.subject_id)
    unassigned.assign(connection, stored.key, subject_key)
    if consent:
        subjects.add_consent(connection, subject_key, consent)
    if stored.review_state == "accepted" and sample.findings.template is None:
        review.judge(connection, stored.key, replace(stored.judgement, state="queued"))
    review.set_flags(
        connection, stored.key, frozenset(), is_vouched=True
    )  # as a new one, until it is ruled on
    samples.set_labels(connection, stored.key, {**stored.labels, **sample.labels})
    samples.set_finder(connection, stored.key, sample.finder)
    samples.set_corrections(connection, stored.key, sample.corrections)
    samples.set_findings(connection, stored.key, sample.findings)
    return stored.key


def _record_ruling(
    desk: Desk, connection: Connection, own_key: int, concern: Concern, ruling: Ruling
) -> None:
    other_key = concern.subject.key if concern.kind == "duplicate" else None
    if ruling == "same" or ruling == "different":
        audit.record(desk, connection, "decision", own_key, other_key, outcome=ruling)
    if concern.kind in UNCHECKABLE and ruling in ("same", "vouch"):
        audit.record(desk, connection, "vouch", own_key)
    if other_key is not None:
        duplicates.flag(connection, own_key, other_key, concern.score)
        if ruling == "different":
            duplicates.mark_different(connection, own_key, other_key)


def _needs_review(concern: Concern, ruling: Ruling) -> bool:
    """One key overrules a mismatch, so it gets a second look."""
    return ruling == "flag" or (concern.kind == "mismatch" and ruling == "same")


class Batch:
    """One call that stores several samples. The id of a subject that it makes was not somebody else's."""

    def __init__(self, desk: Desk) -> None:
        with desk.database.reading() as connection:
            self._last_earlier_key = screening.last_subject_key(connection)
        self._made: set[int] = set()

    def note(self, enrollment: Enrollment) -> None:
        """Another program may make subjects meanwhile, so each enrollment of the batch is told here."""
        subject = enrollment.subject
        if enrollment.is_new and subject.sample_count == 1 and subject.key > self._last_earlier_key:
            self._made.add(subject.key)

    def judge(self, otherwise: Judge, vouched: Collection[Kind] = UNCHECKABLE) -> Judge:
        """For a subject that the batch made, the `vouched` kinds of concern are dropped."""
        return lambda it: "pass" if it.kind in vouched and it.subject.key in self._made else otherwise(it)


def log_abandoned(desk: Desk, subject_id: str, owner_keys: Iterable[int], *, is_refused: bool) -> None:
    """A hand that these subjects hold was offered under another id, and nothing was stored."""
    outcome: AuditOutcome = "refused" if is_refused else ""
    with desk.database.writing() as connection:
        claimed = subjects.find(connection, subject_id)
        claimed_key = claimed.key if claimed else None
        for owner_key in owner_keys:
            audit.record(desk, connection, "abandoned", owner_key, claimed_key, outcome=outcome)


def check_same_subject(stored: Sample, subject_id: str) -> None:
    """One image cannot show two people."""
    if stored.subject_id != subject_id:
        refusal = tr("This very image is already stored for subject {id}. Check the id and the image.")
        raise RefusedError(refusal.format(id=stored.subject_id))


def check_id_unchanged(desk: Desk, subject_id: str, subject_key: int | None) -> int | None:
    """Returns the key of the id's record. Raises RefusedError if it had a record and has lost it."""
    subject = desk.subject(subject_id)
    key = subject.key if subject else None
    if subject_key not in (None, key):
        raise RefusedError(
            tr("Their record was renamed, merged or erased meanwhile. Enter the id it has now.")
        )
    return key
