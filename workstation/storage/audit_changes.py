"""Queries on what a logged deed changed. The values go with an erasure; which field it was stays."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace

from workstation.storage.database import Connection
from workstation.storage.people import record_ids

Value = str | float | None
_NAMING_FIELDS = ("id", "name")


@dataclass(frozen=True)
class Change:
    field: str  # a code such as id, name, notes, alert, risk, retention or account
    before: Value  # None or empty if it was not set
    after: Value
    is_column: bool = False  # the field is the title of a roster's column, and no code
    is_withheld: bool = False  # the values are gone, since they might tell of an erased person

    def withheld(self) -> "Change":
        return replace(self, before=None, after=None, is_withheld=True)

    @property
    def is_free_text(self) -> bool:
        return self.is_column or self.field not in _NAMING_FIELDS


def add(connection: Connection, entry_key: int, subject_key: int | None, changes: Sequence[Change]) -> None:
    if subject_key is not None and _names_erased(connection, subject_key):
        # Or the edit that takes an erased person's name out of a note would put it into the log.
        changes = [it.withheld() if it.is_free_text else it for it in changes]
    _store(connection, entry_key, changes)


def of_entries(connection: Connection, entry_keys: Sequence[int]) -> dict[int, tuple[Change, ...]]:
    query = "SELECT entry_key, changes FROM audit_changes WHERE entry_key IN (SELECT value FROM json_each(?))"
    return {key: _parsed(changes) for key, changes in connection.execute(query, (json.dumps(entry_keys),))}


def forget(
    connection: Connection,
    own_record_ids: list[str],
    called: Sequence[str],
    lent_until: Iterable[tuple[str, int]],
) -> None:
    """Before an erasure. Withholds the person's own values, and any in which they may be.

    `called` are all their ids and names. `lent_until` are the records that bore one by mistake, and
    with it their details, each with the last entry of that time.
    """
    mention = mention_pattern(called)
    entangled = {*own_record_ids, *_once_joined(connection, own_record_ids)}
    lent = list(lent_until)
    query = """SELECT entry_key, record_id, changes FROM audit_changes
        CROSS JOIN audit ON audit.key = entry_key WHERE record_id IS NOT NULL"""
    for entry_key, record_id, stored in connection.execute(query).fetchall():
        changes = _parsed(stored)
        values = (str(value) for it in changes for value in (it.before, it.after) if value)
        was_lent = any(record_id == borrower and entry_key <= last for borrower, last in lent)
        if record_id in entangled or was_lent or any(mention.search(it.casefold()) for it in values):
            _store(connection, entry_key, [it.withheld() for it in changes])
    texts = _free_texts(connection, called)
    naming = {(record_id,) for record_id, text in texts if mention.search(text.casefold())}
    connection.executemany("INSERT OR IGNORE INTO records_naming_erased VALUES (?)", naming)


def forget_column(connection: Connection, title: str) -> None:
    """A roster's column is removed from every record, and so from their edits."""

    def is_of_column(change: Change) -> bool:
        return change.is_column and change.field.casefold() == title.casefold()

    for entry_key, stored in connection.execute("SELECT entry_key, changes FROM audit_changes").fetchall():
        changes = _parsed(stored)
        if any(map(is_of_column, changes)):
            _store(connection, entry_key, [it.withheld() if is_of_column(it) else it for it in changes])


def mention_pattern(called: Iterable[str]) -> re.Pattern[str]:
    """Finds any of these ids and names in casefolded text, but not inside a longer word, number or date."""
    terms = (r"\s+".join(map(re.escape, it.casefold().split())) for it in called if it)
    return re.compile(rf"(?<![^\W_])(?<!\d[-./](?=\d))({'|'.join(terms)})(?![^\W_])(?!(?<=\d)[-./]\d)")


def _free_texts(connection: Connection, called: Sequence[str]) -> Iterable[tuple[str, str]]:
    """Notes, alerts and fields, each after its record id. Everybody has fields, so SQL sifts those first."""
    words = sorted({max(it.casefold().split(), key=len) for it in called if it.strip()})
    may_mention = " OR ".join(["instr(folded, ?)"] * len(words))
    query = f"""SELECT record_id, notes FROM subjects WHERE notes != ''
        UNION ALL SELECT record_id, alert FROM alerts CROSS JOIN subjects ON key = subject_key
        UNION ALL SELECT record_id, folded FROM field_texts CROSS JOIN subjects ON key = subject_key
            WHERE {may_mention}"""
    return connection.execute(query, words)


def _once_joined(connection: Connection, own_record_ids: list[str]) -> list[str]:
    """While a wrong merge stood, an edit of the other record showed this person's details."""
    query = """SELECT other_record_id FROM separations WHERE record_id = ?1
        UNION SELECT record_id FROM separations WHERE other_record_id = ?1"""
    return [other for it in own_record_ids for (other,) in connection.execute(query, (it,))]


def _names_erased(connection: Connection, subject_key: int) -> bool:
    query = "SELECT 1 FROM records_naming_erased WHERE record_id = ?"
    own = record_ids.of_subject(connection, subject_key)
    return any(connection.execute(query, (it,)).fetchone() for it in own)


def _store(connection: Connection, entry_key: int, changes: Sequence[Change]) -> None:
    insert = "INSERT OR REPLACE INTO audit_changes (entry_key, changes) VALUES (?, ?)"
    connection.execute(insert, (entry_key, json.dumps([asdict(it) for it in changes])))


def _parsed(stored: str) -> tuple[Change, ...]:
    return tuple(Change(**it) for it in json.loads(stored))
