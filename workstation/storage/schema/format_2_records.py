"""Format 2: merges that can be undone, and a log that stays true to its time."""

STATEMENTS: tuple[str, ...] = ()
