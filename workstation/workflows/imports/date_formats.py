"""The text that a spreadsheet shows for a date or a time, in a format such as dd/mm/yyyy."""

import re
from datetime import date, datetime, time, timedelta

_TOKEN = re.compile(r'"[^"]*"|\[[^]]*]|[\\_*].|am/pm|y+|m+|d+|h+|s+|\.0+|.', re.I | re.S)
# The file does not say how these looked: a spreadsheet shows them as its own system writes dates.
_SYSTEM_FORMAT = re.compile(r"mm-dd-yy$|m/d/yy h:mm$|\[\$-(F800|x-sysdate)]", re.I)
# Not the calendar module's, which follow this machine's language.
_MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_SHORT_NAME_CHARS = 3

Moment = date | time | timedelta


def iso_date(value: Moment) -> str:
    return str(value).removesuffix(" 00:00:00")


def shown_date(value: Moment, number_format: str) -> str:
    """Months and days have their English names."""
    if isinstance(value, timedelta) or _SYSTEM_FORMAT.match(number_format):
        return iso_date(value)
    if isinstance(value, time):
        value = datetime.combine(date.min, value)
    moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    tokens = _TOKEN.findall(number_format.partition(";")[0])
    codes = {place: it.lower() for place, it in enumerate(tokens) if it[0] in "ymdhsYMDHS"}
    if not codes:
        return iso_date(value)
    has_half_days = "am/pm" in map(str.lower, tokens)
    letters = " " + "".join(code[0] for code in codes.values()) + " "
    shown = [_literal(it, moment) for it in tokens]
    for number, (place, code) in enumerate(codes.items(), 1):
        is_minute = code[0] == "m" and (letters[number - 1] == "h" or letters[number + 1] == "s")
        shown[place] = f"{moment.minute:0{len(code)}}" if is_minute else _part(code, moment, has_half_days)
    return "".join(shown).strip()


def _part(code: str, moment: datetime, has_half_days: bool) -> str:
    letter = code[0]
    if letter == "y":
        return f"{moment.year % 100:02}" if len(code) <= len("yy") else str(moment.year)
    if letter in "md" and len(code) >= _SHORT_NAME_CHARS:
        name = _MONTHS[moment.month - 1] if letter == "m" else _WEEKDAYS[moment.weekday()]
        return name[:_SHORT_NAME_CHARS] if len(code) == _SHORT_NAME_CHARS else name
    hour = (moment.hour % 12 or 12) if has_half_days else moment.hour
    number = {"m": moment.month, "d": moment.day, "h": hour, "s": moment.second}[letter]
    return f"{number:0{len(code)}}"


def _literal(token: str, moment: datetime) -> str:
    if token.lower() == "am/pm":
        return "AM" if moment.hour < 12 else "PM"
    if token.startswith(".0"):
        return f".{moment.microsecond:06}"[: len(token)]
    if token[0] in "[*_":  # a locale or a colour, a filler, a gap
        return ""
    return token[1:] if token[0] == "\\" else token.strip('"')
