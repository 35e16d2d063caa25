"""Queries on the one import that waits to be resumed."""

import json
from typing import Any

from workstation.storage.database import Connection


def plan(connection: Connection) -> dict[str, Any] | None:
    row = connection.execute("SELECT plan FROM unfinished_import").fetchone()
    return json.loads(row[0]) if row else None


def set_plan(connection: Connection, plan: dict[str, Any] | None) -> None:
    connection.execute("DELETE FROM unfinished_import")
    if plan is not None:
        connection.execute("INSERT INTO unfinished_import VALUES (?)", (json.dumps(plan),))
