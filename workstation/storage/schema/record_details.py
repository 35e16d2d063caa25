"""A roster's other columns, and alerts.

No index holds a value: each would keep stale copies of its own. See people/traces.py.
"""

STATEMENTS: tuple[str, ...] = (
    # The name tells columns apart across rosters and databases. The title is as it was last written.
    """CREATE TABLE field_columns (
        key INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL UNIQUE,
        title TEXT NOT NULL,
        place INTEGER NOT NULL,
        is_month_first INTEGER NOT NULL DEFAULT 0)""",
    # A column's values lie together, so that sorting by it decrypts no other.
    """CREATE TABLE field_values (
        column_key INTEGER NOT NULL REFERENCES field_columns ON DELETE CASCADE,
        subject_key INTEGER NOT NULL REFERENCES subjects ON DELETE CASCADE,
        sort_key TEXT NOT NULL,
        value TEXT NOT NULL,
        PRIMARY KEY (column_key, subject_key)) WITHOUT ROWID""",
    "CREATE INDEX field_values_by_subject ON field_values (subject_key)",
    # All of a subject's values in one narrow row, for searching.
    """CREATE TABLE field_texts (
        subject_key INTEGER PRIMARY KEY REFERENCES subjects ON DELETE CASCADE,
        folded TEXT NOT NULL)""",
    """CREATE TABLE alerts (
        subject_key INTEGER PRIMARY KEY REFERENCES subjects ON DELETE CASCADE,
        alert TEXT NOT NULL)""",
    # What the roster says beside a name. A new subject takes it from here. The fields are JSON, by name.
    """CREATE TABLE roster_details (
        id TEXT PRIMARY KEY,
        alert TEXT NOT NULL,
        folded TEXT NOT NULL,
        fields TEXT NOT NULL) WITHOUT ROWID""",
)
