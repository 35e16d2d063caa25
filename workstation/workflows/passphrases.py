"""The rule for a new passphrase, and the system keyring. Keyring calls may block on a system dialog."""

from contextlib import suppress
from pathlib import Path

from workstation.workflows.errors import RefusedError
from workstation.workflows.marks import marks

SERVICE = "Crease"
SOUND_LENGTH = 12  # whoever has a copy of the file can guess without limit
PASSPHRASE_VARIABLE = "CREASE_PASSPHRASE"


def check_new_passphrase(passphrase: str, repeated: str) -> None:
    if not passphrase.strip():
        raise RefusedError("The passphrase is empty. Choose one: a few unrelated words are good.")
    if passphrase != repeated:
        raise RefusedError("The two passphrases differ. Type them again.")


def keyring_available() -> bool:
    """Only the system's own stores count: add-on back ends may keep passphrases in a plain file."""
    import keyring  # slow to import

    backend = keyring.get_keyring()
    first = next(iter(getattr(backend, "backends", [])), backend)
    return first.priority >= 1


def remember_passphrase(db_path: Path, passphrase: str) -> bool:
    """False where there is no keyring, or it refuses."""
    import keyring

    try:
        if not keyring_available():
            return False
        keyring.set_password(SERVICE, str(db_path.resolve()), passphrase)
    except Exception:  # back ends let their own D-Bus errors through
        return False
    return True


def recall_passphrase(db_path: Path) -> str | None:
    """None while a window is locked on this database, or was left so."""
    return None if marks(db_path, "locked") else _in_keyring(db_path)


def is_remembered(db_path: Path) -> bool:
    return _in_keyring(db_path) is not None


def forget_passphrase(db_path: Path) -> None:
    import keyring

    with suppress(Exception):  # as above, or there is none
        keyring.delete_password(SERVICE, str(db_path.resolve()))


def _in_keyring(db_path: Path) -> str | None:
    import keyring

    try:
        return keyring.get_password(SERVICE, str(db_path.resolve()))
    except Exception:  # as above; the user is asked instead
        return None
