"""How long the window may stand idle, and who may carry on at it."""

import time

from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.passphrase_change import is_passphrase
from workstation.workflows.settings import recall_setting, remember_setting
from workstation.workflows.text import clean_text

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
        raise RefusedError("The operator has no name. Type yours: it goes with consents and into the log.")
    return name


def unlock(desk: Desk, passphrase: str, operator: str) -> None:
    """It does not need the file, so a full or missing disk locks nobody out. Blocks. Raises RefusedError."""
    name = operator_name(operator)
    if not is_passphrase(desk, passphrase):
        time.sleep(_WRONG_GUESS_S)
        raise RefusedError("That is not the database's passphrase. Type it again.")
    desk.operator = name
