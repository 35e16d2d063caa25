"""Tables as people save them: CSV with any common separator, or xlsx. Every cell stays text."""

import csv
import io
import itertools
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from workstation.cells import from_text
from workstation.workflows.errors import RefusedError
from workstation.workflows.text import clean_text

MAX_MEGABYTES = 200  # unpacked
MAX_ROWS = 1_100_000  # just above a spreadsheet's
MAX_COLUMNS = 1000
HEADER_WITHIN_ROWS = 100  # a title and notes may come first
SEPARATORS = ",;\t|"

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SAVE_AGAIN = "Save it as CSV UTF-8 or as xlsx."

Lines = Iterator[tuple[int, list[str]]]


class NoHeaderError(RefusedError):
    """Other column names may still be found."""


@dataclass(frozen=True)
class Row:
    number: int  # as an editor or spreadsheet counts
    cells: dict[str, str]  # by column_key
    overflows: bool  # a CSV line with more cells than the header: they may have slipped


def column_key(name: str) -> str:
    """Letter case, spacing and underscores do not tell columns apart."""
    return clean_text(name.replace("_", " ")).casefold().replace(" ", "_")


def read_table(path: Path, required: Sequence[str]) -> list[Row]:
    """The rows below the header that names the required columns. Raises RefusedError."""
    wanted = [column_key(name) for name in required]
    try:
        _check_size(path, path.stat().st_size)
        data = path.read_bytes()
    except OSError as error:
        raise RefusedError(
            f"Cannot read {path}: {error.strerror}. Check its name and permissions."
        ) from error
    if data.startswith(_OLD_EXCEL):
        raise RefusedError(f"{path} is an old or password-protected Excel file. {_SAVE_AGAIN}")
    tables = _sheets(path, data, wanted) if data.startswith(_ZIP) else _separated(path, data, wanted)
    if not tables:
        names = " and ".join(f'"{name}"' for name in required)
        raise NoHeaderError(f"{path} has no header with the columns {names}. Name them in its first row.")
    if len(tables) > 1:
        raise RefusedError(f"Several sheets of {path} have these columns. Save the right one by itself.")
    return tables[0]


def _check_size(path: Path, size_bytes: int) -> None:
    if size_bytes > MAX_MEGABYTES * 10**6:
        raise RefusedError(f"{path} holds more than {MAX_MEGABYTES} MB. Split it.")


def _rows(path: Path, lines: Lines, wanted: list[str], *, can_slip: bool) -> list[Row] | None:
    """None if no header is found."""
    top = (list(map(column_key, cells)) for _, cells in itertools.islice(lines, HEADER_WITHIN_ROWS))
    header = next((names for names in top if set(wanted) <= set(names)), None)
    if header is None:
        return None
    if twice := [name for name in wanted if header.count(name) > 1]:
        raise RefusedError(f'{path} has two columns named "{twice[0]}". Rename one.')
    rows = []
    for number, cells in lines:
        if number > MAX_ROWS:
            raise RefusedError(f"{path} has more than {MAX_ROWS:,} rows. Split it.")
        named = {name: cell.strip() for name, cell in zip(header, cells, strict=False) if name}
        is_header_again = all(column_key(named.get(name, "")) == name for name in wanted)
        if any(named.values()) and not is_header_again:
            rows.append(Row(number, named, can_slip and any(map(str.strip, cells[len(header) :]))))
    return rows


def _separated(path: Path, data: bytes, wanted: list[str]) -> list[list[Row]]:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise RefusedError(f"{path} is not UTF-8 text (line {line}). {_SAVE_AGAIN}") from error
    for separator in SEPARATORS:
        if (rows := _rows(path, _csv_lines(path, text, separator), wanted, can_slip=True)) is not None:
            return [rows]
    return []


def _csv_lines(path: Path, text: str, separator: str) -> Lines:
    # The end mark comes through as a row of its own unless an open quote has swallowed it.
    end = "\ud800"  # no UTF-8 text can hold it
    reader = csv.reader([*io.StringIO(text, newline=""), end], delimiter=separator, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            if cells == [end]:
                return
            if cells and cells[-1].endswith(end):
                break
            yield number, [from_text(cell) for cell in cells]
            number = reader.line_num + 1
    except csv.Error:
        pass  # a cell beyond the reader's limit, for the same reason
    raise RefusedError(f"{path}, line {number}: a quote is not closed, or a cell is far too long. Mend it.")


def _sheets(path: Path, data: bytes, wanted: list[str]) -> list[list[Row]]:
    import openpyxl  # slow to import

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check_size(path, sum(member.file_size for member in archive.infolist()))
        with closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as workbook:
            visible = (sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible")
            tables = [_rows(path, _sheet_lines(sheet), wanted, can_slip=False) for sheet in visible]
    except RefusedError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise RefusedError(f"{path} is damaged, or is not an xlsx workbook. {_SAVE_AGAIN}") from error
    return [rows for rows in tables if rows is not None]


def _sheet_lines(sheet: Any) -> Lines:
    sheet.reset_dimensions()  # some programs state a wrong size, which would cut rows off
    for number, cells in enumerate(sheet.iter_rows(), 1):
        yield number, [_shown(cell) for cell in cells[:MAX_COLUMNS]]


def _shown(cell: Any) -> str:
    """The text that the spreadsheet shows: 7 in the format 000 is 007."""
    value = cell.value
    if value is None or cell.data_type == "e":
        return ""
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if type(value) in (int, float) and float(value).is_integer():
        digits = len(cell.number_format) if re.fullmatch("0+", cell.number_format) else 0
        return str(int(value)).zfill(digits)
    return str(value)
