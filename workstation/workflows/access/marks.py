"""What must be known of a database while it is shut: empty files, named by a digest of its path."""

import hashlib
import os
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Literal

from workstation.support.private_files import make_private_folder, state_folder

Kind = Literal["locked", "refused"]


def new_mark(db_path: Path, kind: Kind) -> Path:
    """A name for one more. It counts once it is touched. Raises OSError."""
    make_private_folder(_folder())
    return _folder() / f"{path_digest(db_path)}-{secrets.token_hex(4)}.{kind}"


def marks(db_path: Path, kind: Kind) -> list[Path]:
    with suppress(OSError):
        return list(_folder().glob(f"{path_digest(db_path)}-*.{kind}"))
    return []


def _folder() -> Path:
    return state_folder() / "marks"


def path_digest(db_path: Path) -> str:
    return hashlib.sha256(os.fsencode(os.path.realpath(db_path))).hexdigest()
