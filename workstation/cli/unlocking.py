"""Getting a passphrase, and with it an open desk."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import click

from workstation.cli.options import database_path
from workstation.cli.output import CannotRunError, say
from workstation.detection.records import Parameters
from workstation.storage.database import check_file
from workstation.storage.errors import WrongPassphraseError
from workstation.workflows.access import opening, passphrases
from workstation.workflows.access.passphrases import PASSPHRASE_VARIABLE
from workstation.workflows.desk import Desk

ATTEMPTS = 3
OTHER_VARIABLE = "CREASE_OTHER_PASSPHRASE"
NEW_VARIABLE = "CREASE_NEW_PASSPHRASE"

Result = TypeVar("Result")


@contextmanager
def unlocked(
    db_path: Path | None, parameters: Parameters | None = None, *, create: bool = False
) -> Iterator[Desk]:
    path = database_path(db_path)
    unlock = _create if create and not os.path.lexists(path) else _open
    with closing(unlock(path, parameters)) as desk:
        yield desk


def current_passphrase(path: Path) -> str:
    """Untried, for a database that may be lost or damaged."""
    if PASSPHRASE_VARIABLE in os.environ:
        return os.environ[PASSPHRASE_VARIABLE]
    return passphrases.recall_passphrase(path) or _ask("Passphrase")


def with_other_passphrase(path: Path, work: Callable[[str | None], Result]) -> Result:
    """`work` gets None first, which stands for the current passphrase."""
    with suppress(WrongPassphraseError):
        return work(None)
    given = os.environ.get(OTHER_VARIABLE)
    if given is None:
        say(f"The passphrase does not open {path}, or it is not a Crease database.", err=True)
    return work(given or _ask("Its own passphrase", OTHER_VARIABLE))


def new_passphrase(variable: str) -> tuple[str, str]:
    """As typed, and as repeated."""
    if variable in os.environ:
        return os.environ[variable], os.environ[variable]
    return _ask("New passphrase", variable), _ask("Once more", variable)


def _open(path: Path, parameters: Parameters | None) -> Desk:
    if PASSPHRASE_VARIABLE in os.environ:
        return opening.open_given(path, os.environ[PASSPHRASE_VARIABLE], parameters)
    check_file(path)  # before asking for a passphrase in vain
    if remembered := passphrases.recall_passphrase(path):
        with suppress(WrongPassphraseError):
            return opening.open_remembered(path, remembered, parameters)
    for _ in range(ATTEMPTS - 1):
        try:
            return opening.open_given(path, _ask("Passphrase"), parameters)
        except WrongPassphraseError as error:
            say(str(error), err=True)
    return opening.open_given(path, _ask("Passphrase"), parameters)


def _create(path: Path, parameters: Parameters | None) -> Desk:
    say(f"New database: {path}. Its passphrase cannot be recovered: without it the data is lost.", err=True)
    given = os.environ.get(PASSPHRASE_VARIABLE)
    passphrase, repeated = new_passphrase(PASSPHRASE_VARIABLE)
    passphrases.check_new_passphrase(passphrase, repeated)
    desk = opening.create(path, passphrase, parameters)
    if given is None and passphrases.keyring_available():
        wanted = click.confirm("Remember it in the system keyring?", err=True)
        if wanted and not passphrases.remember_passphrase(path, passphrase):
            say("The keyring refused it. You will be asked for the passphrase each time.", err=True)
    return desk


def _ask(question: str, variable: str = PASSPHRASE_VARIABLE) -> str:
    if not sys.stdin.isatty():
        raise CannotRunError(f"There is no terminal to ask for the passphrase. Set {variable}.")
    return click.prompt(question, hide_input=True, err=True)
