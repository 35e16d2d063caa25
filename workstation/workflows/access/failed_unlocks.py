"""Wrong passphrases, for the audit log. Each waits as a mark until the log can be written."""

from contextlib import suppress
from pathlib import Path

from workstation.storage.errors import StorageError
from workstation.workflows import audit
from workstation.workflows.access.marks import marks, new_mark
from workstation.workflows.desk import Desk


def note(db_path: Path) -> None:
    with suppress(OSError):
        new_mark(db_path, "refused").touch(mode=0o600)


def noted_times_s(db_path: Path) -> list[float]:
    with suppress(OSError):
        return [mark.stat().st_mtime for mark in marks(db_path, "refused")]
    return []


def log(desk: Desk) -> None:
    try:
        with desk.database.writing() as connection:
            audit.record(desk, connection, "failed_unlock")
    except StorageError:
        note(desk.database.path)


def log_noted(desk: Desk) -> None:
    if not (noted := marks(desk.database.path, "refused")):
        return
    with suppress(StorageError, OSError):
        with desk.database.writing() as connection:
            for _ in filter(Path.exists, noted):  # another program may have been quicker
                audit.record(desk, connection, "failed_unlock")
        for mark in noted:
            mark.unlink(missing_ok=True)
