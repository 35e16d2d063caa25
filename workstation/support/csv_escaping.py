"""Text in a spreadsheet's cell, which must stay text."""

import re

_SIGNS = "=+-@\uff1d\uff0b\uff0d\uff20"  # East Asian spreadsheets take the full-width forms too
_FORMULA = re.compile(rf"[\t\r\n]|[\s\0\ufeff]*[{re.escape(_SIGNS)}]")
_SEPARATOR = re.compile(r'[,;\t\r\n"]')


def defused(value: str) -> str:
    """A spreadsheet would run a cell that starts like a formula. Any other is left as it is."""
    return f"'{value}" if _FORMULA.match(value) else value


def as_text(value: str) -> str:
    """As `defused`, but so that `from_text` gives every value back."""
    return f"'{value}" if _needs_apostrophe(value) else value


def from_text(cell: str) -> str:
    """Exports write ="007" so that a spreadsheet keeps the zeros, and '=x so that it runs nothing."""
    if cell.startswith("'") and _needs_apostrophe(cell[1:]):
        return cell[1:]
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell


def csv_cell(value: str) -> str:
    """The csv module leaves semicolons, tabs and some line ends bare, where a new cell could begin."""
    return '"' + value.replace('"', '""') + '"' if _SEPARATOR.search(value) else value


def _needs_apostrophe(value: str) -> bool:
    return bool(_FORMULA.match(value)) or value.lstrip().startswith("'")
