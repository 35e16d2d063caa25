"""Erasing somebody who came without ever being enrolled. A subject's check-ins go with their record."""

import secrets

from workstation.storage import copies
from workstation.storage.check_ins import attendees
from workstation.storage.people import erasure, former_names, roster, traces
from workstation.storage.records import Copy
from workstation.support.translation import tr
from workstation.workflows import audit
from workstation.workflows.access.roles import Duty, require
from workstation.workflows.check_ins.recording import person_with
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.subjects.erasure import WIPE_WAIT_S, remove_leftovers
from workstation.workflows.typed_text import clean_subject_id

_RECORD_ID_BYTES = 16
_WHOLE_DATABASES = ("backup", "replaced", "merged")


def erase_unenrolled(desk: Desk, subject_id: str) -> list[Copy]:
    """Their check-ins and their row of the roster, for good. Returns the copies that may still hold them."""
    require(desk, Duty.ERASE)
    subject_id = clean_subject_id(subject_id)
    remove_leftovers(desk)
    with desk.database.writing() as connection:
        person = person_with(connection, subject_id) or attendees.unenrolled(connection, subject_id)
        if person is None:
            unknown = tr("Nobody with the id {id} has check-ins or is on the roster. Check the id.")
            raise RefusedError(unknown.format(id=subject_id))
        if person.subject_key is not None:
            enrolled = tr("{id} is enrolled. Erase their record, and their check-ins go with it.")
            raise RefusedError(enrolled.format(id=subject_id))
        attendees.remove(connection, attendees.keys_of(connection, person))
        attendees.overwrite_traces(connection)
        former_names.blank_borrowed_from_roster(connection, person.id, person.name)
        roster.remove(connection, person.id)
        traces.overwrite(connection, person.id)
        # It stands for no record. It makes a restore drop those who have left the roster since the backup.
        erasure.add_tombstones(connection, [secrets.token_hex(_RECORD_ID_BYTES)])
        erasure.note_erasure(connection)
        audit.record(desk, connection, "erase")
        made = copies.described(connection)
        holders = {it.path: it for it, is_whole, _ in made if is_whole or it.kind in _WHOLE_DATABASES}
    erasure.wipe(desk.database, WIPE_WAIT_S)
    return list(holders.values())
