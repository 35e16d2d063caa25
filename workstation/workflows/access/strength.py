"""Whether a new passphrase or password is easy to guess. It is advice: a weak one is never refused."""

import re
from typing import Literal

from workstation.support.translation import tr

Secret = Literal["passphrase", "password"]

# Whoever has a copy of the file can guess the passphrase without limit. A password is guessed with delays.
SOUND_LENGTH: dict[Secret, int] = {"passphrase": 12, "password": 8}
_RUNS = (
    "01234567890",
    "abcdefghijklmnopqrstuvwxyz",
    "qwertyuiop",
    "asdfghjkl",
    "zxcvbnm",
    "azerty",
    "qwertz",
)
_SHORTEST_RUN = 3
_FIRST_GUESSES = re.compile(
    r"p[a@]ssw[o0]rd|passphrase|letmein|welcome|iloveyou|changeme|admin(istrator)?|supervisor|operator|crease"
)
_REPEATS = re.compile(r"(.{2,16}?)\1+")
_DIGITS_A_CHARACTER = 2  # about as hard to guess as one of any kind


def weakness(secret: str, kind: Secret) -> str:
    """Words for whoever chose it, or "" if nothing speaks against it."""
    if not secret or _unforeseeable_length(secret) >= SOUND_LENGTH[kind]:
        return ""
    if kind == "password":
        return tr("This password is easy to guess. Two or three unrelated words are better.")
    return tr("This passphrase is easy to guess. A few unrelated words are better.")


def _unforeseeable_length(secret: str) -> float:
    """A first guess counts as one character, a repeat not at all, and a run such as 1234 by its start."""
    text = _REPEATS.sub(r"\1", _FIRST_GUESSES.sub("*", secret.casefold()))
    kept = [it for end, it in enumerate(text, 1) if not _ends_in_run(text[:end])]
    return sum(1 / _DIGITS_A_CHARACTER if it.isdigit() else 1 for it in kept)


def _ends_in_run(text: str) -> bool:
    tail = text[-_SHORTEST_RUN:]
    return len(tail) == _SHORTEST_RUN and any(tail in run or tail[::-1] in run for run in _RUNS)
