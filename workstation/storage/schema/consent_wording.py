"""The consent wording that the desk remembers may name a person, so it goes with the last who gave it."""

STATEMENTS: tuple[str, ...] = (
    """CREATE TRIGGER forget_consent_wording AFTER DELETE ON consents
    WHEN old.purpose = (SELECT value FROM policy WHERE name = 'consent_wording') BEGIN
        DELETE FROM policy WHERE name = 'consent_wording'
        AND NOT EXISTS (SELECT 1 FROM consents WHERE purpose = old.purpose);
    END""",
)
