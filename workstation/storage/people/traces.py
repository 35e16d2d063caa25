"""Overwriting stale copies of an id, a name, fields and an alert.

`secure_delete` zeroes a deleted entry, but not the copy that SQLite may have left in the unused middle
of a page when it last rearranged it. Such pages hold the entry's neighbours, so rewriting those
overwrites the copies, at a cost that does not grow with the database.
"""

from workstation.storage.database import Connection

_NEIGHBOURS = 300  # on each side: more than a page of short ids


def overwrite(connection: Connection, subject_id: str) -> None:
    """After the id has left the tables."""
    near = _neighbours(connection, "subjects", "id, folded_id, key", subject_id)
    # No real id holds a control character.
    set_aside = "UPDATE subjects SET id = char(1) || key, folded_id = '' WHERE key = ?"
    connection.executemany(set_aside, [row[2:] for row in near])
    connection.executemany("UPDATE subjects SET id = ?, folded_id = ? WHERE key = ?", near)
    listed = _neighbours(connection, "roster", "id, name, folded_id, folded_name", subject_id)
    connection.executemany("DELETE FROM roster WHERE id = ?", [row[:1] for row in listed])
    connection.executemany("INSERT INTO roster VALUES (?, ?, ?, ?)", listed)
    _rewrite_around(connection, "roster_details", "id", subject_id)


def overwrite_details(connection: Connection, subject_key: int) -> None:
    """After the subject has left the tables."""
    for table in ("alerts", "field_texts", "tallies"):
        _rewrite_around(connection, table, "subject_key", subject_key)
    for (column_key,) in connection.execute("SELECT key FROM field_columns").fetchall():
        _rewrite_around(connection, "field_values", "column_key, subject_key", column_key, subject_key)


def _rewrite_around(connection: Connection, table: str, primary_key: str, *gone: object) -> None:
    """For a table that is stored in the order of this key, which its rows begin with."""
    places = ", ".join("?" * len(gone))
    rows = []
    for side, direction in (("<", "DESC"), (">=", "ASC")):
        order = ", ".join(f"{column} {direction}" for column in primary_key.split(","))
        query = f"SELECT * FROM {table} WHERE ({primary_key}) {side} ({places}) ORDER BY {order} LIMIT ?"
        rows += connection.execute(query, (*gone, _NEIGHBOURS))
    if rows:
        delete = f"DELETE FROM {table} WHERE ({primary_key}) = ({places})"
        connection.executemany(delete, [row[: len(gone)] for row in rows])
        connection.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", sorted(rows))


def _neighbours(
    connection: Connection, table: str, columns: str, subject_id: str
) -> list[tuple[object, ...]]:
    rows = set()
    for order, value in (("id", subject_id), ("folded_id", subject_id.casefold())):
        for side, direction in (("<", "DESC"), (">=", "ASC")):
            query = (
                f"SELECT {columns} FROM {table} WHERE {order} {side} ? ORDER BY {order} {direction} LIMIT ?"
            )
            rows.update(connection.execute(query, (value, _NEIGHBOURS)))
    return sorted(rows)
