"""Queries on who has a name, among the subjects and on the roster."""

import re

from workstation.storage.database import Connection

_TABLES = ("subjects", "roster")
_MOST_SOUGHT_WORDS = 8


def ids_by_name(connection: Connection, name: str) -> list[str]:
    """Of those with this whole name, whatever the letter case, punctuation and order of its words."""
    if not (words := _words(name.casefold())):
        return []
    sought = words[:_MOST_SOUGHT_WORDS]
    holds = " AND ".join(f"instr(folded_name, ?{number})" for number in range(1, len(sought) + 1))
    query = " UNION ALL ".join(f"SELECT id, folded_name FROM {table} WHERE {holds}" for table in _TABLES)
    rows = connection.execute(query, sought)
    return sorted({subject_id for subject_id, listed in rows if _words(listed) == words})


def _words(name: str) -> list[str]:
    return sorted(filter(None, re.split(r"[\s,.'’-]+", name)))
