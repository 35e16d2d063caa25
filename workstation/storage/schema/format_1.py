"""The tables of Crease 0.1. Released, so never to be changed."""

# AUTOINCREMENT: a key that another program still holds must never come to mean another person.
# record_id is random, so that it names a record across databases and says nothing about it.
STATEMENTS = (
    """CREATE TABLE subjects (
        key INTEGER PRIMARY KEY AUTOINCREMENT,
        record_id TEXT NOT NULL UNIQUE DEFAULT (lower(hex(randomblob(16)))),
        id TEXT NOT NULL UNIQUE,
        folded_id TEXT NOT NULL,
        name TEXT NOT NULL DEFAULT '',
        folded_name TEXT NOT NULL DEFAULT '',
        notes TEXT NOT NULL DEFAULT '',
        created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')))""",
    "CREATE INDEX subjects_in_order ON subjects (folded_id, id, folded_name)",
    """CREATE TABLE consents (
        key INTEGER PRIMARY KEY AUTOINCREMENT,
        subject_key INTEGER NOT NULL REFERENCES subjects ON DELETE CASCADE,
        purpose TEXT NOT NULL,
        operator TEXT NOT NULL,
        given_at TEXT NOT NULL)""",
    "CREATE INDEX consents_by_subject ON consents (subject_key)",
    """CREATE TABLE samples (
        key INTEGER PRIMARY KEY AUTOINCREMENT,
        record_id TEXT NOT NULL UNIQUE DEFAULT (lower(hex(randomblob(16)))),
        subject_key INTEGER NOT NULL REFERENCES subjects ON DELETE CASCADE,
        created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
        sha256 BLOB UNIQUE,
        file_name TEXT NOT NULL,
        labels TEXT NOT NULL,
        finder TEXT NOT NULL,
        version INTEGER NOT NULL DEFAULT 0,
        status TEXT NOT NULL DEFAULT 'failed' CHECK (status IN ('ok', 'doubtful', 'failed')),
        doubts TEXT NOT NULL DEFAULT '',
        quality REAL NOT NULL DEFAULT 0,
        side TEXT CHECK (side IN ('left', 'right')),
        review_state TEXT NOT NULL DEFAULT 'none'
            CHECK (review_state IN ('none', 'queued', 'accepted', 'rejected')),
        review_reason TEXT NOT NULL DEFAULT '')""",
    "CREATE INDEX samples_by_subject ON samples (subject_key)",
    "CREATE INDEX samples_by_version ON samples (version)",
    "CREATE INDEX samples_to_review ON samples (quality) WHERE review_state = 'queued'",
    # It holds all that the queue asks for: visiting 100,000 rows out of order takes over a second.
    """CREATE INDEX samples_worst_first
        ON samples (status != 'failed', status = 'ok', quality, key, review_state, status)""",
    # The padding pushes the image onto pages of its own, which deletion zeroes whole. See traces.py.
    """CREATE TABLE originals (
        sample_key INTEGER PRIMARY KEY REFERENCES samples ON DELETE CASCADE,
        padding BLOB NOT NULL DEFAULT (zeroblob(4096)),
        image BLOB NOT NULL)""",
    """CREATE TABLE corrections (
        sample_key INTEGER PRIMARY KEY REFERENCES samples ON DELETE CASCADE,
        overrides TEXT NOT NULL)""",
    """CREATE TABLE templates (
        sample_key INTEGER PRIMARY KEY REFERENCES samples ON DELETE CASCADE,
        template BLOB NOT NULL)""",
    # Narrow, so that loading the index decrypts little else. Rows are added and deleted, never
    # updated: then two growing numbers tell any program what it has missed.
    """CREATE TABLE index_entries (
        entry INTEGER PRIMARY KEY AUTOINCREMENT,
        sample_key INTEGER NOT NULL UNIQUE REFERENCES samples ON DELETE CASCADE,
        subject_key INTEGER NOT NULL,
        version INTEGER NOT NULL,
        code BLOB NOT NULL)""",
    """CREATE TABLE index_removals (
        removal INTEGER PRIMARY KEY AUTOINCREMENT,
        entry INTEGER NOT NULL,
        sample_key INTEGER NOT NULL,
        version INTEGER NOT NULL)""",
    """CREATE TRIGGER note_index_removal AFTER DELETE ON index_entries BEGIN
        INSERT INTO index_removals (entry, sample_key, version)
        VALUES (old.entry, old.sample_key, old.version);
    END""",
    # Here and not in the settings, since a path or a consent note may name people.
    "CREATE TABLE unfinished_import (plan TEXT NOT NULL)",
    "CREATE TABLE policy (name TEXT PRIMARY KEY, value NOT NULL)",
    # People who are expected at the desk. A new subject takes its name from here.
    """CREATE TABLE roster (
        id TEXT PRIMARY KEY,
        name TEXT NOT NULL DEFAULT '',
        folded_id TEXT NOT NULL DEFAULT '',
        folded_name TEXT NOT NULL DEFAULT '')""",
    "CREATE INDEX roster_in_order ON roster (folded_id, id, folded_name)",
    """CREATE TABLE different_pairs (
        first_key INTEGER NOT NULL REFERENCES subjects ON DELETE CASCADE,
        second_key INTEGER NOT NULL REFERENCES subjects ON DELETE CASCADE,
        PRIMARY KEY (first_key, second_key), CHECK (first_key < second_key)) WITHOUT ROWID""",
    "CREATE INDEX different_by_second ON different_pairs (second_key)",
    """CREATE TABLE duplicate_flags (
        first_key INTEGER NOT NULL REFERENCES subjects ON DELETE CASCADE,
        second_key INTEGER NOT NULL REFERENCES subjects ON DELETE CASCADE,
        score REAL NOT NULL,
        PRIMARY KEY (first_key, second_key), CHECK (first_key < second_key)) WITHOUT ROWID""",
    "CREATE INDEX flags_by_second ON duplicate_flags (second_key)",
    # The record ids that a subject had before its records were merged.
    """CREATE TABLE aliases (
        record_id TEXT PRIMARY KEY,
        subject_key INTEGER NOT NULL REFERENCES subjects ON DELETE CASCADE) WITHOUT ROWID""",
    "CREATE INDEX aliases_by_subject ON aliases (subject_key)",
    # The record ids of erased subjects and of their samples.
    "CREATE TABLE tombstones (key INTEGER PRIMARY KEY AUTOINCREMENT, record_id TEXT NOT NULL UNIQUE)",
    # People appear by record id alone, and the outcome is a word from a fixed list.
    """CREATE TABLE audit (
        key INTEGER PRIMARY KEY AUTOINCREMENT,
        at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
        operator TEXT NOT NULL,
        action TEXT NOT NULL,
        outcome TEXT NOT NULL,
        record_id TEXT,
        other_record_id TEXT)""",
    "CREATE INDEX audit_by_action ON audit (action)",
    # Backups and exports. Keys only grow, so the last keys say whom a copy of everything holds.
    """CREATE TABLE copies (
        key INTEGER PRIMARY KEY,
        kind TEXT NOT NULL,
        path BLOB NOT NULL,
        made_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
        last_subject_key INTEGER NOT NULL,
        last_sample_key INTEGER NOT NULL)""",
    """CREATE TABLE copy_subjects (
        subject_key INTEGER NOT NULL REFERENCES subjects ON DELETE CASCADE,
        copy_key INTEGER NOT NULL REFERENCES copies ON DELETE CASCADE,
        PRIMARY KEY (subject_key, copy_key)) WITHOUT ROWID""",
    "CREATE INDEX copy_subjects_by_copy ON copy_subjects (copy_key)",
)
