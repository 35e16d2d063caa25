"""Queries on pairs of subjects who may be one person, and on the samples that screening compares."""

from workstation.storage.database import Connection


def flag(connection: Connection, one_key: int, other_key: int, score: float) -> None:
    """Keeps the pair's highest score. A pair that was judged different, or is gone, is not flagged."""
    if not are_different(connection, one_key, other_key):
        connection.execute(
            """INSERT INTO duplicate_flags SELECT first.key, second.key, ?
            FROM subjects first, subjects second WHERE first.key = ? AND second.key = ?
            ON CONFLICT DO UPDATE SET score = max(score, excluded.score)""",
            (score, *sorted((one_key, other_key))),
        )


def unflag(connection: Connection, one_key: int, other_key: int) -> None:
    delete = "DELETE FROM duplicate_flags WHERE first_key = ? AND second_key = ?"
    connection.execute(delete, sorted((one_key, other_key)))


def flagged(connection: Connection) -> list[tuple[int, int, float]]:
    """Two subject keys and their score, the most alike first."""
    query = "SELECT first_key, second_key, score FROM duplicate_flags ORDER BY score DESC"
    return connection.execute(query).fetchall()


def mark_different(connection: Connection, one_key: int, other_key: int) -> None:
    unflag(connection, one_key, other_key)
    connection.execute("INSERT OR IGNORE INTO different_pairs VALUES (?, ?)", sorted((one_key, other_key)))


def are_different(connection: Connection, one_key: int, other_key: int) -> bool:
    query = "SELECT 1 FROM different_pairs WHERE first_key = ? AND second_key = ?"
    return connection.execute(query, sorted((one_key, other_key))).fetchone() is not None


def flag_sample(connection: Connection, sample_key: int, reason: str) -> None:
    """It waits in Review until it is judged."""
    update = "UPDATE samples SET review_state = 'queued', review_reason = ? WHERE key = ?"
    connection.execute(update, (reason, sample_key))


def last_entry(connection: Connection) -> int:
    return connection.execute("SELECT coalesce(max(entry), 0) FROM index_entries").fetchone()[0]


def last_subject_key(connection: Connection) -> int:
    return connection.execute("SELECT coalesce(max(key), 0) FROM subjects").fetchone()[0]


def subjects_since(connection: Connection, entry: int, limit: int) -> dict[int, int]:
    """Subject keys, by the samples that have joined the search index after this entry."""
    query = "SELECT sample_key, subject_key FROM index_entries WHERE entry > ? LIMIT ?"
    return dict(connection.execute(query, (entry, limit)))


def searched_samples(connection: Connection, subject_key: int, limit_a_side: int) -> list[int]:
    """The latest of each hand that have a template and are not rejected."""
    query = """SELECT key FROM (
        SELECT key, row_number() OVER (PARTITION BY side ORDER BY key DESC) AS place FROM samples
        WHERE subject_key = ? AND status != 'failed' AND review_state != 'rejected') WHERE place <= ?"""
    return [key for (key,) in connection.execute(query, (subject_key, limit_a_side))]


def searched_pairs(connection: Connection) -> list[tuple[int, int]]:
    """Every searched sample's key, with its subject's."""
    return connection.execute("SELECT sample_key, subject_key FROM index_entries").fetchall()
