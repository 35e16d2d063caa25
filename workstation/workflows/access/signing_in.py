"""Proving who you are: by your account's password, or as a supervisor by the database's passphrase."""

import math
import time
from contextlib import suppress
from dataclasses import replace

from workstation.storage import accounts, audit
from workstation.storage.accounts import Account
from workstation.storage.errors import StorageError
from workstation.support.translation import tr
from workstation.workflows.access import failed_unlocks, passwords, seat
from workstation.workflows.access.passphrase_change import is_passphrase
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.typed_text import clean_name

WRONG_GUESS_S = 0.3  # slows a device that types guesses


def operator_name(typed: str) -> str:
    if not (name := clean_name(typed)):
        raise RefusedError(
            tr("The operator has no name. Type yours: it goes with consents and into the log.")
        )
    return name


def sign_in(desk: Desk, typed_name: str, secret: str) -> None:
    """The passphrase needs no file, so a missing disk shuts no supervisor out. Raises RefusedError."""
    name = operator_name(typed_name)
    if is_passphrase(desk, secret):
        seat.seat_named(desk, name, "passphrase")
    elif desk.has_accounts:
        seat.seat_account(desk, proven_account(desk, name, secret))
    else:
        failed_unlocks.log(desk)
        time.sleep(WRONG_GUESS_S)
        raise RefusedError(tr("That is not the database's passphrase. Type it again."))
    failed_unlocks.log_noted(desk)


def proven_account(desk: Desk, name: str, password: str) -> Account:
    """Raises RefusedError, also for the right password while the account waits."""
    try:
        return _try_password(desk, name, password)
    except RefusedError:
        time.sleep(WRONG_GUESS_S)
        raise


def _try_password(desk: Desk, name: str, password: str) -> Account:
    wrong = tr("The name or the password is wrong.")
    account = _begin_attempt(desk, name)
    if account is None:
        failed_unlocks.log(desk)  # without the name, which may be a password in the wrong field
        raise RefusedError(f"{wrong} {_advice(0)}")
    if not passwords.matches(password, account.password_hash):
        _log_failure(desk, account)
        raise RefusedError(f"{wrong} {_advice(passwords.delay_s(account.failures + 1))}")
    with suppress(StorageError), desk.database.writing() as connection:
        if now := accounts.find(connection, name):
            accounts.put(connection, replace(now, failures=0, failed_at_s=0))
    return account


def _begin_attempt(desk: Desk, name: str) -> Account | None:
    """It counts as a failure first, so that guessing side by side or killing the program gains nothing."""
    try:
        with desk.database.writing() as connection:
            if account := accounts.find(connection, name):
                _check_waited(account.failures, account.failed_at_s)
                counted = replace(account, failures=account.failures + 1, failed_at_s=time.time())
                accounts.put(connection, counted)
    except StorageError:  # a full disk must neither shut people out nor allow guessing without end
        with desk.database.reading() as connection:
            account = accounts.find(connection, name)
        if account:
            noted_s = failed_unlocks.noted_times_s(desk.database.path)
            _check_waited(account.failures + len(noted_s), max([account.failed_at_s, *noted_s]))
    return account


def _check_waited(failures: int, failed_at_s: float) -> None:
    left_s = passwords.delay_s(failures) - abs(time.time() - failed_at_s)  # the clock may have been set back
    if left_s > 0:
        cause = tr("There were too many wrong passwords.")
        raise RefusedError(f"{cause} {_advice(left_s)}")


def _log_failure(desk: Desk, account: Account) -> None:
    try:
        with desk.database.writing() as connection:
            audit.add(connection, account.name, "failed_sign_in", "", None, None)
    except StorageError:
        failed_unlocks.note(desk.database.path)


def _advice(wait_s: float) -> str:
    if not wait_s:
        return tr("Type them again.")
    return tr("Try again in %n s, or ask a supervisor for a new password.", "", math.ceil(wait_s))
