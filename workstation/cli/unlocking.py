"""Getting a passphrase, and with it an open desk."""

import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import click

from workstation.cli.output import CannotRunError, say
from workstation.detection.records import Parameters
from workstation.storage.database import check_file
from workstation.storage.errors import WrongPassphraseError
from workstation.workflows import passphrases
from workstation.workflows.desk import Desk
from workstation.workflows.passphrases import PASSPHRASE_VARIABLE
from workstation.workflows.settings import default_database_path

ATTEMPTS = 3


@contextmanager
def unlocked(
    db_path: Path | None, parameters: Parameters | None = None, *, create: bool = False
) -> Iterator[Desk]:
    path = (db_path or default_database_path()).expanduser()
    unlock = _create if create and not os.path.lexists(path) else _open
    with closing(unlock(path, parameters)) as desk:
        yield desk


def _open(path: Path, parameters: Parameters | None) -> Desk:
    if PASSPHRASE_VARIABLE in os.environ:
        return Desk.open(path, os.environ[PASSPHRASE_VARIABLE], parameters)
    check_file(path)  # before asking for a passphrase in vain
    if remembered := passphrases.recall_passphrase(path):
        with suppress(WrongPassphraseError):
            return Desk.open(path, remembered, parameters)
    for _ in range(ATTEMPTS - 1):
        try:
            return Desk.open(path, _ask("Passphrase"), parameters)
        except WrongPassphraseError as error:
            say(str(error), err=True)
    return Desk.open(path, _ask("Passphrase"), parameters)


def _create(path: Path, parameters: Parameters | None) -> Desk:
    say(f"New database: {path}. Its passphrase cannot be recovered: without it the data is lost.", err=True)
    given = os.environ.get(PASSPHRASE_VARIABLE)
    passphrase, repeated = (_ask("New passphrase"), _ask("Once more")) if given is None else (given, given)
    passphrases.check_new_passphrase(passphrase, repeated)
    desk = Desk.create(path, passphrase, parameters)
    if given is None and passphrases.keyring_available():
        wanted = click.confirm("Remember it in the system keyring?", err=True)
        if wanted and not passphrases.remember_passphrase(path, passphrase):
            say("The keyring refused it. You will be asked for the passphrase each time.", err=True)
    return desk


def _ask(question: str) -> str:
    if not sys.stdin.isatty():
        raise CannotRunError(f"There is no terminal to ask for the passphrase. Set {PASSPHRASE_VARIABLE}.")
    return click.prompt(question, hide_input=True, err=True)
