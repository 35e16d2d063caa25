"""Queries on people: who came, who was expected and did not, and who has no sample yet.

The roster says who is expected. Without one, it is those who had been enrolled by then.
"""

import json
from collections.abc import Sequence
from typing import Literal, get_args

from workstation.storage.check_ins import attendees, timeline
from workstation.storage.check_ins.records import Span, utc_text
from workstation.storage.database import Connection
from workstation.storage.people import roster, subjects

Group = Literal["came", "absent", "unenrolled"]
GROUPS: tuple[Group, ...] = get_args(Group)

_NO_LIMIT = -1
_ARRIVALS = "at_ms >= :start AND at_ms < :end AND is_arrival"
_AMONG_FEW = f"""attendees.key IN
    (SELECT attendee_key FROM check_ins INDEXED BY check_ins_by_time WHERE {_ARRIVALS})"""
_AMONG_MANY = f"""EXISTS (SELECT 1 FROM check_ins INDEXED BY check_ins_by_attendee
    WHERE attendee_key = attendees.key AND {_ARRIVALS})"""
_HAS_SAMPLE = """EXISTS (SELECT 1 FROM subjects CROSS JOIN samples ON subject_key = subjects.key
    WHERE subjects.id = expected.id)"""


def ids_holding(connection: Connection, words: Sequence[str]) -> list[str]:
    """Those whose id, name or fields hold every one of these folded words."""
    holds = " AND ".join(["instr(folded_id || ' ' || folded_name, ?)"] * len(words))
    query = f"SELECT id FROM {attendees.UNENROLLED} WHERE {holds}"
    came_unenrolled = [it for (it,) in connection.execute(query, words)]  # they may have left the roster
    known = subjects.holding(connection, words, _NO_LIMIT) + roster.holding(connection, words, _NO_LIMIT)
    return list(dict.fromkeys(known + came_unenrolled))


def attendee_keys(connection: Connection, ids: list[str]) -> list[int]:
    query = f"""SELECT attendees.key FROM json_each(?1) AS found CROSS JOIN subjects ON subjects.id = value
            CROSS JOIN attendees ON subject_key = subjects.key
        UNION ALL SELECT attendees.key FROM {attendees.UNENROLLED}
            WHERE listed.id IN (SELECT value FROM json_each(?1))"""
    return [key for (key,) in connection.execute(query, (json.dumps(ids),))]


def counts(connection: Connection, span: Span, among_ids: list[str] | None) -> dict[Group, int]:
    groups, values = _groups(connection, span, among_ids)
    counted = ", ".join(f"(SELECT count(*) FROM {it})" for it in GROUPS)
    return dict(zip(GROUPS, connection.execute(f"{groups} SELECT {counted}", values).fetchone(), strict=True))


def block(
    connection: Connection, group: Group, span: Span, among_ids: list[str] | None, after_id: str, limit: int
) -> list[str]:
    """Ids in order. For the next block, pass the last one."""
    groups, values = _groups(connection, span, among_ids)
    query = f"""{groups} SELECT id FROM {group} WHERE (folded_id, id) > (:folded_id, :id)
        ORDER BY folded_id, id LIMIT :limit"""
    values |= {"folded_id": after_id.casefold(), "id": after_id, "limit": limit}
    return [it for (it,) in connection.execute(query, values)]


def _groups(connection: Connection, span: Span, among_ids: list[str] | None) -> tuple[str, dict[str, object]]:
    """A WITH clause that names each group, and its parameters. Nobody is absent from an empty span."""
    start_ms, end_ms = span
    values: dict[str, object] = {"start": start_ms, "end": end_ms, "end_time": utc_text(end_ms)}
    expected = "roster WHERE 1" if roster.has_anybody(connection) else "subjects WHERE created_at < :end_time"
    has_come = _AMONG_FEW if timeline.has_few_arrivals(connection, span) else _AMONG_MANY
    if among_ids is not None:
        values["ids"] = json.dumps(among_ids)
        values["attendees"] = json.dumps(attendee_keys(connection, among_ids))
        expected += " AND id IN (SELECT value FROM json_each(:ids))"
        has_come += " AND attendees.key IN (SELECT value FROM json_each(:attendees))"
    clause = f"""WITH expected AS NOT MATERIALIZED (SELECT id, folded_id FROM {expected}),
        came AS MATERIALIZED (
            SELECT DISTINCT {attendees.ID} AS id, coalesce(subjects.folded_id, listed.folded_id) AS folded_id
            FROM attendees {attendees.NAMING} WHERE {has_come}),
        absent AS (SELECT * FROM expected WHERE :start < :end AND id NOT IN (SELECT id FROM came)),
        unenrolled AS (SELECT * FROM expected WHERE NOT {_HAS_SAMPLE})"""
    return clause, values
