"""Queries on the audit log. It holds record ids; ids and names are looked up on reading."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from workstation.storage import audit_changes
from workstation.storage.audit_changes import Change as Change
from workstation.storage.check_ins import in_the_log
from workstation.storage.database import Connection
from workstation.storage.people import former_names
from workstation.support.local_times import on_local_clock

AuditAction = Literal[
    "enroll", "search", "verify", "decision", "export", "erase", "edit", "move", "merge_records",
    "merge_database", "backup", "restore", "passphrase", "retention", "risk", "failed_unlock", "handover",
    "correction", "abandoned", "vouch", "accept", "reject", "undo_merge",
    "failed_sign_in", "account", "password", "accounts_off",
    "admit", "turn_away", "check_in_retention",
    "delete_sample", "routine",
    "roster",
]  # fmt: skip
AuditOutcome = Literal[
    "", "match", "review", "no_match", "unusable", "same", "different", "refused", "alert", "someone_else"
]


@dataclass(frozen=True)
class Mention:
    """A person in the audit log, as they were called then. Of an erased one, only the record id is left."""

    record_id: str  # empty if they were only on the roster
    subject_id: str | None  # None if erased, and empty if it is no longer known
    name: str
    now: tuple[str, str] | None = None  # the id and name that the record has today, if they are others


@dataclass(frozen=True)
class AuditEntry:
    key: int
    at: str
    operator: str
    action: AuditAction
    outcome: AuditOutcome
    subject: Mention | None
    other: Mention | None
    changes: tuple[Change, ...] = ()

    @property
    def local_time(self) -> datetime:
        return on_local_clock(self.at)


def add(
    connection: Connection,
    operator: str,
    action: AuditAction,
    outcome: AuditOutcome,
    subject_key: int | None,
    other_key: int | None,
    changes: Sequence[Change] = (),
) -> None:
    entry_key = connection.execute(
        """INSERT INTO audit (operator, action, outcome, record_id, other_record_id) VALUES (?, ?, ?,
        (SELECT record_id FROM subjects WHERE key = ?), (SELECT record_id FROM subjects WHERE key = ?))""",
        (operator, action, outcome, subject_key, other_key),
    ).lastrowid
    if action == "edit" and subject_key is None:  # no erasure would find these values
        changes = [it.withheld() for it in changes]
    if changes:
        audit_changes.add(connection, entry_key, subject_key, changes)


def add_for_attendee(connection: Connection, operator: str, action: AuditAction, attendee_key: int) -> None:
    """Under their record or, if they have none, under the attendee."""
    connection.execute(
        """INSERT INTO audit (operator, action, outcome, record_id)
        VALUES (?, ?, '', coalesce((SELECT record_id FROM attendees WHERE key = ?), ?))""",
        (operator, action, attendee_key, in_the_log.reference_to(attendee_key)),
    )


def newest_first(connection: Connection, action: AuditAction | None, limit: int) -> list[AuditEntry]:
    """In the order of writing, whatever the clock said."""
    condition = "WHERE action = :action" if action else ""
    rows = connection.execute(
        f"SELECT key FROM audit {condition} ORDER BY key DESC LIMIT :limit",
        {"action": action, "limit": limit},
    )
    return with_keys(connection, [key for (key,) in rows])


def with_keys(connection: Connection, keys: Sequence[int]) -> list[AuditEntry]:
    query = """SELECT audit.key, at, operator, action, outcome, record_id, other_record_id
        FROM json_each(?) AS wanted CROSS JOIN audit ON audit.key = wanted.value ORDER BY wanted.key"""
    rows = connection.execute(query, (json.dumps(keys),)).fetchall()
    changes = audit_changes.of_entries(connection, keys)
    return [
        AuditEntry(
            key,
            at,
            operator,
            action,
            outcome,
            _mention(connection, record_id, key),
            _mention(connection, other_record_id, key),
            changes.get(key, ()),
        )
        for key, at, operator, action, outcome, record_id, other_record_id in rows
    ]


def _mention(connection: Connection, record_id: str | None, entry_key: int) -> Mention | None:
    if record_id is None:
        return None
    if in_the_log.is_reference(record_id):
        listed_id, listed_name = in_the_log.id_and_name(connection, record_id) or (None, "")
        return Mention("", listed_id, listed_name)
    query = """SELECT id, name, record_id = ?1 FROM subjects
        WHERE record_id = ?1 OR key = (SELECT subject_key FROM aliases WHERE record_id = ?1)"""
    row = connection.execute(query, (record_id,)).fetchone()
    if row is None:
        return Mention(record_id, None, "")
    subject_id, name, is_own_record = row
    now = subject_id, name
    # A merge in format 1 kept nothing of the absorbed record's id.
    then = former_names.at_entry(connection, record_id, entry_key) or (now if is_own_record else ("", ""))
    id_then, name_then = then
    return Mention(record_id, id_then, name_then, None if then == now else now)


def latest(connection: Connection, action: AuditAction) -> AuditEntry | None:
    return next(iter(newest_first(connection, action, 1)), None)


def first_change_after(connection: Connection, key: int) -> str | None:
    """When the oldest work was done that a backup made at this entry lacks."""
    query = """SELECT min((SELECT at FROM audit WHERE action = value AND audit.key > ? ORDER BY audit.key))
        FROM json_each('["enroll", "erase", "edit", "move", "merge_records", "undo_merge",
            "merge_database", "correction", "accept", "reject", "vouch"]')"""
    return connection.execute(query, (key,)).fetchone()[0]
