"""One subject's record as the operator sees it, and the changes that are made there."""

from dataclasses import dataclass

from workstation.storage import joins, samples, subjects
from workstation.storage.records import Consent, Subject
from workstation.workflows import audit
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.existing import existing_subject
from workstation.workflows.subject_editing import edit_subject
from workstation.workflows.text import clean_text


@dataclass(frozen=True)
class SubjectRecord:
    subject: Subject
    consents: list[Consent]
    sample_keys: list[int]
    last_merge: joins.Join | None  # which can be undone


def load_record(desk: Desk, subject_key: int) -> SubjectRecord | None:
    """None once the subject is erased, or merged into another."""
    with desk.database.reading() as connection:
        if (subject := subjects.with_key(connection, subject_key)) is None:
            return None
        keys = [sample.key for sample in samples.of_subject(connection, subject.id)]
        consents = subjects.consents(connection, subject_key)
        return SubjectRecord(subject, consents, keys, joins.latest(connection, subject_key))


def edit_field(desk: Desk, subject_key: int, field: str, text: str) -> None:
    """Sets `id`, `name` or `notes`, and leaves the others as they are stored. Raises RefusedError."""
    with desk.database.reading() as connection:
        now = existing_subject(connection, subject_key)
    values = {"id": now.id, "name": now.name, "notes": now.notes, field: text}
    edit_subject(desk, subject_key, values["id"], values["name"], values["notes"])


def record_consent(desk: Desk, subject_key: int, purpose: str) -> None:
    """It starts the retention period anew. Raises RefusedError."""
    if not (purpose := clean_text(purpose)):
        raise RefusedError("The consent has no purpose. Write what they agree to.")
    consent = desk.consent_now(purpose)
    with desk.database.writing() as connection:
        subjects.add_consent(connection, existing_subject(connection, subject_key).key, consent)
        audit.record(desk, connection, "edit", subject_key)
