"""Queries on subjects and their consent."""

import itertools
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from workstation.storage.database import Connection
from workstation.storage.people import alerts, fields, roster, traces
from workstation.storage.records import Consent, Subject

_SELECT = """SELECT key, id, (SELECT count(*) FROM samples WHERE subject_key = subjects.key),
    EXISTS (SELECT 1 FROM consents WHERE subject_key = subjects.key), created_at, name, notes,
    coalesce((SELECT alert FROM alerts WHERE subject_key = subjects.key), ''),
    (SELECT json_group_array(json_array(title, value) ORDER BY place, column_key)
        FROM field_columns CROSS JOIN field_values
        ON column_key = field_columns.key AND subject_key = subjects.key)
    FROM subjects"""
_HOLDS = "(instr(folded_id, ?1) OR instr(folded_name, ?1))"


def _select(connection: Connection, clause: str, *values: object) -> list[Subject]:
    rows = connection.execute(f"{_SELECT} {clause}", values)
    return [
        Subject(key, id, count, bool(consent), created_at, name, notes, alert, _pairs(titled))
        for key, id, count, consent, created_at, name, notes, alert, titled in rows
    ]


def _pairs(titled: str) -> tuple[tuple[str, str], ...]:
    return () if titled == "[]" else tuple(map(tuple, json.loads(titled)))


def find(connection: Connection, subject_id: str) -> Subject | None:
    return next(iter(_select(connection, "WHERE id = ?", subject_id)), None)


def with_key(connection: Connection, key: int) -> Subject | None:
    return next(iter(_select(connection, "WHERE key = ?", key)), None)


def containing(connection: Connection, text: str, limit: int | None, offset: int) -> list[Subject]:
    """Those whose id or name holds the text in any letter case, in the order of their ids."""
    clause = f"WHERE {_HOLDS} ORDER BY folded_id, id LIMIT ?2 OFFSET ?3"
    return _select(connection, clause, text.casefold(), -1 if limit is None else limit, offset)


def count(connection: Connection, text: str = "") -> int:
    """Of those that `containing` gives."""
    query = f"SELECT count(*) FROM subjects WHERE {_HOLDS}"
    return connection.execute(query, (text.casefold(),)).fetchone()[0]


def with_keys(connection: Connection, keys: Sequence[int]) -> dict[int, Subject]:
    found = _select(connection, "WHERE key IN (SELECT value FROM json_each(?))", json.dumps(list(keys)))
    return {it.key: it for it in found}


def holds_words(count: int) -> str:
    """The condition that a subject's id, name or fields hold each of the first parameters, all folded."""
    return " AND ".join(
        f"""(instr(folded_id, ?{number}) OR instr(folded_name, ?{number})
        OR +key IN (SELECT subject_key FROM field_texts WHERE instr(folded, ?{number})))"""
        for number in range(1, count + 1)
    )


def holding(connection: Connection, words: Sequence[str], limit: int) -> list[str]:
    """The first ids of those who hold every one of these folded words."""
    query = f"SELECT id FROM subjects WHERE {holds_words(len(words))} ORDER BY folded_id, id LIMIT ?"
    return [it for (it,) in connection.execute(query, (*words, limit))]


def keys_by_id(connection: Connection) -> dict[str, int]:
    return dict(connection.execute("SELECT id, key FROM subjects"))


def ids_by_key(connection: Connection, keys: Sequence[int]) -> dict[int, str]:
    query = "SELECT key, id FROM subjects WHERE key IN (SELECT value FROM json_each(?))"
    return dict(connection.execute(query, (json.dumps(list(map(int, keys))),)))


def names_by_id(connection: Connection) -> dict[str, str]:
    """Of those who have a name."""
    return dict(connection.execute("SELECT id, name FROM subjects WHERE name != ''"))


def free_texts(connection: Connection, but_key: int) -> Iterator[tuple[str, str]]:
    """The others' notes, fields, alerts, labels and reasons for rejection, each after its subject's id."""
    query = """SELECT id, notes FROM subjects WHERE key != ?1 AND notes != ''
        UNION SELECT id, folded FROM field_texts JOIN subjects ON key = subject_key WHERE key != ?1
        UNION SELECT id, alert FROM alerts JOIN subjects ON key = subject_key WHERE key != ?1
        UNION SELECT subjects.id, review_reason FROM samples JOIN subjects ON subjects.key = subject_key
            WHERE subject_key != ?1 AND review_reason != ''
        UNION SELECT subjects.id, label.value FROM samples JOIN subjects ON subjects.key = subject_key,
            json_each(samples.labels) AS label WHERE subject_key != ?1"""
    return connection.execute(query, (but_key,))


def ensure(connection: Connection, subject_id: str) -> int:
    """The subject's key. A new id makes a new subject, with what the roster says of it."""
    if row := connection.execute("SELECT key FROM subjects WHERE id = ?", (subject_id,)).fetchone():
        return row[0]
    (name,) = connection.execute("SELECT name FROM roster WHERE id = ?", (subject_id,)).fetchone() or ("",)
    insert = "INSERT INTO subjects (id, folded_id, name, folded_name) VALUES (?, ?, ?, ?)"
    key = connection.execute(insert, (subject_id, subject_id.casefold(), name, name.casefold())).lastrowid
    take_listed_details(connection, key, subject_id)
    return key


def take_listed_details(connection: Connection, key: int, subject_id: str) -> None:
    """The roster's fields for this id, and its alert beside the subject's own."""
    listed = roster.details_of(connection, subject_id)
    if listed.values:
        fields.put(connection, key, fields.of_subject(connection, key) | listed.values)
    alerts.add(connection, key, listed.alert)


def is_anothers_id(connection: Connection, key: int, subject_id: str) -> bool:
    """Whether the roster lists it, or another record had it before."""
    query = """SELECT 1 FROM roster WHERE id = ?2
        UNION ALL SELECT 1 FROM former_names WHERE id = ?2 AND subject_key != ?1"""
    return connection.execute(query, (key, subject_id)).fetchone() is not None


def free_id(connection: Connection, stem: str) -> str:
    """The first of `stem (2)`, `stem (3)` and so on that nobody has."""
    ids = (f"{stem} ({number})" for number in itertools.count(2))
    return next(it for it in ids if find(connection, it) is None)


def set_details(connection: Connection, key: int, subject_id: str, name: str, notes: str) -> None:
    update = "UPDATE subjects SET id = ?, folded_id = ?, name = ?, folded_name = ?, notes = ? WHERE key = ?"
    connection.execute(update, (subject_id, subject_id.casefold(), name, name.casefold(), notes, key))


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


def without_consent_for(connection: Connection, days: int) -> list[Subject]:
    """Those whose latest consent is older than this, oldest first."""
    latest = "coalesce((SELECT max(given_at) FROM consents WHERE subject_key = subjects.key), created_at)"
    clause = f"WHERE {latest} < strftime('%Y-%m-%dT%H:%M:%SZ', 'now', ?) ORDER BY {latest}, key"
    return _select(connection, clause, f"-{days} days")


def remove(connection: Connection, key: int) -> None:
    """With its roster row, and all that refers to it."""
    [(subject_id,)] = connection.execute("DELETE FROM subjects WHERE key = ? RETURNING id", (key,)).fetchall()
    roster.remove(connection, subject_id)
    traces.overwrite(connection, subject_id)
    traces.overwrite_details(connection, key)


def forget_former_id(connection: Connection, key: int, subject_id: str, name: str) -> None:
    """Its roster row goes only under this name: the id may have been someone else's, typed by mistake.

    Then the fields that came with it leave the subject. An alert stays on both.
    """
    if roster.name_of(connection, subject_id) in (name, ""):
        roster.remove(connection, subject_id)
    elif lent := roster.details_of(connection, subject_id).values:
        fields.put(connection, key, dict(fields.of_subject(connection, key).items() - lent.items()))
    traces.overwrite(connection, subject_id)
