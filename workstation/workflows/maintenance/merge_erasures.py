"""The other desk's erasures, at a merge. They erase nobody here unless somebody agrees."""

from collections.abc import Callable
from dataclasses import dataclass

from workstation.storage import copies
from workstation.storage.database import Connection, Database
from workstation.storage.people import erasure, joins
from workstation.storage.records import Copy
from workstation.support.translation import tr
from workstation.workflows import audit
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.existing_records import existing_subject
from workstation.workflows.maintenance.shared_erasures import (
    Reach,
    Survivors,
    carry_out,
    part_from_erased,
    reach_of,
    with_aliases,
)
from workstation.workflows.subjects.erasure import WIPE_WAIT_S, remove_leftovers


@dataclass(frozen=True)
class ErasedThere:
    """A subject of this desk or, with no key, its pictures that have no subject."""

    subject_key: int | None
    subject_id: str
    name: str
    sample_count: int  # that would go
    is_whole: bool  # False if they stay, and only lose pictures that were an erased person's there


Agreement = Callable[[list[ErasedThere]], bool]  # it may raise, to call the merge off


def nobody(_listed: list[ErasedThere]) -> bool:
    return False


@dataclass(frozen=True)
class TakenErasures:
    erased_count: int
    copies: list[Copy]  # that still hold those
    declined: list[ErasedThere]


def take_erasures(desk: Desk, other: Database, agrees: Agreement) -> TakenErasures:
    with desk.database.writing() as ours, other.reading() as theirs:
        part_from_erased(ours, desk.operator, joins.separations(theirs), erasure.tombstones(theirs))
    with desk.database.reading() as ours, other.reading() as theirs:
        known = erasure.tombstones(ours)
        parted = joins.separations(ours) | joins.separations(theirs)
        erased = with_aliases(known | erasure.tombstones(theirs), (ours, theirs), parted)
        survivors = Survivors.of(theirs, erased)
        reach = reach_of(ours, erased - known, survivors)
        listed = _listed(ours, reach)
    is_agreed = bool(listed) and agrees(listed)  # outside any transaction: the answer may take long
    if is_agreed:
        remove_leftovers(desk)
    holders: list[Copy] = []
    with desk.database.writing() as ours:
        audit.record(desk, ours, "merge_database")
        if is_agreed:
            if _listed(ours, reach) != listed:
                raise RefusedError(tr("One of those subjects was changed meanwhile. Merge again."))
            keys = [it.subject_key for it in listed if it.subject_key]
            holders = [copy for key in keys for copy in copies.holding(ours, key)]
            holders += copies.holding_pictures(ours, (it.key for it in reach.samples if not it.subject_key))
            carry_out(ours, desk.operator, reach, survivors)
        # A tombstone of somebody who stays would erase them at a later restore or merge.
        erasure.add_tombstones(ours, erased if is_agreed else erased - reach.tombstones)
    if not is_agreed:
        return TakenErasures(0, [], listed)
    erasure.wipe(desk.database, WIPE_WAIT_S)
    desk.forget_erased()
    return TakenErasures(len(reach.subject_keys), list(dict.fromkeys(holders)), [])


def _listed(connection: Connection, reach: Reach) -> list[ErasedThere]:
    owners = [it.subject_key for it in reach.samples]
    listed = []
    for key in dict.fromkeys([*reach.subject_keys, *owners]):
        if key is None:
            listed.append(ErasedThere(None, tr("(no subject)"), "", owners.count(None), is_whole=False))
            continue
        subject = existing_subject(connection, key)
        is_whole = key in reach.subject_keys
        count = subject.sample_count if is_whole else owners.count(key)
        listed.append(ErasedThere(key, subject.id, subject.name, count, is_whole))
    return sorted(listed, key=lambda it: it.subject_id)
