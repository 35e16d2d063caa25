"""Deleting a sample on the spot. Any operator may, so it reaches only what this visit has just stored."""

import time

from workstation.storage import unfinished_import
from workstation.storage.check_ins import attendees
from workstation.storage.check_ins.records import Person
from workstation.storage.database import Connection
from workstation.storage.hands import samples
from workstation.storage.people import erasure, record_ids, roster, subjects
from workstation.support.translation import tr
from workstation.workflows import audit
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.subjects.erasure import WIPE_WAIT_S
from workstation.workflows.visits.hands import CountedSample
from workstation.workflows.visits.visit import Visit

AFTERTHOUGHT_S = 600  # for which a visit that has ended can be taken up again


def check_deletable(visit: Visit, sample: CountedSample) -> None:
    """Raises RefusedError."""
    if sample not in visit.hands.samples + visit.hands.replaced:
        raise RefusedError(tr("That sample is not of this visit. Reject it on the Review page."))
    if sample.is_older:
        raise RefusedError(tr("This picture was stored before the visit. Reject it on the Review page."))
    if visit.ended_s is not None and time.time() - visit.ended_s > AFTERTHOUGHT_S:
        raise RefusedError(tr("That visit ended too long ago. Reject the sample on the Review page."))


def delete_sample(desk: Desk, visit: Visit, sample: CountedSample) -> None:
    """Blocks. Final: no restore or merge brings it back.

    The record stays, unless this visit made it and nothing else is in it. Raises RefusedError.
    """
    check_deletable(visit, sample)
    with desk.database.writing() as connection:
        if samples.find(connection, sample.key) is None:
            return
        if samples.subject_key(connection, sample.key) != visit.subject_key:
            raise RefusedError(tr("The sample belongs to another record now, so it stays."))
        # The picture itself leaves no tombstone: it may have been meant for another id.
        erasure.add_tombstones(connection, [record_ids.of_sample(connection, sample.key)])
        erasure.erase_sample(connection, sample.key)
        audit.record(desk, connection, "delete_sample", visit.subject_key)
        if (empty_key := _record_left_empty(connection, visit)) is not None:
            erasure.erase_subject(connection, empty_key, desk.operator, [])
    if empty_key is not None:
        visit.subject_key = None  # its next sample makes a record anew
    erasure.wipe(desk.database, WIPE_WAIT_S)
    desk.forget_erased()


def _record_left_empty(connection: Connection, visit: Visit) -> int | None:
    """Its key. An erasure would also take a roster row, check-ins and an import that waits to be resumed."""
    subject = subjects.find(connection, visit.subject_id)
    if subject is None or subject.key != visit.subject_key or not visit.has_made_record:
        return None
    holds_more = subject.sample_count or subject.notes or subject.alert or subject.fields
    is_listed = roster.name_of(connection, subject.id) is not None
    has_come = attendees.keys_of(connection, Person(subject.id, subject.name, subject.key))
    return None if holds_more or is_listed or has_come or unfinished_import.plan(connection) else subject.key
