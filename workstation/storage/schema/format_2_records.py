"""Format 2: merges that can be undone, and a log that stays true to its time."""

STATEMENTS: tuple[str, ...] = (
    # Two records that became this subject, and as JSON what it takes to part them. See joins.py.
    """CREATE TABLE joins (
        key INTEGER PRIMARY KEY AUTOINCREMENT,
        subject_key INTEGER NOT NULL REFERENCES subjects ON DELETE CASCADE,
        joined_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
        padding BLOB NOT NULL DEFAULT (zeroblob(4096)),
        before TEXT NOT NULL)""",
    "CREATE INDEX joins_by_subject ON joins (subject_key)",
    # Records that were parted again, which older copies still hold as one. It outlasts an erasure.
    """CREATE TABLE separations (
        record_id TEXT NOT NULL,
        other_record_id TEXT NOT NULL,
        PRIMARY KEY (record_id, other_record_id)) WITHOUT ROWID""",
    # The id and name that a record had up to an entry of the audit log.
    """CREATE TABLE former_names (
        key INTEGER PRIMARY KEY AUTOINCREMENT,
        subject_key INTEGER NOT NULL REFERENCES subjects ON DELETE CASCADE,
        record_id TEXT NOT NULL,
        last_entry INTEGER NOT NULL,
        id TEXT NOT NULL,
        name TEXT NOT NULL)""",
    "CREATE INDEX former_names_by_subject ON former_names (subject_key)",
    "CREATE INDEX former_names_by_record ON former_names (record_id, last_entry)",
)
