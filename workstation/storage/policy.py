"""Queries on the choices that hold for everyone who uses this database."""

from workstation.storage.database import Connection


def risk(connection: Connection) -> float | None:
    """None if it was never set."""
    return connection.execute("SELECT (SELECT value FROM policy WHERE name = 'risk')").fetchone()[0]


def set_risk(connection: Connection, share: float) -> None:
    connection.execute("INSERT OR REPLACE INTO policy VALUES ('risk', ?)", (share,))


def retention_days(connection: Connection) -> int | None:
    """None if people are kept without limit."""
    return connection.execute("SELECT (SELECT value FROM policy WHERE name = 'retention_days')").fetchone()[0]


def set_retention_days(connection: Connection, days: int | None) -> None:
    connection.execute("DELETE FROM policy WHERE name = 'retention_days'")
    if days is not None:
        connection.execute("INSERT INTO policy VALUES ('retention_days', ?)", (days,))
