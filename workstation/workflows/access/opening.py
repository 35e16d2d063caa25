"""Opening a database at the start of a command or the window."""

from contextlib import suppress
from pathlib import Path

from workstation.detection.records import Parameters
from workstation.storage.errors import WrongPassphraseError
from workstation.workflows.access import failed_unlocks, locking, passphrases
from workstation.workflows.access.marks import marks
from workstation.workflows.desk import Desk
from workstation.workflows.exports.copies import remove_unfinished_copies


def open_given(path: Path, passphrase: str, parameters: Parameters | None = None) -> Desk:
    """With a passphrase that was typed or is in the environment. Raises as `Desk.open` does."""
    try:
        desk = open_remembered(path, passphrase, parameters)
    except WrongPassphraseError:
        failed_unlocks.note(path)
        raise
    locking.lift_abandoned_locks(path)
    return desk


def open_remembered(path: Path, passphrase: str, parameters: Parameters | None = None) -> Desk:
    """With the keyring's passphrase, which is nobody's guess if it is out of date."""
    desk = Desk.open(path, passphrase, parameters)
    failed_unlocks.log_noted(desk)
    remove_unfinished_copies(desk)
    return desk


def create(path: Path, passphrase: str, parameters: Parameters | None = None) -> Desk:
    """It inherits nothing from a former database of that name."""
    desk = Desk.create(path, passphrase, parameters)
    locking.lift_abandoned_locks(path)
    passphrases.note_opt_in(path, is_given=False)
    with suppress(OSError):
        for mark in marks(path, "refused"):
            mark.unlink()
    return desk
