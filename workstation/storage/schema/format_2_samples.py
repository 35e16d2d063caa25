"""Format 2: what a sample is flagged for, as codes, and whether it is known to be its subject's."""

# Format 1 kept these sentences where a rejection has the operator's reason.
STATEMENTS: tuple[str, ...] = (
    "ALTER TABLE samples ADD COLUMN flags TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE samples ADD COLUMN is_vouched INTEGER NOT NULL DEFAULT 1",
    """UPDATE samples SET review_reason = '', flags = trim(
        iif(instr(review_reason, 'This hand looks like another subject'), 'duplicate ', '')
        || iif(instr(review_reason, 'This hand does not match the subject'), 'mismatch ', '')
        || iif(instr(review_reason, 'This is the subject''s other hand'), 'other_hand ', '')
        || iif(instr(review_reason, 'Its template could not be rebuilt'), 'not_rebuilt', ''))
        WHERE review_state != 'rejected' AND review_reason != ''""",
    # A rejection overwrote the flags, and a failed sample was never checked.
    """UPDATE samples SET is_vouched = 0 WHERE instr(flags, 'mismatch') OR instr(flags, 'other_hand')
        OR review_state = 'rejected' OR (status = 'failed' AND review_state != 'accepted')""",
)
