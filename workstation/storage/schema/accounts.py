"""The accounts of those who work at the desk. While there is none, accounts are off."""

STATEMENTS: tuple[str, ...] = (
    """CREATE TABLE accounts (
        folded_name TEXT PRIMARY KEY,
        name TEXT NOT NULL,
        role TEXT NOT NULL CHECK (role IN ('operator', 'supervisor')),
        password_hash TEXT NOT NULL,
        failures INTEGER NOT NULL,
        failed_at_s REAL NOT NULL) WITHOUT ROWID""",
)
