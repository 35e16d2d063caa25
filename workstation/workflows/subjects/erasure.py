"""Erasing a person, learning that somebody was erased, and who is due."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from workstation.storage import audit_changes, copies, policy
from workstation.storage.hands import unassigned
from workstation.storage.people import erasure, record_ids, subjects
from workstation.storage.records import Copy, Subject
from workstation.support.private_files import DRAFT_MARK, remove_abandoned_drafts
from workstation.workflows import audit
from workstation.workflows.access.roles import Duty, require
from workstation.workflows.desk import Desk
from workstation.workflows.existing_records import existing_subject
from workstation.workflows.exports.copies import remove_unfinished_copies
from workstation.workflows.exports.file_names import safe_name
from workstation.workflows.retention_period import check_retention_days
from workstation.workflows.subjects.erased_pictures import tombstones_of_sample

WIPE_WAIT_S = 3.0  # for readers of the state before the erasure


@dataclass(frozen=True)
class Erasure:
    sample_count: int
    copies: list[Copy]  # that still hold the person
    is_wiped: bool  # False while a backup or a check still reads the old pages. They go after it.
    unassigned_count: int = 0  # pictures with no subject that stay. Any of them may show the person.


def copies_holding(desk: Desk, subject_key: int) -> list[Copy]:
    with desk.database.reading() as connection:
        return copies.holding(connection, subject_key)


def remove_leftovers(desk: Desk) -> None:
    """What killed programs left half-written, which no list of copies would show."""
    remove_abandoned_drafts()
    remove_unfinished_copies(desk)


def drafts_of(copy: Copy) -> list[Path]:
    """Half-written files and folders of this copy, which are still being written or could not be removed."""
    starts = tuple(name + DRAFT_MARK for name in (copy.path.name, safe_name(copy.path.name)))
    with suppress(OSError):
        return sorted(it for it in copy.path.parent.iterdir() if it.name.startswith(starts))
    return []


def erase(desk: Desk, subject_key: int) -> Erasure:
    """Final. Raises RefusedError if the subject is gone already."""
    require(desk, Duty.ERASE)
    remove_leftovers(desk)
    with desk.database.writing() as connection:
        subject = existing_subject(connection, subject_key)
        holders = copies.holding(connection, subject_key)
        held = record_ids.of_samples(connection, subject_key)
        tombstones = [it for sample in held for it in tombstones_of_sample(connection, sample)]
        erasure.erase_subject(connection, subject_key, desk.operator, tombstones)
        for key, digest in unassigned.digests(connection).items():
            if digest and erasure.picture_tombstone(digest) in tombstones:  # theirs, as an export holds it
                erasure.erase_sample(connection, key)
        unassigned_count = unassigned.count(connection)
    is_wiped = erasure.wipe(desk.database, WIPE_WAIT_S)
    desk.forget_erased()
    return Erasure(subject.sample_count, holders, is_wiped, unassigned_count)


def subjects_mentioning(desk: Desk, subject_key: int) -> list[str]:
    """The ids of those whose notes or labels hold this id or name, which may also mean something else.

    It reads every record, so it comes before the erasure and holds up no writer.
    """
    with desk.database.reading() as connection:
        subject = existing_subject(connection, subject_key)
        texts = list(subjects.free_texts(connection, subject_key))
    mention = audit_changes.mention_pattern([subject.id, subject.name])
    return sorted({subject_id for subject_id, text in texts if mention.search(text.casefold())})


class ErasureWatch:
    """Tells a running program when to drop its pictures and call `Editor.forget_erased`."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._seen = self._count()

    def poll(self) -> bool:
        """Whether any program has erased somebody since the last call. Cheap, but it may block."""
        erasure.wipe(self._desk.database)
        seen = self._seen
        self._seen = self._count()
        if seen != self._seen:
            self._desk.forget_erased()
        return seen != self._seen

    def _count(self) -> int:
        with self._desk.database.reading() as connection:
            return erasure.count(connection)


def retention_days(desk: Desk) -> int | None:
    """Counted from a subject's latest consent. None if there is no limit."""
    with desk.database.reading() as connection:
        return policy.get(connection, "retention_days")


def set_retention_days(desk: Desk, days: int | None) -> None:
    require(desk, Duty.RETENTION)
    check_retention_days(days)
    with desk.database.writing() as connection:
        former = policy.get(connection, "retention_days")
        if days != former:
            policy.put(connection, "retention_days", days)
            audit.record(desk, connection, "retention", changes=[audit.Change("retention", former, days)])


def due_for_erasure(desk: Desk) -> list[Subject]:
    """Longest overdue first. Nobody is erased unasked."""
    with desk.database.reading() as connection:
        days = policy.get(connection, "retention_days")
        return subjects.without_consent_for(connection, days) if days else []
