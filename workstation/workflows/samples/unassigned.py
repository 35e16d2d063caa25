"""Pictures with no subject. They are corrected and exported as any sample is, and are never searched."""

from collections.abc import Collection
from dataclasses import replace

from workstation.storage import copies
from workstation.storage.hands import samples, unassigned
from workstation.storage.people import erasure, record_ids
from workstation.storage.records import Consent, NewSample
from workstation.support.translation import tr
from workstation.workflows import audit
from workstation.workflows.access.roles import Duty, require
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.existing_records import existing_sample
from workstation.workflows.recognition.enrollment import Enrollment, always_flag, as_stored, store_sample
from workstation.workflows.subjects.erased_pictures import check_not_erased
from workstation.workflows.subjects.erasure import WIPE_WAIT_S, Erasure, remove_leftovers
from workstation.workflows.typed_text import clean_consent_note, clean_text


def store_unassigned(desk: Desk, sample: NewSample, consent_note: str) -> int | None:
    """Its key, or None if the very image is stored already. It waits in Review. Raises RefusedError."""
    original = sample.original
    assert original is not None
    consent = desk.consent_now(clean_consent_note(consent_note))
    sample = replace(sample, subject_id="", file_name=clean_text(sample.file_name))
    with desk.database.writing() as connection:
        check_not_erased(connection, original)
        if samples.with_digest(connection, samples.digest_of(original)):
            return None
        audit.record(desk, connection, "enroll")
        return samples.add(connection, sample, consent)


def consent_of(desk: Desk, sample_key: int) -> Consent | None:
    with desk.database.reading() as connection:
        return unassigned.consent(connection, sample_key)


def among(desk: Desk, sample_keys: Collection[int]) -> list[int]:
    """Those that have no subject."""
    with desk.database.reading() as connection:
        return sorted(unassigned.digests(connection).keys() & sample_keys)


def assign(desk: Desk, sample_key: int, subject_id: str, consent_note: str = "") -> Enrollment:
    """It is checked as an enrollment is, and flagged if it does not fit. Raises RefusedError.

    A new id makes a new subject, who needs a consent note.
    """
    with desk.database.reading() as connection:
        _check_unassigned(existing_sample(connection, sample_key).subject_id)
    return store_sample(desk, as_stored(desk, sample_key, subject_id), consent_note, always_flag)


def delete(desk: Desk, sample_keys: Collection[int]) -> Erasure:
    """Final: no restore or merge brings them back, though an import can. Raises RefusedError."""
    require(desk, Duty.ERASE)
    remove_leftovers(desk)
    with desk.database.writing() as connection:
        holders = copies.holding_pictures(connection, sample_keys)
        for key in sample_keys:
            _check_unassigned(existing_sample(connection, key).subject_id)
            erasure.add_tombstones(connection, [record_ids.of_sample(connection, key)])
            erasure.erase_sample(connection, key)
        copies.forget_unheld(connection)
        audit.record(desk, connection, "erase")
    is_wiped = erasure.wipe(desk.database, WIPE_WAIT_S)
    desk.forget_erased()
    return Erasure(len(sample_keys), holders, is_wiped)


def _check_unassigned(subject_id: str) -> None:
    if subject_id:
        refusal = tr("The picture belongs to subject {id} now. Find it on the Subjects page.")
        raise RefusedError(refusal.format(id=subject_id))
