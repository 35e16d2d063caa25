"""Sorting the values of a column as people read them: seat 2 before seat 10, and dates by the calendar."""

import re
from collections.abc import Iterable

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_YEAR = r"(?P<year>\d{4}|\d{2})(?!\d)"
_NUMERIC_DATE = re.compile(rf"(?P<first>\d\d?)([./-])(?P<second>\d\d?)\2{_YEAR}", re.A)
_WORDED_DATES = (
    re.compile(rf"(?:[a-z]+,? )?(?P<day>\d\d?)[ .-]+{_MONTH}[ ,-]+{_YEAR}", re.A),
    re.compile(rf"(?:[a-z]+,? )?{_MONTH} (?P<day>\d\d?),? {_YEAR}", re.A),
)
_NUMBER = re.compile(r"(\d+)(\.\d+(?![.\d]))?", re.A)
_FIRST_SHORT_YEAR = 1930  # as in a spreadsheet: 30 is 1930, and 29 is 2029


def sort_key(value: str, *, is_month_first: bool) -> str:
    return _NUMBER.sub(_by_size, _year_first(value.casefold(), is_month_first))


def month_comes_first(values: Iterable[str]) -> bool | None:
    """In dates such as 03/14/1990. None if no value tells."""
    for date in filter(None, map(_NUMERIC_DATE.match, values)):
        if max(int(date["first"]), int(date["second"])) > len(_MONTHS):
            return int(date["first"]) <= len(_MONTHS)
    return None


def _year_first(text: str, is_month_first: bool) -> str:
    if date := _NUMERIC_DATE.match(text):
        month, day = date.group("first", "second") if is_month_first else date.group("second", "first")
    elif date := _WORDED_DATES[0].match(text) or _WORDED_DATES[1].match(text):
        month = _MONTHS.index(date["month"]) + 1
        day = date["day"]
    else:
        return text
    year = int(date["year"])
    if year < 100:
        year = _FIRST_SHORT_YEAR + (year - _FIRST_SHORT_YEAR) % 100
    return f"{year}-{month}-{day}{text[date.end() :]}"


def _by_size(number: re.Match[str]) -> str:
    """The count of its digits leads, as one character."""
    digits = number[1].lstrip("0")
    return chr(ord("0") + len(digits)) + digits + (number[2] or "")
