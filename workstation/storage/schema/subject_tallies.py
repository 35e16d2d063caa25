"""What the table of subjects is sorted by, in one narrow row each, which triggers keep true."""

_TALLY = """SELECT
    count(*),
    coalesce(sum(DISTINCT iif(status != 'failed' AND review_state != 'rejected',
        CASE side WHEN 'left' THEN 1 WHEN 'right' THEN 2 END, NULL)), 0),
    max(coalesce(unixepoch(coalesce(max(created_at),
            (SELECT created_at FROM subjects WHERE key = tallies.subject_key))), 0),
        coalesce((SELECT max((SELECT at_ms FROM check_ins WHERE attendee_key = attendees.key AND is_arrival
            ORDER BY at_ms DESC LIMIT 1)) FROM attendees WHERE subject_key = tallies.subject_key), 0) / 1000)
    FROM samples WHERE subject_key = tallies.subject_key"""
_RECOUNT = f"UPDATE tallies SET (sample_count, sides, last_visit_s) = ({_TALLY})"
_OWNER = "(SELECT subject_key FROM attendees WHERE key = {}.attendee_key)"
_BOTH_OWNERS = "subject_key IN (old.subject_key, new.subject_key)"


def _recounting(name: str, event: str, condition: str) -> str:
    return f"CREATE TRIGGER tally_{name} AFTER {event} BEGIN {_RECOUNT} WHERE {condition}; END"


STATEMENTS: tuple[str, ...] = (
    # In `sides`, 1 is a left hand and 2 a right one. The last visit counts from 1970 in UTC.
    """CREATE TABLE tallies (
        subject_key INTEGER PRIMARY KEY REFERENCES subjects ON DELETE CASCADE,
        sample_count INTEGER NOT NULL DEFAULT 0,
        sides INTEGER NOT NULL DEFAULT 0,
        last_visit_s INTEGER NOT NULL DEFAULT 0)""",
    "INSERT INTO tallies (subject_key) SELECT key FROM subjects ORDER BY key",
    _RECOUNT,
    f"""CREATE TRIGGER tally_new_subject AFTER INSERT ON subjects BEGIN
        INSERT INTO tallies (subject_key) VALUES (new.key);
        {_RECOUNT} WHERE subject_key = new.key;
    END""",
    _recounting("redated_subject", "UPDATE OF created_at ON subjects", "subject_key = new.key"),
    _recounting("new_sample", "INSERT ON samples", "subject_key = new.subject_key"),
    _recounting("removed_sample", "DELETE ON samples", "subject_key = old.subject_key"),
    _recounting(
        "changed_sample",
        """UPDATE OF subject_key, side, status, review_state, created_at ON samples
        WHEN (old.subject_key, old.side, old.status, old.review_state = 'rejected', old.created_at)
        IS NOT (new.subject_key, new.side, new.status, new.review_state = 'rejected', new.created_at)""",
        _BOTH_OWNERS,
    ),
    _recounting("moved_attendee", "UPDATE OF subject_key ON attendees", _BOTH_OWNERS),
    _recounting("removed_attendee", "DELETE ON attendees", "subject_key = old.subject_key"),
    f"""CREATE TRIGGER tally_arrival AFTER INSERT ON check_ins WHEN new.is_arrival BEGIN
        UPDATE tallies SET last_visit_s = new.at_ms / 1000
        WHERE subject_key = {_OWNER.format("new")} AND last_visit_s < new.at_ms / 1000;
    END""",
    # A check-in that is past its retention period must not live on here.
    _recounting(
        "removed_check_in",
        "DELETE ON check_ins",
        f"subject_key = {_OWNER.format('old')} AND last_visit_s = old.at_ms / 1000",
    ),
)
