"""Records that were shown a moment ago, and that another program may have removed since."""

from workstation.storage.database import Connection
from workstation.storage.hands import samples
from workstation.storage.people import subjects
from workstation.storage.records import Sample, Subject
from workstation.support.translation import tr
from workstation.workflows.errors import RefusedError


def existing_subject(connection: Connection, key: int) -> Subject:
    subject = subjects.with_key(connection, key)
    if subject is None:
        raise RefusedError(tr("This subject is no longer in the database."))
    return subject


def existing_sample(connection: Connection, sample_key: int) -> Sample:
    sample = samples.find(connection, sample_key)
    if sample is None:
        raise RefusedError(tr("This sample is no longer in the database."))
    return sample
