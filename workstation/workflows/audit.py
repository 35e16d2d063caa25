"""The audit log: who did what, and when. Text about a person enters only as a change of their record."""

from collections.abc import Sequence

from workstation.storage import audit
from workstation.storage.audit import AuditAction, AuditEntry, AuditOutcome
from workstation.storage.audit_changes import Change as Change
from workstation.storage.database import Connection
from workstation.workflows.desk import Desk


def record(
    desk: Desk,
    connection: Connection,
    action: AuditAction,
    subject_key: int | None = None,
    other_key: int | None = None,
    *,
    outcome: AuditOutcome = "",
    changes: Sequence[Change] = (),
) -> None:
    """Inside the caller's writing transaction, so that the deed and its entry stand or fall together."""
    audit.add(connection, desk.operator, action, outcome, subject_key, other_key, changes)


def entries(desk: Desk, *, action: AuditAction | None = None, limit: int = 200) -> list[AuditEntry]:
    """The latest, newest first. `audit_log.reading` filters and pages the whole log."""
    with desk.database.reading() as connection:
        return audit.newest_first(connection, action, limit)
