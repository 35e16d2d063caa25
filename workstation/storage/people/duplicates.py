"""Queries on pairs of subjects who may be one person."""

from workstation.storage.database import Connection


def flag(connection: Connection, one_key: int, other_key: int, score: float) -> None:
    """Keeps the pair's highest score, also if it was judged different. A pair that is gone is passed over."""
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


def score(connection: Connection, one_key: int, other_key: int) -> float:
    """0 if the pair is not flagged."""
    query = "SELECT total(score) FROM duplicate_flags WHERE first_key = ? AND second_key = ?"
    return connection.execute(query, sorted((one_key, other_key))).fetchone()[0]


def flagged_with(connection: Connection, subject_key: int) -> list[int]:
    query = """SELECT second_key FROM duplicate_flags WHERE first_key = :key
        UNION SELECT first_key FROM duplicate_flags WHERE second_key = :key"""
    return [key for (key,) in connection.execute(query, {"key": subject_key})]


def mark_different(connection: Connection, one_key: int, other_key: int) -> None:
    connection.execute("INSERT OR IGNORE INTO different_pairs VALUES (?, ?)", sorted((one_key, other_key)))


def unscored_different_pairs(connection: Connection) -> list[tuple[int, int]]:
    query = """SELECT first_key, second_key FROM different_pairs
        EXCEPT SELECT first_key, second_key FROM duplicate_flags"""
    return connection.execute(query).fetchall()


def are_different(connection: Connection, one_key: int, other_key: int) -> bool:
    query = "SELECT 1 FROM different_pairs WHERE first_key = ? AND second_key = ?"
    return connection.execute(query, sorted((one_key, other_key))).fetchone() is not None
