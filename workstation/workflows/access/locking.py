"""How long the window may stand idle, and who may carry on at it."""

from contextlib import ExitStack, suppress
from pathlib import Path

from workstation.storage.errors import StorageError
from workstation.support.private_files import holding_lock
from workstation.support.settings import recall_setting, remember_setting
from workstation.support.translation import tr
from workstation.workflows import audit
from workstation.workflows.access import hints, seat
from workstation.workflows.access.marks import marks, new_mark
from workstation.workflows.access.roles import Duty, require
from workstation.workflows.access.signing_in import operator_name, sign_in
from workstation.workflows.desk import Desk, login_name
from workstation.workflows.errors import RefusedError

USUAL_IDLE_MINUTES = 10
MOST_IDLE_MINUTES = 240
_SETTING = "lock_after_minutes"


def idle_minutes() -> int:
    """0 for never. A setting that makes no sense leaves the lock on."""
    minutes = recall_setting(_SETTING)
    return minutes if type(minutes) is int and 0 <= minutes <= MOST_IDLE_MINUTES else USUAL_IDLE_MINUTES


def set_idle_minutes(desk: Desk, minutes: int) -> None:
    require(desk, Duty.IDLE_TIME)
    remember_setting(_SETTING, minutes)


def unlock(desk: Desk, secret: str, operator: str) -> None:
    """With the passphrase, or the operator's password. Raises RefusedError."""
    before = desk.operator
    sign_in(desk, operator, secret)
    _remember_name(desk)
    if desk.operator != before:
        log_handover(desk)


def rename_operator(desk: Desk, typed: str) -> None:
    """Follow it with `log_handover`. Raises RefusedError."""
    if desk.has_accounts:
        raise RefusedError(tr("Accounts are on, so a name is not just typed. Hand over, and sign in."))
    desk.operator = operator_name(typed)
    _remember_name(desk)


def take_desk(desk: Desk, operator: str) -> None:
    """As the window opens. It is a handover if somebody else had the desk last. Blocks."""
    if desk.proof != "password":
        seat.seat_named(desk, operator, desk.proof)
    lift_abandoned_locks(desk.database.path)
    _remember_name(desk)
    with suppress(StorageError):
        last = audit.entries(desk, action="handover", limit=1) or audit.entries(desk, limit=1)
        if desk.operator != (last[0].operator if last else login_name()):
            log_handover(desk)


def _remember_name(desk: Desk) -> None:
    if desk.account is None:
        hints.note_operator(desk.database.path, seat.bare_name(desk))


def log_handover(desk: Desk) -> None:
    """Under the name of the one who has taken over. Blocks."""
    with suppress(StorageError), desk.database.writing() as connection:
        audit.record(desk, connection, "handover")


class KeyringBar:
    """From a window's locking until somebody signs in, the keyring alone does not open its database."""

    def __init__(self, db_path: Path) -> None:
        """Raises OSError."""
        self._mark = new_mark(db_path, "locked")
        with ExitStack() as held:
            held.enter_context(holding_lock(self._mark))
            self._mark.touch(mode=0o600)
            self._held = held.pop_all()

    def lift(self) -> None:
        with suppress(OSError), self._held:
            self._mark.unlink()

    def abandon(self) -> None:
        """The window closes while locked."""
        self._held.close()


def lift_abandoned_locks(db_path: Path) -> None:
    """The passphrase or a password was given. A window that still stands locked keeps its bar."""
    for mark in marks(db_path, "locked"):
        with suppress(OSError), holding_lock(mark):
            mark.unlink()
