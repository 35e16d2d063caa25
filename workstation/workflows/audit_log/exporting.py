"""The audit log as a spreadsheet."""

from collections.abc import Iterator
from pathlib import Path

from workstation.storage.audit import AuditEntry, Mention
from workstation.support.progress import Progress
from workstation.support.spreadsheets import Cell, has_header, write_table
from workstation.workflows.access.roles import Duty, require
from workstation.workflows.audit_log.reading import LogFilter, oldest_first
from workstation.workflows.audit_log.wording import changes_text
from workstation.workflows.desk import Desk
from workstation.workflows.exports.copies import recording
from workstation.workflows.exports.table_files import checked_table

HEADER = (
    "entry", "time", "operator", "kind", "outcome",
    "subject", "name", "other_subject", "other_name", "changes", "record", "other_record",
)  # fmt: skip
_NOBODY = Mention("", "", "")


def export_log(desk: Desk, wanted: LogFilter, path: Path, progress: Progress | None = None) -> int:
    """As CSV or xlsx, by the suffix, oldest first. Returns the number of entries. Raises RefusedError."""
    require(desk, Duty.EXPORT)
    count = 0

    def rows() -> Iterator[tuple[Cell, ...]]:
        nonlocal count
        for entry in oldest_first(desk, wanted):
            if progress:
                progress(count, 0)
            count += 1
            yield _row(entry)

    with checked_table(desk, path), recording(desk, "export", path, contents="log"):
        write_table(path, HEADER, rows())
    return count


def is_exported_log(path: Path) -> bool:
    return has_header(path, HEADER)


def _row(entry: AuditEntry) -> tuple[Cell, ...]:
    subject = entry.subject or _NOBODY
    other = entry.other or _NOBODY
    return (
        entry.key,
        entry.local_time,
        entry.operator,
        entry.action,
        entry.outcome,
        subject.subject_id or "",
        subject.name,
        other.subject_id or "",
        other.name,
        changes_text(entry.changes),
        subject.record_id,
        other.record_id,
    )
