"""The text that a spreadsheet shows for a cell's number format, such as "E"0000 or 000-000."""

import operator
import re
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache

EXACT_DIGITS = 15  # a spreadsheet replaces any further ones by zeros

_TOKEN = re.compile(r'"[^"]*"|\[[^]]*]|[\\_*].|general|e[+-]|.', re.I | re.S)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)]")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "<>": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
_PADDING = {"0": "0", "#": "", "?": " "}  # by digit place

Tokens = tuple[str, ...]


def shown_text(text: str, number_format: str) -> str:
    section = _sections(number_format)[-1]
    return "".join(text if it == "@" else _literal(it) for it in section) if "@" in section else text


def shown_number(value: float, number_format: str) -> str:
    """Points and commas are the English ones. A number that may have lost digits keeps its exponent."""
    if not abs(value) < 10**EXACT_DIGITS:
        return f"{value:.{EXACT_DIGITS - 1}E}"
    section, sign = _section_for(value, _sections(number_format))
    plain = f"{abs(value):.{EXACT_DIGITS}g}"
    if any(it.lower() in ("e+", "e-") for it in section) or {"?", "/"} <= set(section):
        return sign + plain  # an exponent or a fraction would hide digits
    if _PADDING.keys().isdisjoint(section):
        return sign + "".join(plain if it.lower() in ("general", "@") else _literal(it) for it in section)
    return sign + _filled(Decimal(plain) * 100 ** section.count("%"), section)


@lru_cache(maxsize=256)
def _sections(number_format: str) -> tuple[Tokens, ...]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(number_format or "General"):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return tuple(map(tuple, sections))


def _section_for(value: float, sections: tuple[Tokens, ...]) -> tuple[Tokens, str]:
    """And the sign to put before it. Without conditions they are for positive, negative and zero."""
    sign = "-" if value < 0 else ""
    conditions = [next(filter(None, map(_CONDITION.fullmatch, it)), None) for it in sections]
    if any(conditions):
        for section, condition in zip(sections, conditions, strict=True):
            if not condition or _COMPARISONS[condition[1]](value, float(condition[2])):
                return section, sign
        return ("General",), sign
    place = 0 if value > 0 else 1 if value < 0 else 2
    if place < len(sections) and "@" not in sections[place]:
        return sections[place], ""
    return sections[0], sign


def _filled(number: Decimal, section: Tokens) -> str:
    point = section.index(".") if "." in section else len(section)
    before = section[:point]
    after = section[point + 1 :]
    places = [index for index, it in enumerate(before) if it in _PADDING]
    if places:
        number /= 1000 ** before[places[-1] :].count(",")
    decimals = sum(it in _PADDING for it in after)
    rounded = number.scaleb(decimals).to_integral_value(ROUND_HALF_UP).scaleb(-decimals)
    whole, _, fraction = f"{rounded:.{decimals}f}".partition(".")
    shown = _whole_part(whole.lstrip("0"), before, places)
    if point == len(section):
        return shown
    digits = iter(fraction.rstrip("0"))
    parts = (next(digits, _PADDING[it]) if it in _PADDING else _literal(it) for it in after)
    return f"{shown}.{''.join(parts)}"


def _whole_part(digits: str, tokens: Tokens, places: list[int]) -> str:
    """Places fill from the right, and the first takes all digits that are left."""
    parts = [_literal(it) for it in tokens]
    if not places:
        return "".join(parts) + digits
    is_grouped = "," in tokens[places[0] : places[-1]]
    digits = digits.zfill(sum(tokens[it] == "0" for it in places))
    for position, index in enumerate(reversed(places)):
        parts[index] = "" if digits else _PADDING[tokens[index]]
        count = len(digits) if index == places[0] else min(1, len(digits))
        for power in range(position, position + count):
            comma = "," if is_grouped and power and power % 3 == 0 else ""
            parts[index] = digits[-1] + comma + parts[index]
            digits = digits[:-1]
    return "".join(parts)


def _literal(token: str) -> str:
    if token.startswith("[$"):  # a currency, and its locale
        return token[2:-1].partition("-")[0]
    if token[0] in "[*,":  # a colour, a filler, or the mark of thousands
        return ""
    if token[0] == "_":
        return " "
    return token[1:] if token[0] == "\\" else token.strip('"')
