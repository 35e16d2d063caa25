"""What the queries on check-ins take and give."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Literal, NamedTuple

How = Literal["match", "verify", "by_eye", "admitted", "refused"]

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)


class Span(NamedTuple):
    start_ms: int
    end_ms: int  # the first that is outside


class Entry(NamedTuple):
    """A check-in, without whose it is."""

    at_ms: int
    how: How
    operator: str
    reason: str = ""


@dataclass(frozen=True)
class Person:
    id: str
    name: str
    subject_key: int | None  # None for somebody who is only on the roster


def milliseconds(moment: datetime) -> int:
    return (moment - _EPOCH) // _MILLISECOND


def moment_at(at_ms: int) -> datetime:
    return _EPOCH + at_ms * _MILLISECOND


def utc_text(at_ms: int) -> str:
    """As the other tables hold times."""
    return f"{moment_at(at_ms):%Y-%m-%dT%H:%M:%SZ}"
