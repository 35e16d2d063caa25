"""Opening a database at the start of a command or the window."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

from workstation.detection.records import Parameters
from workstation.storage.errors import DamagedError, WrongPassphraseError
from workstation.workflows.access import failed_unlocks, hints, locking, passphrases, seat
from workstation.workflows.access.marks import marks
from workstation.workflows.check_ins.retention import delete_expired
from workstation.workflows.desk import Desk, login_name
from workstation.workflows.exports.copies import remove_unfinished_copies


def open_given(path: Path, passphrase: str, parameters: Parameters | None = None) -> Desk:
    """With a passphrase that was typed or is in the environment, which makes a supervisor.

    Raises as `Desk.open` does.
    """
    try:
        desk = _open(path, passphrase, parameters, "passphrase")
    except WrongPassphraseError:
        failed_unlocks.note(path)
        raise
    locking.lift_abandoned_locks(path)
    return desk


def open_remembered(path: Path, passphrase: str, parameters: Parameters | None = None) -> Desk:
    """With the keyring's passphrase, which is nobody's guess if it is out of date, and proves nothing."""
    return _open(path, passphrase, parameters, "keyring")


def open_from_keyring(path: Path, parameters: Parameters | None = None, *, can_sign_in: bool) -> Desk | None:
    """None if the keyring may not open it. A locked window bars that, but for one who will now sign in."""
    if passphrase := passphrases.recall_passphrase(path):
        return open_remembered(path, passphrase, parameters)
    if can_sign_in and hints.has_accounts(path) and (passphrase := passphrases.in_keyring(path)):
        desk = open_remembered(path, passphrase, parameters)
        if seat.needs_sign_in(desk):
            return desk
        desk.close()
    return None


def _open(
    path: Path, passphrase: str, parameters: Parameters | None, proof: Literal["passphrase", "keyring"]
) -> Desk:
    desk = Desk.open(path, passphrase, parameters)
    desk.proof = proof
    with suppress(DamagedError):  # `crease check` must still get to say what is damaged
        desk.has_accounts = True  # so a file that cannot tell makes nobody a supervisor
        seat.follow_accounts(desk)
    seat.seat_named(desk, login_name(), proof)
    hints.note_accounts(path, are_on=desk.has_accounts)
    failed_unlocks.log_noted(desk)
    remove_unfinished_copies(desk)
    delete_expired(desk)
    return desk


def create(path: Path, passphrase: str, parameters: Parameters | None = None) -> Desk:
    """It inherits nothing from a former database of that name."""
    desk = Desk.create(path, passphrase, parameters)
    locking.lift_abandoned_locks(path)
    passphrases.note_opt_in(path, is_given=False)
    hints.note_accounts(path, are_on=False)
    hints.note_operator(path, login_name())
    with suppress(OSError):
        for mark in marks(path, "refused"):
            mark.unlink()
    return desk
