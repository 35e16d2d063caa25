"""Queries that join two records into one subject, and part them again."""

import json
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, field, replace
from itertools import product
from typing import Any

from workstation.storage import copies
from workstation.storage.check_ins import transfer as check_ins
from workstation.storage.database import Connection
from workstation.storage.hands import review, samples
from workstation.storage.people import former_names, joined_details, record_ids, roster, subjects
from workstation.storage.people.joined_details import Held
from workstation.storage.records import HOLDING_FLAGS, Flag

Separation = tuple[str, str]  # two record ids
_PAIR_TABLES = ("different_pairs", "duplicate_flags")


@dataclass(frozen=True)
class Part:
    """One record, with the keys of all that was its own."""

    key: int
    record_ids: list[str]
    id: str
    name: str
    notes: str
    created_at: str
    roster_name: str | None
    sample_keys: list[int]
    standings: list[tuple[int, bool, list[Flag], bool]]  # a sample's key, accepted, flags, vouched
    consent_keys: list[int]
    copy_keys: list[int]
    join_keys: list[int]
    pairs: dict[str, list[list[Any]]]  # whole rows, by table
    details: Held = field(default_factory=Held)
    roster_details: Held = field(default_factory=Held)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Part":
        """An early format kept no details."""
        held: dict[str, Any] = {it: Held(**stored.get(it, {})) for it in ("details", "roster_details")}
        return cls(**stored | held)


@dataclass(frozen=True)
class Join:
    key: int
    joined_at: str
    kept: Part
    absorbed: Part
    joined: Part  # the two, just after


def join(connection: Connection, kept_key: int, absorbed_key: int) -> None:
    """Everything of the absorbed record goes to the kept one, except its id."""
    kept = _part(connection, kept_key)
    absorbed = _part(connection, absorbed_key)
    former_names.note(connection, absorbed_key)
    if absorbed.name and not kept.name:
        former_names.note(connection, kept_key)
    _hand_over(connection, absorbed, kept_key, absorbed.sample_keys)
    copies.inherit(connection, absorbed_key, kept_key)
    _join_pairs(connection, kept_key, absorbed)
    differing = joined_details.join(connection, kept_key, kept.details, absorbed.details)
    # A differing name or field goes to the notes: nothing typed is lost.
    connection.execute(
        """UPDATE subjects SET created_at = min(subjects.created_at, old.created_at),
        name = iif(subjects.name = '', old.name, subjects.name),
        folded_name = iif(subjects.name = '', old.folded_name, subjects.folded_name),
        notes = concat_ws(char(10), nullif(subjects.notes, ''), nullif(nullif(old.notes, subjects.notes), ''),
            iif(subjects.name IN ('', old.name), NULL, nullif(old.name, '')), nullif(:differing, ''))
        FROM subjects AS old WHERE subjects.key = :kept AND old.key = :absorbed""",
        {"kept": kept_key, "absorbed": absorbed_key, "differing": "\n".join(differing)},
    )
    subjects.remove(connection, absorbed_key)
    record_ids.add_aliases(connection, kept_key, absorbed.record_ids)
    connection.executemany(
        "DELETE FROM separations WHERE record_id IN (?1, ?2) AND other_record_id IN (?1, ?2)",
        product(kept.record_ids, absorbed.record_ids),
    )
    before = json.dumps([asdict(it) for it in (kept, absorbed, _part(connection, kept_key))])
    connection.execute("INSERT INTO joins (subject_key, before) VALUES (?, ?)", (kept_key, before))


def latest(connection: Connection, subject_key: int) -> Join | None:
    """The one that can be undone: they are undone in reverse order."""
    query = "SELECT key, joined_at, before FROM joins WHERE subject_key = ? ORDER BY key DESC LIMIT 1"
    if (row := connection.execute(query, (subject_key,)).fetchone()) is None:
        return None
    key, joined_at, before = row
    return Join(key, joined_at, *map(Part.from_json, json.loads(before)))


def part(connection: Connection, made: Join, subject_id: str, later_sample_keys: Collection[int]) -> None:
    """The absorbed record comes back under this id, with its own samples and these later ones."""
    kept = made.kept
    absorbed = made.absorbed
    now = _part(connection, kept.key)
    connection.execute("DELETE FROM joins WHERE key = ?", (made.key,))
    connection.executemany("DELETE FROM aliases WHERE record_id = ?", [(it,) for it in absorbed.record_ids])
    connection.execute(
        "INSERT INTO subjects (key, record_id, id, folded_id, created_at) VALUES (?, ?, ?, '', ?)",
        (absorbed.key, absorbed.record_ids[0], subject_id, absorbed.created_at),
    )
    record_ids.add_aliases(connection, absorbed.key, absorbed.record_ids)
    joined_details.part(
        connection, kept.key, absorbed.key, kept.details, absorbed.details, made.joined.details
    )
    if subject_id == absorbed.id:
        _restore_listing(connection, absorbed)
    subjects.set_details(connection, absorbed.key, subject_id, absorbed.name, absorbed.notes)
    returning = {*absorbed.sample_keys, *later_sample_keys}.intersection(now.sample_keys)
    _hand_over(connection, absorbed, absorbed.key, sorted(returning))
    _restore_standings(connection, absorbed, returning)
    _restore_details(connection, made, now)
    _restore_pairs(connection, made)
    copied_since = set(now.copy_keys).difference(made.joined.copy_keys)
    for each in (kept, absorbed):
        copies.name_only_in(connection, each.key, copied_since.union(each.copy_keys))
    add_separations(connection, product(kept.record_ids, absorbed.record_ids))


def separations(connection: Connection) -> set[Separation]:
    """It holds for every format."""
    if connection.execute("SELECT 1 FROM sqlite_schema WHERE name = 'separations'").fetchone() is None:
        return set()
    return set(connection.execute("SELECT record_id, other_record_id FROM separations"))


def add_separations(connection: Connection, pairs: Iterable[Separation]) -> None:
    connection.executemany("INSERT OR IGNORE INTO separations VALUES (?, ?)", pairs)


def _part(connection: Connection, key: int) -> Part:
    def keys_in(table: str) -> list[int]:
        return [it for (it,) in connection.execute(f"SELECT key FROM {table} WHERE subject_key = ?", (key,))]

    def pairs_in(table: str) -> list[list[Any]]:
        query = f"SELECT * FROM {table} WHERE first_key = ?1 OR second_key = ?1"
        return [list(row) for row in connection.execute(query, (key,))]

    subject = subjects.with_key(connection, key)
    assert subject is not None
    return Part(
        key,
        record_ids.of_subject(connection, key),
        subject.id,
        subject.name,
        subject.notes,
        subject.created_at,
        roster_name=roster.name_of(connection, subject.id),
        sample_keys=keys_in("samples"),
        standings=[
            (it.key, it.review_state == "accepted", sorted(it.flags & HOLDING_FLAGS), it.is_vouched)
            for it in samples.of_subject(connection, subject.id)
        ],
        consent_keys=keys_in("consents"),
        copy_keys=copies.keys_naming(connection, key),
        join_keys=keys_in("joins"),
        pairs={table: pairs_in(table) for table in _PAIR_TABLES},
        details=joined_details.held_by(connection, key),
        roster_details=roster.details_of(connection, subject.id),
    )


def _hand_over(connection: Connection, record: Part, subject_key: int, sample_keys: list[int]) -> None:
    for key in sample_keys:
        record_ids.move_sample(connection, key, subject_key)
    for table, keys in (("consents", record.consent_keys), ("joins", record.join_keys)):
        update = f"UPDATE {table} SET subject_key = ? WHERE key = ?"
        connection.executemany(update, [(subject_key, key) for key in keys])
    former_names.hand_over(connection, record.record_ids, subject_key)
    check_ins.hand_over(connection, record.record_ids, subject_key)


def _join_pairs(connection: Connection, kept_key: int, absorbed: Part) -> None:
    for table, rows in absorbed.pairs.items():
        for first_key, second_key, *rest in rows:
            other_key = second_key if first_key == absorbed.key else first_key
            if other_key != kept_key:
                _add_pair(connection, table, [*sorted((kept_key, other_key)), *rest])


def _restore_pairs(connection: Connection, made: Join) -> None:
    for table in _PAIR_TABLES:
        delete = f"DELETE FROM {table} WHERE first_key = ? AND second_key = ?"
        connection.executemany(delete, [row[:2] for row in made.joined.pairs[table]])
        for row in made.kept.pairs[table] + made.absorbed.pairs[table]:
            if len(subjects.ids_by_key(connection, row[:2])) == 2:
                _add_pair(connection, table, row)


def _add_pair(connection: Connection, table: str, row: list[Any]) -> None:
    connection.execute(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(row))})", row)


def _restore_standings(connection: Connection, absorbed: Part, returning: Collection[int]) -> None:
    """Whatever was found or said of a hand meanwhile was about the other record. A rejection stays."""
    for key, was_accepted, holding_flags, was_vouched in absorbed.standings:
        if key not in returning or (sample := samples.find(connection, key)) is None:
            continue
        flags = (sample.flags - HOLDING_FLAGS).union(holding_flags)
        is_searched = sample.status != "failed" and sample.review_state != "rejected"
        if is_searched and not was_vouched and not holding_flags:
            flags |= {"unchecked"}
        if is_searched and was_accepted:
            review.judge(connection, key, replace(sample.judgement, state="accepted"))
        review.set_flags(connection, key, flags, is_vouched=was_vouched)


def _restore_listing(connection: Connection, absorbed: Part) -> None:
    """What a roster has said of the id since the merge is newer."""
    subjects.take_listed_details(connection, absorbed.key, absorbed.id)
    if absorbed.roster_name is not None:
        if roster.name_of(connection, absorbed.id) is None:
            roster.put_details(connection, absorbed.id, absorbed.roster_details)
        roster.add(connection, {absorbed.id: absorbed.roster_name})


def _restore_details(connection: Connection, made: Join, now: Part) -> None:
    """What the absorbed record brought goes, and what was typed since stays."""
    kept = made.kept
    joined = made.joined
    name = kept.name if now.name == joined.name else now.name
    brought = set(joined.notes.splitlines()).difference(kept.notes.splitlines())
    remaining = "\n".join(line for line in now.notes.splitlines() if line not in brought)
    if name != now.name:
        former_names.note(connection, kept.key)
    subjects.set_details(
        connection, kept.key, now.id, name, kept.notes if now.notes == joined.notes else remaining
    )
    connection.execute("UPDATE subjects SET created_at = ? WHERE key = ?", (kept.created_at, kept.key))
