"""Changing the passphrase, by way of a checked copy: after a crash, one of the two opens a whole file."""

import hmac
import unicodedata
from typing import Literal

from workstation.storage import files
from workstation.storage.database import explained
from workstation.storage.errors import WrongPassphraseError
from workstation.support.progress import Progress
from workstation.support.translation import tr
from workstation.workflows import audit
from workstation.workflows.access import failed_unlocks, passphrases
from workstation.workflows.access.roles import Duty, require
from workstation.workflows.desk import Desk
from workstation.workflows.maintenance.backup import checked_copy

KeyringState = Literal["unused", "updated", "outdated"]


def is_passphrase(desk: Desk, typed: str) -> bool:
    one, other = (ascii(unicodedata.normalize("NFC", it)) for it in (typed, desk.database.passphrase))
    return hmac.compare_digest(one, other)


def change_passphrase(
    desk: Desk, current: str, new: str, repeated: str, progress: Progress | None = None
) -> KeyringState:
    """The desk waits meanwhile, and works on. Earlier backups keep the old passphrase.

    Raises RefusedError, WrongPassphraseError, and InUseError while another program has the file open.
    """
    require(desk, Duty.PASSPHRASE)
    if not is_passphrase(desk, current):
        failed_unlocks.log(desk)
        raise WrongPassphraseError(tr("That is not the current passphrase. Type it again."))
    passphrases.check_new_passphrase(new, repeated)
    database = desk.database
    with database.alone(), explained(database.path), files.draft_beside(database.path) as draft:
        checked_copy(database, draft, new, progress)
        database.empty_wal()
        files.swap(draft, database.path)
        database.passphrase = new
    state: KeyringState = "unused"
    if passphrases.is_remembered(database.path):
        state = "updated" if passphrases.remember_passphrase(database.path, new) else "outdated"
    with database.writing() as connection:
        audit.record(desk, connection, "passphrase")
    return state
