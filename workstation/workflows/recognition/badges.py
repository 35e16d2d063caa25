"""Which id is on a badge. A reader presses keys, and the computer's layout decides what they type."""

import re
from dataclasses import dataclass

_AZERTY_DIGITS = "&é\"'(-è_çà"
_US_FOR_AZERTY = str.maketrans(_AZERTY_DIGITS + "qwazQWAZ,?)°", "1234567890" + "azqwAZQWmM-_")
_SPOILT_BY_AZERTY = re.compile(rf"[A-Za-z,?)°]*[{re.escape(_AZERTY_DIGITS)}]{{2,}}[A-Z?]*")
_PLAIN_ID = re.compile(r"[A-Za-z0-9._/-]+")
_DIGIT = re.compile(r"[0-9]")


@dataclass(frozen=True)
class Badge:
    typed: str
    by_place: str  # what the same keys type on a US keyboard
    may_be_typist: bool = False


def us_reading(typed: str) -> str:
    """From the text alone, for keys whose places are unknown. Only AZERTY's digits can be told so."""
    return typed.translate(_US_FOR_AZERTY) if _SPOILT_BY_AZERTY.fullmatch(typed) else typed


def readings(badge: Badge) -> tuple[str, ...]:
    """One id, or two: that of a reader set to a US keyboard, then that of one set to the layout."""
    by_place = us_reading(badge.typed) if badge.by_place == badge.typed else badge.by_place
    # Only a reader that knows the layout presses Shift for every digit.
    has_shifted_digits = _DIGIT.search(badge.typed) and not _DIGIT.search(by_place)
    if by_place == badge.typed or (has_shifted_digits and _PLAIN_ID.fullmatch(badge.typed)):
        return (badge.typed,)
    return by_place, badge.typed


class BadgeReader:
    """Learns from the operator how the reader is set.

    Who is enrolled cannot tell that: Y12 and Z12 may be two people, one of them new.
    """

    def __init__(self) -> None:
        self._is_set_to_us = False
        self._kinds_right_as_typed: set[tuple[bool, bool]] = set()

    def id_on(self, badge: Badge) -> str | None:
        """None if the operator must choose among the readings."""
        possible = readings(badge)
        if len(possible) == 1 or _kind(badge) in self._kinds_right_as_typed:
            return badge.typed
        return possible[0] if self._is_set_to_us and not badge.may_be_typist else None

    def learn(self, badge: Badge, chosen_id: str) -> None:
        if chosen_id == badge.typed:
            self._kinds_right_as_typed.add(_kind(badge))
        elif not badge.may_be_typist:
            self._is_set_to_us = True
            self._kinds_right_as_typed.clear()


def _kind(badge: Badge) -> tuple[bool, bool]:
    """An answer under a Latin layout does not hold after a switch to another script."""
    return badge.typed.isascii(), badge.may_be_typist
