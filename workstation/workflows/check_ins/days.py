"""Days on the desk's own clock, and dates as people spell them."""

import calendar
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from workstation.storage.check_ins.records import Span, milliseconds, moment_at
from workstation.support.translation import tr
from workstation.workflows.errors import RefusedError

ONE_DAY = timedelta(days=1)
# Some systems have no local time before or after these.
FIRST_DAY = date(1971, 1, 1)
LAST_DAY = date(2999, 12, 31)

_MOST_CHARS = 60
_LEAST_LETTERS = 3
_YEAR_DIGITS = 4
DAYS_A_WEEK = 7
_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_FILLERS = ("st", "nd", "rd", "th", "of", "the", "年", "月", "日", "년", "월", "일")
_DAYS_AGO = re.compile(r"(\d{1,5}) days? ago")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)")


def now() -> datetime:
    return datetime.now(UTC)


def today() -> date:
    return now().astimezone().date()


def local_moment(at_ms: int) -> datetime:
    return moment_at(at_ms).astimezone()


def day_start(day: date) -> datetime:
    """Where the clocks jump over midnight, the moment of the jump."""
    return datetime.fromtimestamp(datetime.combine(day, time()).timestamp(), UTC)


@dataclass(frozen=True)
class Period:
    """Whole days, of which the last counts too."""

    first: date
    last: date

    def __post_init__(self) -> None:
        if self.first > self.last:
            reversed_ = tr("The first day, {first}, is after the last, {last}. Change one of them.")
            raise RefusedError(reversed_.format(first=self.first, last=self.last))

    @classmethod
    def of(cls, day: date) -> "Period":
        return cls(day, day)

    @property
    def span(self) -> Span:
        """A day is not always 24 hours long."""
        return Span(milliseconds(day_start(self.first)), milliseconds(day_start(self.last + ONE_DAY)))

    def stepped(self, steps: int) -> "Period":
        """As many days again, earlier or later. It stays where there are none."""
        shift = steps * (self.last - self.first + ONE_DAY)
        is_possible = FIRST_DAY - self.first <= shift <= LAST_DAY - self.last
        return Period(self.first + shift, self.last + shift) if is_possible else self


def read_day(typed: str) -> date:
    """Raises RefusedError. A date with no year, and a weekday, mean the latest such day up to today."""
    text = " ".join(unicodedata.normalize("NFKC", typed).casefold().split())
    readings = _readings(text) if len(text) <= _MOST_CHARS else set()
    days = sorted(it for it in readings if FIRST_DAY <= it <= LAST_DAY)
    if len(days) == 1:
        return days[0]
    shown = text[:_MOST_CHARS]
    if days:
        unsure = tr("“{typed}” could be {first} or {second}. Type the one you mean in that form.")
        raise RefusedError(unsure.format(typed=shown, first=days[0], second=days[1]))
    unknown = tr("“{typed}” is not a date. Type one such as {example}, 31 Jan or yesterday.")
    raise RefusedError(unknown.format(typed=shown, example=today()))


def _readings(text: str) -> set[date]:
    if text in ("today", tr("today").casefold()):
        return {today()}
    if text in ("yesterday", tr("yesterday").casefold()):
        return {today() - ONE_DAY}
    if ago := _DAYS_AGO.fullmatch(text):
        return {today() - int(ago[1]) * ONE_DAY}
    if (weekday := _weekday(text.removeprefix("last "))) is not None:
        latest = today() - ONE_DAY if text.startswith("last ") else today()
        return {latest - (latest.weekday() - weekday) % DAYS_A_WEEK * ONE_DAY}
    if compact := _COMPACT.fullmatch(text):
        return _written(list(compact.groups()))
    if re.search(r"[^\w ,./-]", text):
        return set()
    words = [it for it in re.findall(r"\d+|[^\W\d_]+", text) if it not in _FILLERS]
    if words and _month(words[0]) is None and (weekday := _weekday(words[0])) is not None:
        return {it for it in _written(words[1:]) if it.weekday() == weekday}
    return _written(words)


def _written(words: list[str]) -> set[date]:
    """Every day that the words mean in some country's order."""
    orders: tuple[str, ...] = {2: ("dm", "md"), 3: ("dmy", "mdy", "ymd")}.get(len(words), ())
    if len(words) == 3 and not words[1].isdecimal() and len(words[0]) != _YEAR_DIGITS:
        orders = ("dmy",)  # 03-Jun-26, as spreadsheets write it
    parts = (dict(zip(order, words, strict=True)) for order in orders)
    return {day for it in parts if (day := _day_of(it.get("y"), it["m"], it["d"]))}


def _day_of(year: str | None, month: str, day: str) -> date | None:
    latest = today()
    number = int(month) if month.isdecimal() and len(month) <= 2 else _month(month)
    if number is None or not day.isdecimal() or len(day) > 2:
        return None
    if year is None:
        years = [latest.year, latest.year - 1]
    elif year.isdecimal() and len(year) in (2, _YEAR_DIGITS):
        years = [int(str(latest.year)[: _YEAR_DIGITS - len(year)] + year)]
    else:
        return None
    for each in years:
        with suppress(ValueError, OverflowError):
            found = date(each, number, int(day))
            if year is not None or found <= latest:
                return found
    return None


def _month(word: str) -> int | None:
    place = _place(word, _MONTHS.split(), list(calendar.month_name)[1:])
    return None if place is None else place + 1


def _weekday(word: str) -> int | None:
    return _place(word, _WEEKDAYS.split(), list(calendar.day_name))


def _place(word: str, english: list[str], local: list[str]) -> int | None:
    """Of the one name that begins so."""
    places = {n for names in (english, local) for n, it in enumerate(names) if it.casefold().startswith(word)}
    return places.pop() if len(word) >= _LEAST_LETTERS and len(places) == 1 else None
