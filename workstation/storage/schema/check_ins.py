"""Check-ins: who came to the desk, when, and on what proof."""

_CLAIM_LISTED = """UPDATE attendees SET subject_key = new.key, record_id = new.record_id
    WHERE key IN (SELECT attendee_key FROM listed_attendees WHERE id = new.id) AND +subject_key IS NULL"""

STATEMENTS: tuple[str, ...] = (
    # Whom check-ins belong to: one record of a subject or, with no subject, a person on the roster.
    # A merge or an enrollment changes this row, and none of the check-ins.
    """CREATE TABLE attendees (
        key INTEGER PRIMARY KEY AUTOINCREMENT,
        subject_key INTEGER REFERENCES subjects ON DELETE CASCADE,
        record_id TEXT)""",
    "CREATE INDEX attendees_by_subject ON attendees (subject_key)",
    "CREATE INDEX attendees_by_record ON attendees (record_id)",
    # Of those who came before they were enrolled. With a foreign key, SQLite would empty this table row by
    # row, and leave stale copies in its first page.
    """CREATE TABLE listed_attendees (
        attendee_key INTEGER PRIMARY KEY,
        id TEXT NOT NULL,
        name TEXT NOT NULL,
        folded_id TEXT NOT NULL,
        folded_name TEXT NOT NULL)""",
    "CREATE INDEX listed_attendees_by_id ON listed_attendees (id)",
    """CREATE TRIGGER forget_listed_attendee AFTER DELETE ON attendees BEGIN
        DELETE FROM listed_attendees WHERE attendee_key = old.key;
    END""",
    f"CREATE TRIGGER claim_check_ins_of_new_subject AFTER INSERT ON subjects BEGIN {_CLAIM_LISTED}; END",
    # A record that changes its name with its id had been enrolled under somebody else's.
    f"""CREATE TRIGGER claim_check_ins_of_new_id AFTER UPDATE OF id ON subjects WHEN new.id != old.id BEGIN
        UPDATE attendees SET subject_key = NULL, record_id = NULL
        WHERE old.name NOT IN ('', new.name) AND new.name != '' AND subject_key = new.key
        AND key IN (SELECT attendee_key FROM listed_attendees WHERE id = old.id);
        {_CLAIM_LISTED};
    END""",
    """CREATE TRIGGER follow_record_id AFTER UPDATE OF record_id ON subjects BEGIN
        UPDATE attendees SET record_id = new.record_id
        WHERE subject_key = new.key AND record_id = old.record_id;
    END""",
    # at_ms counts from 1970 in UTC. The indexes hold all that filters and counts ask for.
    """CREATE TABLE check_ins (
        key INTEGER PRIMARY KEY,
        attendee_key INTEGER NOT NULL REFERENCES attendees ON DELETE CASCADE,
        at_ms INTEGER NOT NULL,
        is_arrival INTEGER NOT NULL,
        how TEXT NOT NULL,
        operator TEXT NOT NULL)""",
    "CREATE INDEX check_ins_by_time ON check_ins (at_ms, attendee_key, is_arrival)",
    "CREATE INDEX check_ins_by_attendee ON check_ins (attendee_key, at_ms, is_arrival)",
    "CREATE INDEX refusals_by_time ON check_ins (at_ms, attendee_key) WHERE is_arrival = 0",
    # The padding pushes the words onto a page of their own, which deletion zeroes whole.
    """CREATE TABLE check_in_reasons (
        check_in_key INTEGER PRIMARY KEY REFERENCES check_ins ON DELETE CASCADE,
        padding BLOB NOT NULL DEFAULT (zeroblob(4096)),
        reason TEXT NOT NULL)""",
)
