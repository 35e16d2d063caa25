"""Queries on the random ids that name a subject across databases, and on joining two records."""

from collections.abc import Iterable

from workstation.storage import copies, subjects
from workstation.storage.database import Connection


def of_subject(connection: Connection, key: int) -> list[str]:
    """Its own first, then those of the records that were merged into it."""
    query = """SELECT record_id FROM subjects WHERE key = ?1
        UNION ALL SELECT record_id FROM aliases WHERE subject_key = ?1"""
    return [record_id for (record_id,) in connection.execute(query, (key,))]


def subject_keys(connection: Connection, record_ids: Iterable[str]) -> list[int]:
    query = """SELECT key FROM subjects WHERE record_id = ?1
        UNION ALL SELECT subject_key FROM aliases WHERE record_id = ?1"""
    return list(dict.fromkeys(key for it in record_ids for (key,) in connection.execute(query, (it,))))


def owner_id(connection: Connection, sample_key: int) -> str:
    """The typed id of the sample's subject. It holds for every format."""
    query = "SELECT id FROM subjects JOIN samples ON subject_key = subjects.key WHERE samples.key = ?"
    return connection.execute(query, (sample_key,)).fetchone()[0]


def add_aliases(connection: Connection, key: int, record_ids: Iterable[str]) -> None:
    """Ids that name a subject already are passed over."""
    unknown = [(it, key) for it in record_ids if not subject_keys(connection, [it])]
    connection.executemany("INSERT INTO aliases VALUES (?, ?)", unknown)


def move_sample(connection: Connection, sample_key: int, subject_key: int) -> None:
    (owner,) = connection.execute("SELECT subject_key FROM samples WHERE key = ?", (sample_key,)).fetchone()
    copies.pass_on(connection, owner, subject_key)
    connection.execute("UPDATE samples SET subject_key = ? WHERE key = ?", (subject_key, sample_key))
    # A new entry, since running programs notice no update.
    removal = "DELETE FROM index_entries WHERE sample_key = ? RETURNING version, code"
    for version, code in connection.execute(removal, (sample_key,)).fetchall():
        insert = "INSERT INTO index_entries (sample_key, subject_key, version, code) VALUES (?, ?, ?, ?)"
        connection.execute(insert, (sample_key, subject_key, version, code))


def join(connection: Connection, kept_key: int, absorbed_key: int) -> None:
    """Everything of the absorbed record goes to the kept one, except its id."""
    keys = {"kept": kept_key, "absorbed": absorbed_key}
    record_ids = of_subject(connection, absorbed_key)
    for (key,) in connection.execute(
        "SELECT key FROM samples WHERE subject_key = :absorbed", keys
    ).fetchall():
        move_sample(connection, key, kept_key)
    copies.inherit(connection, absorbed_key, kept_key)
    connection.execute("UPDATE consents SET subject_key = :kept WHERE subject_key = :absorbed", keys)
    for table, more in (("different_pairs", ""), ("duplicate_flags", ", score")):
        other = "first_key + second_key - :absorbed"
        connection.execute(
            f"""INSERT OR IGNORE INTO {table} SELECT min(:kept, {other}), max(:kept, {other}){more}
            FROM {table} WHERE (first_key = :absorbed OR second_key = :absorbed) AND {other} != :kept""",
            keys,
        )
    connection.execute(
        """DELETE FROM duplicate_flags WHERE (first_key = :kept OR second_key = :kept)
        AND (first_key, second_key) IN (SELECT first_key, second_key FROM different_pairs)""",
        keys,
    )
    # A differing name goes to the notes: nothing typed is lost.
    connection.execute(
        """UPDATE subjects SET created_at = min(subjects.created_at, old.created_at),
        name = iif(subjects.name = '', old.name, subjects.name),
        folded_name = iif(subjects.name = '', old.folded_name, subjects.folded_name),
        notes = concat_ws(char(10), nullif(subjects.notes, ''), nullif(nullif(old.notes, subjects.notes), ''),
            iif(subjects.name IN ('', old.name), NULL, nullif(old.name, '')))
        FROM subjects AS old WHERE subjects.key = :kept AND old.key = :absorbed""",
        keys,
    )
    subjects.remove(connection, absorbed_key)
    add_aliases(connection, kept_key, record_ids)
