"""Overwriting stale copies of an id and a name in the indexes.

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
