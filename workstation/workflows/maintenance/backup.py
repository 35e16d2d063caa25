"""Checked, encrypted copies of the database, and when the next one is due."""

import os
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from workstation.storage import audit, files
from workstation.storage.database import Database, explained
from workstation.storage.errors import StorageError
from workstation.storage.people import erasure
from workstation.support.progress import Progress
from workstation.support.translation import tr
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.exports.copies import recording
from workstation.workflows.exports.file_names import dated
from workstation.workflows.maintenance.checking import CheckReport, check_copy

DUE_AFTER = timedelta(days=1)  # from the oldest change that no backup holds


@dataclass(frozen=True)
class Backup:
    path: Path
    subject_count: int
    sample_count: int
    is_logged: bool  # False if the database could not be written to, so that erasures will not list it


def is_backup_due(desk: Desk) -> bool:
    with desk.database.reading() as connection:
        last = audit.latest(connection, "backup")
        changed_at = audit.first_change_after(connection, last.key if last else 0)
    return changed_at is not None and datetime.now(UTC) - datetime.fromisoformat(changed_at) >= DUE_AFTER


def suggested_name(desk: Desk) -> str:
    return dated(f"{desk.database.path.stem}-backup") + ".db"


def backup(desk: Desk, path: Path, progress: Progress | None = None) -> Backup:
    """To a new file, or into a folder. The desk stays in use meanwhile. Raises RefusedError."""
    path = path / suggested_name(desk) if path.is_dir() else path
    taken = RefusedError(
        tr("{path} exists, and a backup never replaces a file. Choose a new name.").format(path=path)
    )
    if os.path.lexists(path):
        raise taken
    is_logged = False
    with ExitStack() as stack:
        with suppress(StorageError):  # a full or read-only disk is when a backup matters most
            stack.enter_context(recording(desk, "backup", path))
            is_logged = True
        with explained(path, "write"), files.draft_beside(path) as draft:
            with desk.database.reader() as reader:
                report = checked_copy(reader, draft, reader.passphrase, progress)
            if not files.publish(draft, path):
                raise taken
    erasure.wipe(desk.database)  # one that this backup held up
    return Backup(path, report.subject_count, report.sample_count, is_logged)


def checked_copy(source: Database, draft: Path, passphrase: str, progress: Progress | None) -> CheckReport:
    source.copy_to(draft, passphrase, progress)
    report = check_copy(draft, passphrase, progress)
    if report.problems:
        raise StorageError(
            tr(
                "The copy of {path} failed its check, and was dropped. {problem} Check the database, "
                "and try another disk."
            ).format(path=source.path, problem=report.problems[0])
        )
    return report
