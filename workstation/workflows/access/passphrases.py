"""The rule for a new passphrase, and the system keyring. Keyring calls may block on a system dialog.

Any question unlocks or creates the keyring, so it is asked only about a database whose user opted in.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any

from workstation.support.settings import recall_setting, remember_setting
from workstation.support.translation import tr
from workstation.workflows.access.marks import marks, path_digest
from workstation.workflows.access.secret_service import holds_unlocked
from workstation.workflows.errors import RefusedError

SERVICE = "Crease"
PASSPHRASE_VARIABLE = "CREASE_PASSPHRASE"
_OPTED_IN = "keyring_databases"  # a setting: digests of their paths


def check_new_passphrase(passphrase: str, repeated: str) -> None:
    if not passphrase.strip():
        raise RefusedError(tr("The passphrase is empty. Choose one: a few unrelated words are good."))
    if passphrase != repeated:
        raise RefusedError(tr("The two passphrases differ. Type them again."))


def keyring_available() -> bool:
    """Only the system's own stores count: add-on back ends may keep passphrases in a plain file."""
    return _first_backend().priority >= 1


def remember_passphrase(db_path: Path, passphrase: str) -> bool:
    """False where there is no keyring, or it refuses."""
    import keyring

    try:
        if not keyring_available():
            return False
        keyring.set_password(SERVICE, str(db_path.resolve()), passphrase)
    except Exception:  # back ends let their own D-Bus errors through
        return False
    note_opt_in(db_path, is_given=True)
    return True


def recall_passphrase(db_path: Path) -> str | None:
    """None while a window is locked on this database, or was left so."""
    return None if marks(db_path, "locked") else in_keyring(db_path)


def is_remembered(db_path: Path) -> bool:
    return in_keyring(db_path) is not None


def forget_passphrase(db_path: Path) -> None:
    import keyring

    with suppress(Exception):  # as above, or there is none
        if _has_opted_in(db_path):
            keyring.delete_password(SERVICE, str(db_path.resolve()))
    note_opt_in(db_path, is_given=False)


def note_opt_in(db_path: Path, *, is_given: bool) -> None:
    noted = _noted_digests()
    wanted = noted | {path_digest(db_path)} if is_given else noted - {path_digest(db_path)}
    if wanted != noted:
        remember_setting(_OPTED_IN, sorted(wanted))


def in_keyring(db_path: Path) -> str | None:
    """Whether or not a window is locked."""
    import keyring

    try:
        if not _has_opted_in(db_path):
            return None
        passphrase = keyring.get_password(SERVICE, str(db_path.resolve()))
        if keyring_available():  # deleting the entry is the way to opt out
            note_opt_in(db_path, is_given=passphrase is not None)
    except Exception:  # as above; the user is asked instead
        return None
    return passphrase


def _has_opted_in(db_path: Path) -> bool:
    """Version 0.1 left no note, so its entry counts as one where it can be seen without a prompt."""
    from keyring.backends import SecretService

    if path_digest(db_path) in _noted_digests():
        return True
    is_searchable = isinstance(_first_backend(), SecretService.Keyring)
    return is_searchable and holds_unlocked(SERVICE, str(db_path.resolve()))


def _first_backend() -> Any:
    import keyring  # slow to import

    backend = keyring.get_keyring()
    return next(iter(getattr(backend, "backends", [])), backend)


def _noted_digests() -> set[str]:
    noted = recall_setting(_OPTED_IN)
    return set(map(str, noted)) if isinstance(noted, list) else set()
