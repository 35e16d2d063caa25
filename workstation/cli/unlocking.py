"""Getting a passphrase, with it an open desk, and signing in there."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Literal, TypeVar

import click

from workstation.cli.options import database_path
from workstation.cli.output import CannotRunError, say
from workstation.detection.records import Parameters
from workstation.storage.database import check_file
from workstation.storage.errors import StorageError, WrongPassphraseError
from workstation.workflows.access import hints, opening, passphrases, seat
from workstation.workflows.access.passphrases import PASSPHRASE_VARIABLE
from workstation.workflows.access.roles import NotAllowedError
from workstation.workflows.access.signing_in import sign_in
from workstation.workflows.access.strength import Secret, weakness
from workstation.workflows.desk import Desk

ATTEMPTS = 3
OTHER_VARIABLE = "CREASE_OTHER_PASSPHRASE"
NEW_VARIABLE = "CREASE_NEW_PASSPHRASE"
OPERATOR_VARIABLE = "CREASE_OPERATOR"
PASSWORD_VARIABLE = "CREASE_PASSWORD"

Result = TypeVar("Result")


@contextmanager
def unlocked(
    db_path: Path | None, parameters: Parameters | None = None, *, create: bool = False
) -> Iterator[Desk]:
    path = database_path(db_path)
    unlock = _create if create and not os.path.lexists(path) else _open
    with closing(unlock(path, parameters)) as desk, advising_sign_in():
        yield desk


@contextmanager
def advising_sign_in() -> Iterator[None]:
    try:
        yield
    except NotAllowedError as error:
        how = f"Set {OPERATOR_VARIABLE} and {PASSWORD_VARIABLE} to theirs, or set {PASSPHRASE_VARIABLE}."
        raise CannotRunError(f"{error} {how}") from error


def for_restore(path: Path) -> tuple[str, Desk | Literal["passphrase", "keyring"]]:
    """The passphrase, untried since the database may be lost or damaged, and who restores."""
    if PASSPHRASE_VARIABLE in os.environ:
        return os.environ[PASSPHRASE_VARIABLE], "passphrase"
    if hints.has_accounts(path) or OPERATOR_VARIABLE in os.environ:
        with suppress(StorageError):  # then no account can be checked, and only the passphrase will do
            if desk := _from_keyring(path, None):
                desk.close()
                return desk.database.passphrase, desk
    elif remembered := passphrases.recall_passphrase(path):
        return remembered, "keyring"
    return ask_secret("Passphrase"), "passphrase"


def with_other_passphrase(path: Path, work: Callable[[str | None], Result]) -> Result:
    """`work` gets None first, which stands for the current passphrase."""
    with suppress(WrongPassphraseError):
        return work(None)
    if OTHER_VARIABLE not in os.environ:
        say(f"The passphrase does not open {path}, or it is not a Crease database.", err=True)
    return work(ask_secret("Its own passphrase", OTHER_VARIABLE))


def new_secret(kind: Secret, variable: str, question: str = "New passphrase") -> tuple[str, str]:
    """As typed, and as repeated. A weak one is remarked on, and taken."""
    typed = ask_secret(question, variable)
    if remark := weakness(typed, kind):
        say(remark, err=True)
    return typed, ask_secret("Once more", variable)


def _open(path: Path, parameters: Parameters | None) -> Desk:
    if PASSPHRASE_VARIABLE in os.environ:
        return opening.open_given(path, os.environ[PASSPHRASE_VARIABLE], parameters)
    check_file(path)  # before asking for a passphrase in vain
    with suppress(WrongPassphraseError):
        if desk := _from_keyring(path, parameters):
            return desk
    for _ in range(ATTEMPTS - 1):
        try:
            return opening.open_given(path, ask_secret("Passphrase"), parameters)
        except WrongPassphraseError as error:
            say(str(error), err=True)
    return opening.open_given(path, ask_secret("Passphrase"), parameters)


def _create(path: Path, parameters: Parameters | None) -> Desk:
    say(f"New database: {path}. Its passphrase cannot be recovered: without it the data is lost.", err=True)
    given = os.environ.get(PASSPHRASE_VARIABLE)
    passphrase, repeated = new_secret("passphrase", PASSPHRASE_VARIABLE)
    passphrases.check_new_passphrase(passphrase, repeated)
    desk = opening.create(path, passphrase, parameters)
    if given is None and passphrases.keyring_available():
        wanted = click.confirm("Remember it in the system keyring?", err=True)
        if wanted and not passphrases.remember_passphrase(path, passphrase):
            say("The keyring refused it. You will be asked for the passphrase each time.", err=True)
    return desk


def _from_keyring(path: Path, parameters: Parameters | None) -> Desk | None:
    """A script that names nobody goes on with an operator's powers."""
    can_sign_in = OPERATOR_VARIABLE in os.environ or sys.stdin.isatty()
    desk = opening.open_from_keyring(path, parameters, can_sign_in=can_sign_in)
    if desk and can_sign_in and seat.needs_sign_in(desk):
        with ExitStack() as on_failure:
            on_failure.callback(desk.close)
            name = ask_operator()
            sign_in(desk, name, ask_secret("Password, or the database's passphrase", PASSWORD_VARIABLE))
            on_failure.pop_all()
    return desk


def ask_operator() -> str:
    return _given_or_asked("Your name", OPERATOR_VARIABLE, is_secret=False)


def ask_secret(question: str, variable: str = PASSPHRASE_VARIABLE) -> str:
    return _given_or_asked(question, variable, is_secret=True)


def _given_or_asked(question: str, variable: str, *, is_secret: bool) -> str:
    if variable in os.environ:
        return os.environ[variable]
    if not sys.stdin.isatty():
        wanted = "passphrase" if variable.endswith("PASSPHRASE") else "name and password"
        raise CannotRunError(f"There is no terminal to ask for the {wanted}. Set {variable}.")
    return click.prompt(question, hide_input=is_secret, err=True)
