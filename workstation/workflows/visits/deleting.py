"""Deleting a sample on the spot. Any operator may, so it reaches only what this visit has just stored."""

import time

from workstation.storage.hands import samples
from workstation.storage.people import erasure, record_ids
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
    """Blocks. Final: no restore or merge brings it back. The record and its consent stay.

    Raises RefusedError.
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
    erasure.wipe(desk.database, WIPE_WAIT_S)
    desk.forget_erased()
