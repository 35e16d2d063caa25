"""Queries on subjects and their consent."""

import json
from collections.abc import Sequence
from dataclasses import asdict

from workstation.storage.database import Connection
from workstation.storage.records import Consent, Subject

_SELECT = """SELECT key, id, (SELECT count(*) FROM samples WHERE subject_key = subjects.key),
    EXISTS (SELECT 1 FROM consents WHERE subject_key = subjects.key), created_at FROM subjects"""


def _select(connection: Connection, clause: str, *values: object) -> list[Subject]:
    rows = connection.execute(f"{_SELECT} {clause}", values)
    return [Subject(key, id, count, bool(consent), created) for key, id, count, consent, created in rows]


def find(connection: Connection, subject_id: str) -> Subject | None:
    return next(iter(_select(connection, "WHERE id = ?", subject_id)), None)


def containing(connection: Connection, text: str, limit: int | None, offset: int) -> list[Subject]:
    """Those whose id holds the text in any letter case, in the order of their ids."""
    clause = "WHERE instr(folded_id, ?) ORDER BY folded_id, id LIMIT ? OFFSET ?"
    return _select(connection, clause, text.casefold(), -1 if limit is None else limit, offset)


def count(connection: Connection) -> int:
    return connection.execute("SELECT count(*) FROM subjects").fetchone()[0]


def ids_by_key(connection: Connection, keys: Sequence[int]) -> dict[int, str]:
    query = "SELECT key, id FROM subjects WHERE key IN (SELECT value FROM json_each(?))"
    return dict(connection.execute(query, (json.dumps(list(map(int, keys))),)))


def ensure(connection: Connection, subject_id: str) -> int:
    """The subject's key. A new id makes a new subject."""
    if row := connection.execute("SELECT key FROM subjects WHERE id = ?", (subject_id,)).fetchone():
        return row[0]
    insert = "INSERT INTO subjects (id, folded_id) VALUES (?, ?)"
    return connection.execute(insert, (subject_id, subject_id.casefold())).lastrowid


def add_consent(connection: Connection, subject_key: int, consent: Consent) -> None:
    """The same consent is recorded once a day, however many samples it covers."""
    connection.execute(
        """INSERT INTO consents (subject_key, purpose, operator, given_at)
        SELECT :key, :purpose, :operator, :given_at WHERE NOT EXISTS (
            SELECT 1 FROM consents WHERE subject_key = :key AND purpose = :purpose
            AND operator = :operator AND date(given_at) = date(:given_at))""",
        {"key": subject_key, **asdict(consent)},
    )


def consents(connection: Connection, subject_key: int) -> list[Consent]:
    query = "SELECT purpose, operator, given_at FROM consents WHERE subject_key = ? ORDER BY key"
    return [Consent(*row) for row in connection.execute(query, (subject_key,))]
