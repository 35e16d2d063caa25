"""What every export needs: a private folder that appears whole, and names that are safe in it."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from workstation.workflows.errors import RefusedError

NAME_PART_CHARS = 40


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """Yields a draft, which takes the folder's name at the end. Raises RefusedError."""
    try:
        folder = folder.resolve()
        if folder.exists() and any(folder.iterdir()):
            raise RefusedError(f"{folder} is not empty. Name a new folder.")
        folder.parent.mkdir(parents=True, exist_ok=True)
        # Not hidden: what a crash leaves here is not encrypted.
        prefix = f"{safe_name(folder.name)}-unfinished-"
        with tempfile.TemporaryDirectory(prefix=prefix, dir=folder.parent) as scratch:
            draft = Path(scratch, "export")
            draft.mkdir(mode=0o700)
            yield draft
            draft.replace(folder)
    except OSError as error:
        raise RefusedError(f"Cannot write {folder}: {error.strerror}. Choose another place.") from error


def safe_name(text: str) -> str:
    short = text.encode()[: 2 * NAME_PART_CHARS].decode(errors="ignore")[:NAME_PART_CHARS]
    return re.sub(r"[^\w-]+", "-", short)


def write_private(path: Path, content: bytes) -> None:
    path.touch(mode=0o600)
    path.write_bytes(content)
