"""How long the window may stand idle, and who may carry on at it."""

import time
from contextlib import ExitStack, suppress
from pathlib import Path

from workstation.storage.errors import StorageError
from workstation.support.private_files import holding_lock
from workstation.support.settings import recall_setting, remember_setting
from workstation.support.translation import tr
from workstation.workflows import audit
from workstation.workflows.access import failed_unlocks
from workstation.workflows.access.marks import marks, new_mark
from workstation.workflows.access.passphrase_change import is_passphrase
from workstation.workflows.desk import Desk, login_name
from workstation.workflows.errors import RefusedError
from workstation.workflows.typed_text import clean_text

USUAL_IDLE_MINUTES = 10
MOST_IDLE_MINUTES = 240
_WRONG_GUESS_S = 0.3  # slows a device that types guesses
_SETTING = "lock_after_minutes"


def idle_minutes() -> int:
    """0 for never. A setting that makes no sense leaves the lock on."""
    minutes = recall_setting(_SETTING)
    return minutes if type(minutes) is int and 0 <= minutes <= MOST_IDLE_MINUTES else USUAL_IDLE_MINUTES


def set_idle_minutes(minutes: int) -> None:
    remember_setting(_SETTING, minutes)


def operator_name(typed: str) -> str:
    if not (name := clean_text(typed)):
        raise RefusedError(
            tr("The operator has no name. Type yours: it goes with consents and into the log.")
        )
    return name


def unlock(desk: Desk, passphrase: str, operator: str) -> None:
    """Only the log needs the file, so a full or missing disk locks nobody out. Raises RefusedError."""
    name = operator_name(operator)
    if not is_passphrase(desk, passphrase):
        failed_unlocks.log(desk)
        time.sleep(_WRONG_GUESS_S)
        raise RefusedError(tr("That is not the database's passphrase. Type it again."))
    failed_unlocks.log_noted(desk)
    if name != desk.operator:
        desk.operator = name
        log_handover(desk)


def take_desk(desk: Desk, operator: str) -> None:
    """As the window opens. It is a handover if somebody else had the desk last. Blocks."""
    desk.operator = operator
    with suppress(StorageError):
        last = audit.entries(desk, action="handover", limit=1) or audit.entries(desk, limit=1)
        if operator != (last[0].operator if last else login_name()):
            log_handover(desk)


def log_handover(desk: Desk) -> None:
    """Under the name of the one who has taken over. Blocks."""
    with suppress(StorageError), desk.database.writing() as connection:
        audit.record(desk, connection, "handover")


class KeyringBar:
    """From a window's locking until a passphrase is given, the keyring does not open its database."""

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
    """The passphrase was given. A window that still stands locked keeps its bar."""
    for mark in marks(db_path, "locked"):
        with suppress(OSError), holding_lock(mark):
            mark.unlink()
