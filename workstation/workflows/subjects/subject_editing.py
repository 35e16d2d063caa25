"""Putting a subject's record right. Each step is one transaction, and raises RefusedError.

Subjects go by key: an id may have passed to someone else since it was shown.
"""

from dataclasses import dataclass

from workstation.storage.database import Connection
from workstation.storage.hands import samples
from workstation.storage.people import fields, former_names, joins, record_ids, roster, subjects
from workstation.storage.records import Consent, Subject
from workstation.support.translation import tr
from workstation.workflows import audit
from workstation.workflows.access.roles import Duty, NotAllowedError, require
from workstation.workflows.audit import Change
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.existing_records import existing_sample, existing_subject
from workstation.workflows.recognition.own_samples import rescreen
from workstation.workflows.subjects.detail_editing import log_edit
from workstation.workflows.typed_text import clean_name, clean_subject_id, clean_text

MAX_NOTES_CHARS = 10_000


def edit_subject(desk: Desk, subject_key: int, subject_id: str, name: str, notes: str) -> Subject:
    subject_id = clean_subject_id(subject_id)
    name = clean_name(name)
    notes = "\n".join(map(clean_text, notes.splitlines())).strip()
    if len(notes) > MAX_NOTES_CHARS:
        raise RefusedError(
            tr("The note is over {limit:,} characters. Shorten it.").format(limit=MAX_NOTES_CHARS)
        )
    with desk.database.writing() as connection:
        old = existing_subject(connection, subject_key)
        if (holder := subjects.find(connection, subject_id)) and holder.key != subject_key:
            raise RefusedError(
                tr(
                    "Another subject has the id {subject_id}. Choose another, or merge the two records."
                ).format(subject_id=subject_id)
            )
        if subject_id != old.id:
            _check_may_take(desk, connection, subject_key, subject_id)
        if subject_id != old.id and name == old.name and name in ("", roster.name_of(connection, old.id)):
            name = roster.name_of(connection, subject_id) or name  # it came with the mistyped id
        if (old.id, old.name, old.notes) != (subject_id, name, notes):
            if subject_id != old.id or old.name not in ("", name):
                former_names.note(connection, subject_key)
            subjects.set_details(connection, subject_key, subject_id, name, notes)
            if subject_id != old.id:  # an erasure would not know of it
                subjects.forget_former_id(connection, subject_key, old.id, name)
                subjects.take_listed_details(connection, subject_key, subject_id)
        return log_edit(desk, connection, old)


def _check_may_take(desk: Desk, connection: Connection, subject_key: int, subject_id: str) -> None:
    """Under an id that is or was somebody else's, these hands answer for that person, as after a merge."""
    if subjects.is_anothers_id(connection, subject_key, subject_id):
        try:
            require(desk, Duty.MERGE)
        except NotAllowedError as error:
            cause = tr("The id {id} is on the roster, or was somebody else's: taking it is a merge.")
            raise NotAllowedError(f"{cause.format(id=subject_id)} {error}") from error


def name_if_nameless(desk: Desk, connection: Connection, subject_key: int, name: str) -> None:
    """A walk-in's, inside the caller's writing transaction. A name that the record has stays."""
    subject = existing_subject(connection, subject_key)
    if not subject.name and (name := clean_name(name)):
        subjects.set_details(connection, subject_key, subject.id, name, subject.notes)


def move_sample(desk: Desk, sample_key: int, to_subject_key: int) -> None:
    """A hand that does not fit its new subject waits in Review, and names nobody meanwhile."""
    require(desk, Duty.MERGE)  # moving every sample would be one
    desk.refresh_subject_of(sample_key)
    desk.refresh_subjects(to_subject_key)
    with desk.database.writing() as connection:
        source = subjects.find(connection, existing_sample(connection, sample_key).subject_id)
        if source is None:
            raise RefusedError(tr("This picture has no subject. Give it one on the Review page."))
        target = existing_subject(connection, to_subject_key)
        if source.key == target.key:
            raise RefusedError(
                tr("The sample belongs to {id} already. Choose another subject.").format(id=target.id)
            )
        if not target.has_consent:
            raise RefusedError(tr("No consent is recorded for {id}. Record it first.").format(id=target.id))
        record_ids.move_sample(connection, sample_key, target.key)
        rescreen(connection, [sample_key])
        audit.record(desk, connection, "move", source.key, target.key)


@dataclass(frozen=True)
class SubjectRecord:
    subject: Subject
    consents: list[Consent]
    sample_keys: list[int]
    last_merge: joins.Join | None  # which can be undone
    field_titles: list[str]  # of every column, also those that this record leaves empty


def load_record(desk: Desk, subject_key: int) -> SubjectRecord | None:
    """None once the subject is erased, or merged into another."""
    with desk.database.reading() as connection:
        if (subject := subjects.with_key(connection, subject_key)) is None:
            return None
        keys = [sample.key for sample in samples.of_subject(connection, subject.id)]
        consents = subjects.consents(connection, subject_key)
        titles = [it.title for it in fields.columns(connection)]
        return SubjectRecord(subject, consents, keys, joins.latest(connection, subject_key), titles)


def edit_field(desk: Desk, subject_key: int, field: str, text: str) -> None:
    """Sets `id`, `name` or `notes`, and leaves the others as they are stored. Raises RefusedError."""
    with desk.database.reading() as connection:
        now = existing_subject(connection, subject_key)
    values = {"id": now.id, "name": now.name, "notes": now.notes, field: text}
    edit_subject(desk, subject_key, values["id"], values["name"], values["notes"])


def record_consent(desk: Desk, subject_key: int, purpose: str) -> None:
    """It starts the retention period anew. Raises RefusedError."""
    if not (purpose := clean_text(purpose)):
        raise RefusedError(tr("The consent has no purpose. Write what they agree to."))
    consent = desk.consent_now(purpose)
    with desk.database.writing() as connection:
        subjects.add_consent(connection, existing_subject(connection, subject_key).key, consent)
        audit.record(desk, connection, "edit", subject_key, changes=[Change("consent", None, purpose)])
