"""The audit log: who did what, and when. It takes no free text, since that could name someone."""

from workstation.storage import audit
from workstation.storage.audit import AuditAction, AuditEntry, AuditOutcome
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
) -> None:
    """Inside the caller's writing transaction, so that the deed and its entry stand or fall together."""
    audit.add(connection, desk.operator, action, outcome, subject_key, other_key)


def entries(
    desk: Desk, *, action: AuditAction | None = None, before_key: int | None = None, limit: int = 200
) -> list[AuditEntry]:
    """Newest first. For the next page, pass the key of the last entry."""
    with desk.database.reading() as connection:
        return audit.newest_first(connection, action, before_key, limit)
