"""Only a supervisor may let a hand stand under a second id, if the likeness to the first is strong."""

from workstation.matching.elastic import Probe
from workstation.storage.database import Connection
from workstation.storage.hands import samples
from workstation.storage.people import duplicates
from workstation.storage.records import Subject
from workstation.support.translation import tr
from workstation.workflows.access.roles import Duty, NotAllowedError, is_supervisor, require
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.existing_records import existing_sample
from workstation.workflows.recognition.screening import Concern, is_strong
from workstation.workflows.samples.stored_templates import load_templates


def is_strong_duplicate(concern: Concern) -> bool:
    return concern.kind == "duplicate" and is_strong(concern.score)


def needs_supervisor(desk: Desk, concern: Concern) -> bool:
    """Whether whoever is at the desk may not call these two different people."""
    return is_strong_duplicate(concern) and not is_supervisor(desk)


def is_listed_as_strong(connection: Connection, own: Subject | None, concern: Concern) -> bool:
    """Then both records hold the hand already, and another sample of it overrules nothing."""
    return own is not None and is_strong(duplicates.score(connection, own.key, concern.subject.key))


def check_may_accept(desk: Desk, sample_key: int) -> None:
    """Raises NotAllowedError. The hand is searched for anew: a flag does not say how strong it is."""
    if is_supervisor(desk):
        return
    desk.refresh_subject_of(sample_key)
    with desk.database.reading() as connection:
        sample = existing_sample(connection, sample_key)
        subject_key = samples.subject_key(connection, sample_key)
        template = load_templates(connection, [sample_key]).get(sample_key)
    is_in_force = sample.names_subject and sample.review_state != "rejected"
    if subject_key is None or template is None or (is_in_force and "duplicate" not in sample.flags):
        return
    ranking, unsearched = desk.search(Probe(template), except_subject=subject_key)
    if unsearched.awaited:
        raise RefusedError(tr("The stored samples are being updated. Accept this one when that is done."))
    if any(is_strong(it.score) for it in ranking.candidates):
        require_overrule(desk, tr("Until then the sample stays as it is. You may reject it."))


def require_overrule(desk: Desk, meanwhile: str) -> None:
    """Raises NotAllowedError, which ends by saying what holds or can be done meanwhile."""
    try:
        require(desk, Duty.OVERRULE)
    except NotAllowedError as error:
        raise NotAllowedError(f"{error} {meanwhile}") from None
