"""What this computer remembers of a database, to ask the right question before it is open."""

from pathlib import Path
from typing import Any

from workstation.support.settings import recall_setting, remember_setting
from workstation.workflows.access.marks import path_digest
from workstation.workflows.desk import login_name
from workstation.workflows.typed_text import clean_text

_OPERATORS = "operator_by_database"
_ACCOUNTS = "accounts_by_database"


def last_operator(db_path: Path) -> str:
    """The name that was last typed in the window, or the login name."""
    name = _by_digest(_OPERATORS).get(path_digest(db_path))
    return (isinstance(name, str) and clean_text(name)) or login_name()


def note_operator(db_path: Path, name: str) -> None:
    _note(_OPERATORS, db_path, None if name == login_name() else name)


def has_accounts(db_path: Path) -> bool:
    """As last seen. It grants nothing: the database has the last word."""
    return path_digest(db_path) in _by_digest(_ACCOUNTS)


def note_accounts(db_path: Path, *, are_on: bool) -> None:
    _note(_ACCOUNTS, db_path, True if are_on else None)


def _note(setting: str, db_path: Path, value: object) -> None:
    noted = _by_digest(setting)
    digest = path_digest(db_path)
    if noted.pop(digest, None) != value:
        remember_setting(setting, noted if value is None else noted | {digest: value})


def _by_digest(setting: str) -> dict[str, Any]:
    noted = recall_setting(setting)
    return noted if isinstance(noted, dict) else {}
