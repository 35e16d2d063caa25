"""Queries on alerts, such as "do not admit". Only `put` ever takes one away."""

from workstation.storage.database import Connection

_SEPARATOR = "; "


def combined(*alerts: str) -> str:
    """Each part once, in the order given."""
    parts: dict[str, str] = {}
    for part in _SEPARATOR.join(alerts).split(_SEPARATOR):
        parts.setdefault(part.casefold(), part)
    return _SEPARATOR.join(filter(None, parts.values()))


def without(alert: str, other: str) -> str:
    dropped = other.casefold().split(_SEPARATOR)
    return _SEPARATOR.join(it for it in alert.split(_SEPARATOR) if it.casefold() not in dropped)


def of_subject(connection: Connection, subject_key: int) -> str:
    query = "SELECT (SELECT alert FROM alerts WHERE subject_key = ?)"
    return connection.execute(query, (subject_key,)).fetchone()[0] or ""


def put(connection: Connection, subject_key: int, alert: str) -> None:
    if alert:
        connection.execute("INSERT OR REPLACE INTO alerts VALUES (?, ?)", (subject_key, alert))
    else:
        connection.execute("DELETE FROM alerts WHERE subject_key = ?", (subject_key,))


def add(connection: Connection, subject_key: int, alert: str) -> None:
    if alert:
        put(connection, subject_key, combined(of_subject(connection, subject_key), alert))


def has_any(connection: Connection) -> bool:
    return connection.execute("SELECT 1 FROM alerts").fetchone() is not None


def of_unenrolled(connection: Connection) -> dict[str, str]:
    """By id, of those who are only on the roster."""
    query = "SELECT id, alert FROM roster_details WHERE alert != '' AND id NOT IN (SELECT id FROM subjects)"
    return dict(connection.execute(query))


def by_id(connection: Connection) -> dict[str, str]:
    """Of everybody who has one."""
    query = "SELECT id, alert FROM alerts JOIN subjects ON key = subject_key"
    return dict(connection.execute(query)) | of_unenrolled(connection)
