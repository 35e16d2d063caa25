"""Queries that look for damage."""

from collections.abc import Iterator

from workstation.storage.database import Connection
from workstation.support.translation import tr

_MOST_LISTED = 20


def file_problems(connection: Connection) -> list[str]:
    """Every page's HMAC, then the structure of tables and indexes, then the links between rows."""
    if pages := connection.execute("PRAGMA cipher_integrity_check").fetchall():
        return [tr("Damaged: {finding}").format(finding=line) for (line,) in pages[:_MOST_LISTED]]
    lines = connection.execute(f"PRAGMA integrity_check({_MOST_LISTED})").fetchall()
    orphans = dict.fromkeys((row[0], row[2]) for row in connection.execute("PRAGMA foreign_key_check"))
    return [
        *(tr("Damaged: {finding}").format(finding=line) for (line,) in lines if line != "ok"),
        *(
            tr("The table {table} refers to {parent} that are gone.").format(table=table, parent=parent)
            for table, parent in orphans
        ),
    ]


def sample_count(connection: Connection) -> int:
    return connection.execute("SELECT count(*) FROM samples").fetchone()[0]


def originals(connection: Connection) -> Iterator[tuple[int, bytes | None, bytes | None]]:
    """Each sample's key, digest and image."""
    yield from connection.execute(
        "SELECT key, sha256, image FROM samples LEFT JOIN originals ON sample_key = key"
    )


def caches(
    connection: Connection, version: int
) -> Iterator[tuple[int, bool, bool, bytes | None, bytes | None]]:
    """Each current sample's key, whether it failed, whether it is kept from searches, its template and code.

    An index entry that names another subject or version has an empty code.
    """
    yield from connection.execute(
        """SELECT key, status = 'failed', review_state = 'rejected' OR s.subject_key IS NULL, template,
        iif(i.subject_key != s.subject_key OR i.version != s.version, x'', code) FROM samples AS s
        LEFT JOIN templates AS t ON t.sample_key = key LEFT JOIN index_entries AS i ON i.sample_key = key
        WHERE s.version = ?""",
        (version,),
    )
