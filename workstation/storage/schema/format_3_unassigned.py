"""Format 3: a sample may have no subject. The search index still cannot hold such a one."""

STATEMENTS: tuple[str, ...] = (
    # SQLite's own way to drop NOT NULL. Making the table anew would cascade to every original.
    "PRAGMA writable_schema = ON",
    """UPDATE sqlite_schema SET sql = replace(sql, 'subject_key INTEGER NOT NULL', 'subject_key INTEGER')
        WHERE type = 'table' AND name = 'samples'""",
    "PRAGMA writable_schema = RESET",
    # The consent that a picture with no subject was imported under.
    """CREATE TABLE picture_consents (
        sample_key INTEGER PRIMARY KEY REFERENCES samples ON DELETE CASCADE,
        purpose TEXT NOT NULL,
        operator TEXT NOT NULL,
        given_at TEXT NOT NULL)""",
    # The other databases that a merge took such a picture from.
    """CREATE TABLE copy_pictures (
        sample_key INTEGER NOT NULL REFERENCES samples ON DELETE CASCADE,
        copy_key INTEGER NOT NULL REFERENCES copies ON DELETE CASCADE,
        PRIMARY KEY (sample_key, copy_key)) WITHOUT ROWID""",
    "CREATE INDEX copy_pictures_by_copy ON copy_pictures (copy_key)",
)
