"""Queries on the choices and counters that hold for everyone who uses this database."""

from typing import Any, Literal

from workstation.storage.database import Connection

Name = Literal[
    "risk",
    "retention_days",
    "check_in_days",
    "erasures",
    "wiped",
    "screened_entry",
    "partly_screened_samples",
    "hands_per_visit",
    "samples_per_hand",
    "consent_wording",
    "had_accounts",
]


def get(connection: Connection, name: Name) -> Any:
    """None if it is not set."""
    return connection.execute("SELECT (SELECT value FROM policy WHERE name = ?)", (name,)).fetchone()[0]


def put(connection: Connection, name: Name, value: float | str | None) -> None:
    if value is None:
        connection.execute("DELETE FROM policy WHERE name = ?", (name,))
    else:
        connection.execute("INSERT OR REPLACE INTO policy VALUES (?, ?)", (name, value))
