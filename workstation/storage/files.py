"""Putting a whole database file in place, so that a crash leaves the old state or the new one."""

import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from workstation.support.private_files import (
    DRAFT_NAME,
    is_noted,
    make_private_folder,
    private_draft,
    remove_abandoned_drafts,
)
from workstation.support.translation import tr

CAN_REMOVE_OPEN_FILES = sys.platform != "win32"
# How to close each database that this program holds alone, by its resolved path.
held_alone: dict[Path, Callable[[], None]] = {}


def companion(path: Path, suffix: str) -> Path:
    """SQLite keeps the -wal and -shm files beside the target of a link."""
    return Path(f"{path.resolve()}{suffix}")


def is_writable(path: Path) -> bool:
    """A database needs its folder too, for the WAL."""
    return os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK)


def unlock_companions(path: Path) -> None:
    """Those made while the database was read-only took its mode, and would keep it read-only."""
    for suffix in ("-wal", "-shm"):
        with suppress(OSError):
            if path.stat().st_mode & ~companion(path, suffix).stat().st_mode & stat.S_IWUSR:
                companion(path, suffix).chmod(stat.S_IMODE(path.stat().st_mode))


@contextmanager
def draft_beside(path: Path) -> Iterator[Path]:
    """Makes the folder too. SQLite gives the WAL and shm files the mode of their database."""
    make_private_folder(path.parent)
    with private_draft(path) as draft:
        try:
            yield draft
        finally:
            for suffix in ("-wal", "-shm", "-journal"):
                companion(draft, suffix).unlink(missing_ok=True)


def remove_drafts(path: Path) -> None:
    """A crash during a restore or a change of passphrase leaves a whole copy of the database.

    A running program's draft stays, and so does a user's file of a like name.
    """
    remove_abandoned_drafts()
    path = path.resolve()
    for draft in list(path.parent.iterdir()):
        found = DRAFT_NAME.fullmatch(draft.name)
        if found and found[1] == path.name and not is_noted(found[2]) and draft.is_file():
            draft.unlink(missing_ok=True)


def publish(draft: Path, path: Path) -> bool:
    """False if the name is taken."""
    try:
        path.hardlink_to(draft)  # unlike a rename, never replaces a file
    except OSError:
        if os.path.lexists(path):
            return False
        draft.rename(path)  # FAT, as on USB sticks, has no hard links
    _sync_folder(path)
    return True


def swap(draft: Path, path: Path, kept: Path | None = None) -> None:
    """The old file lives on as `kept`. Without one, its WAL must have been emptied."""
    path, wal = path.resolve(), companion(path, "-wal")
    if not CAN_REMOVE_OPEN_FILES and path in held_alone:
        held_alone[path]()  # should another program open it now, the system refuses what follows
    if kept and path.exists() and not publish(path, kept):
        raise FileExistsError(0, tr("{path} is in the way").format(path=kept))
    if kept and wal.exists() and wal.stat().st_size:
        wal.rename(companion(kept, "-wal"))
    wal.unlink(missing_ok=True)  # its pages would be laid over the new file
    companion(path, "-shm").unlink(missing_ok=True)
    draft.replace(path)
    _sync_folder(path)


def _sync_folder(path: Path) -> None:
    with suppress(OSError):  # not every system can
        handle = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
