"""A log that says what changed, and can be searched."""

STATEMENTS: tuple[str, ...] = (
    # Every search reads one of these and nothing else, in the order of time. See audit_search.py.
    "CREATE INDEX audit_by_action_and_time ON audit (action, at)",
    "CREATE INDEX audit_by_operator ON audit (operator, action, at)",
    """CREATE INDEX audit_by_record ON audit (record_id, at, key, action, operator)
        WHERE record_id IS NOT NULL""",
    """CREATE INDEX audit_by_other_record ON audit (other_record_id, at, key, action, operator)
        WHERE other_record_id IS NOT NULL""",
    # The padding pushes the JSON onto pages of its own, which deletion zeroes whole. See traces.py.
    """CREATE TABLE audit_changes (
        entry_key INTEGER PRIMARY KEY REFERENCES audit ON DELETE CASCADE,
        padding BLOB NOT NULL DEFAULT (zeroblob(4096)),
        changes TEXT NOT NULL)""",
    # Records whose own text named somebody when that person was erased. Their edits log no text.
    "CREATE TABLE records_naming_erased (record_id TEXT PRIMARY KEY) WITHOUT ROWID",
)
