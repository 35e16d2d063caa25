"""Format 2: what a sample is flagged for, as codes."""

STATEMENTS: tuple[str, ...] = ()
