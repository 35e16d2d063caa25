"""Queries on the samples that have no subject."""

from dataclasses import astuple

from workstation.storage import copies
from workstation.storage.database import Connection
from workstation.storage.people import subjects
from workstation.storage.records import Consent


def digests(connection: Connection) -> dict[int, bytes | None]:
    """Of all of them, by key."""
    return dict(connection.execute("SELECT key, sha256 FROM samples WHERE subject_key IS NULL ORDER BY key"))


def count(connection: Connection) -> int:
    return connection.execute("SELECT count(*) FROM samples WHERE subject_key IS NULL").fetchone()[0]


def set_consent(connection: Connection, key: int, given: Consent) -> None:
    connection.execute("INSERT OR REPLACE INTO picture_consents VALUES (?, ?, ?, ?)", (key, *astuple(given)))


def consent(connection: Connection, key: int) -> Consent | None:
    query = "SELECT purpose, operator, given_at FROM picture_consents WHERE sample_key = ?"
    row = connection.execute(query, (key,)).fetchone()
    return Consent(*row) if row else None


def assign(connection: Connection, key: int, subject_key: int) -> None:
    """Its consent and its copies become the subject's. It is neither vouched for nor searched yet."""
    if given := consent(connection, key):
        subjects.add_consent(connection, subject_key, given)
        connection.execute("DELETE FROM picture_consents WHERE sample_key = ?", (key,))
    copies.pass_on_picture(connection, key, subject_key)
    connection.execute("UPDATE samples SET subject_key = ? WHERE key = ?", (subject_key, key))
