"""Hashing passwords with Argon2id, and how long an account waits after wrong ones."""

import unicodedata
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from argon2 import PasswordHasher

FREE_FAILURES = 2  # slips of the finger
FIRST_DELAY_S = 5
LONGEST_DELAY_S = 900  # anyone can cause it, so it must not shut a colleague out for the day


def hash_of(password: str) -> str:
    return _hasher().hash(_encoded(password))


def matches(password: str, password_hash: str) -> bool:
    from argon2.exceptions import InvalidHashError, VerificationError

    try:
        return _hasher().verify(password_hash, _encoded(password))
    except (VerificationError, InvalidHashError):
        return False


def delay_s(failures: int) -> int:
    """It doubles with each."""
    doublings = failures - FREE_FAILURES - 1
    return 0 if doublings < 0 else min(FIRST_DELAY_S << doublings, LONGEST_DELAY_S)


def _hasher() -> "PasswordHasher":
    from argon2 import PasswordHasher  # most starts need none

    return PasswordHasher()


def _encoded(password: str) -> bytes:
    """Keyboards differ in how they compose accents."""
    return unicodedata.normalize("NFC", password).encode(errors="backslashreplace")
