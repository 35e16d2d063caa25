"""Queries that note whom an exported list holds, so that an erasure names it."""

import json
from collections.abc import Collection

from workstation.storage.database import Connection


def narrow(connection: Connection, copy_key: int, subject_keys: Collection[int | None]) -> None:
    """A copy that was noted as one of everybody holds no sample, and only these subjects.

    None stands for people who are not enrolled. Any later subject may be one of them, so then the copy
    stays one of everybody.
    """
    connection.execute("UPDATE copies SET last_sample_key = 0 WHERE key = ?", (copy_key,))
    if None not in subject_keys:
        connection.execute("UPDATE copies SET last_subject_key = 0 WHERE key = ?", (copy_key,))
        insert = """INSERT OR IGNORE INTO copy_subjects SELECT key, ?1 FROM subjects
            WHERE key IN (SELECT value FROM json_each(?2))"""
        connection.execute(insert, (copy_key, json.dumps(list(subject_keys))))
