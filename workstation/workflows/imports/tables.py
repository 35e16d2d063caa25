"""Tables as people save them, row by row: CSV with any common separator, or xlsx. Every cell stays text."""

import csv
import itertools
import re
import zipfile
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import date, time, timedelta
from pathlib import Path
from typing import Any, TextIO

from workstation.support.csv_escaping import from_text
from workstation.support.translation import all_of, tr
from workstation.workflows.errors import RefusedError
from workstation.workflows.imports.date_formats import iso_date, shown_date
from workstation.workflows.imports.number_formats import shown_number, shown_text
from workstation.workflows.typed_text import clean_text

MAX_MEGABYTES = 200  # unpacked
MAX_ROWS = 1_100_000  # just above a spreadsheet's
MAX_COLUMNS = 1000
HEADER_WITHIN_ROWS = 100  # a title and notes may come first
SEPARATORS = ",;\t|"
ARCHIVE_SUFFIXES = (".zip", ".7z", ".rar", ".tar", ".gz", ".tgz", ".bz2", ".xz", ".zst")

_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_ROUNDED_NUMBER = re.compile(r"\d([.,]\d+)?E\+\d+", re.I)
_SWALLOWED_CELL = re.compile(rf"[\r\n].*[{SEPARATORS}]")
_END = "\ud800"  # no UTF-8 text can hold it

Lines = Iterator[tuple[int, list[str]]]


class NoHeaderError(RefusedError):
    """No row names the required columns."""


class _DateText(str):
    """A date in ISO form, whatever the spreadsheet shows."""

    shown: str


@dataclass(frozen=True)
class Row:
    number: int  # as an editor or spreadsheet counts
    cells: dict[str, str]  # by column_key
    overflows: bool  # a CSV line with more cells than the header: they may have slipped
    titles: Sequence[str] = ()  # the whole header, as written
    all_cells: Sequence[str] = ()  # in its order; the last may be missing


@dataclass(frozen=True)
class _Header:
    names: list[str]
    required: list[str]
    titles: list[str]


def column_key(name: str) -> str:
    """Letter case, spacing and underscores do not tell columns apart."""
    return clean_text(name.replace("_", " ")).casefold().replace(" ", "_")


def as_shown(cell: str) -> str:
    """A workbook's date in the format of its cell."""
    return cell.shown if isinstance(cell, _DateText) else cell


def id_problem(cell: str) -> str:
    """Why the cell no longer holds the id that was typed, if so."""
    if _ROUNDED_NUMBER.fullmatch(cell):
        return tr(
            "A spreadsheet has rounded the id to {cell}. Format the column as text and refill it."
        ).format(cell=cell)
    if isinstance(cell, _DateText):
        return tr(
            "A spreadsheet has made the id a date, {cell}. Format the column as text and refill it."
        ).format(cell=cell)
    return ""


def check_single_row(path: Path, row: Row, cell: str) -> None:
    """For an id or a name. Two stray quotes make sound CSV of the rows between them."""
    if _SWALLOWED_CELL.search(cell):
        raise _stray_quote(path, row.number)


def read_table(
    path: Path, *required: Sequence[str], keep: Callable[[str], object] | None = None
) -> Generator[Row, None, None]:
    """The rows below a header that names one set of required columns. Raises RefusedError at any row.

    With `keep`, rows hold only the required columns and those whose key it accepts.
    """
    choices = [[column_key(name) for name in names] for names in required]
    try:
        with path.open("rb") as file:
            signature = file.read(len(_ZIP))
        if signature == _OLD_EXCEL:
            raise RefusedError(
                tr(
                    "{path} is an old or password-protected Excel file. Save it as CSV UTF-8 or as xlsx."
                ).format(path=path)
            )
        if signature != _ZIP and path.suffix.lower() in ARCHIVE_SUFFIXES:
            raise _archive(path)
        is_workbook = signature == _ZIP
        with closing((_sheets if is_workbook else _separated)(path, choices)) as tables:
            for header, lines in tables:
                yield from _rows(path, header, lines, keep, can_slip=not is_workbook)
                return
        names = all_of([f'"{name}"' for name in required[0]])
        raise NoHeaderError(
            tr("{path} has no header with the columns {names}. Name them in its first row.").format(
                path=path, names=names
            )
        )
    except OSError as error:
        raise RefusedError(
            tr("Cannot read {path}: {cause}. Check its name and permissions.").format(
                path=path, cause=error.strerror
            )
        ) from error


def _archive(path: Path) -> RefusedError:
    return RefusedError(
        tr("{path} is an archive. Unpack it, and choose the folder or the table that it holds.").format(
            path=path
        )
    )


def _stray_quote(path: Path, line: int) -> RefusedError:
    return RefusedError(
        tr("{path}, line {line}: a quote is not closed, or a cell is far too long. Mend it.").format(
            path=path, line=line
        )
    )


def _check_size(path: Path, size_bytes: int) -> None:
    if size_bytes > MAX_MEGABYTES * 10**6:
        raise RefusedError(
            tr("{path} holds more than {limit} MB. Split it.").format(path=path, limit=MAX_MEGABYTES)
        )


def _check_row_count(path: Path, count: int) -> None:
    if count > MAX_ROWS:
        raise RefusedError(
            tr("{path} has more than {limit:,} rows. Split it.").format(path=path, limit=MAX_ROWS)
        )


def _header(lines: Lines, required: list[str]) -> _Header | None:
    """Leaves `lines` just below it."""
    for _, cells in itertools.islice(lines, HEADER_WITHIN_ROWS):
        names = list(map(column_key, cells[:MAX_COLUMNS]))
        if set(required) <= set(names):
            return _Header(names, required, cells[:MAX_COLUMNS])
    return None


def _rows(
    path: Path, header: _Header, lines: Lines, keep: Callable[[str], object] | None, *, can_slip: bool
) -> Iterator[Row]:
    kept = [name for name in header.names if name in header.required or (keep and keep(name))]
    if twice := [name for name in kept if kept.count(name) > 1]:
        raise RefusedError(
            tr('{path} has two columns named "{name}". Rename one.').format(path=path, name=twice[0])
        )
    places = {name: place for place, name in enumerate(header.names) if name and (not keep or name in kept)}
    width = len(header.names)
    for number, cells in lines:
        _check_row_count(path, number)
        if can_slip:
            cells = [from_text(cell).strip() for cell in cells]
        named = {name: cells[place] for name, place in places.items() if place < len(cells)}
        is_header_again = all(column_key(named.get(name, "")) == name for name in header.required)
        if any(map(str.strip, cells[:width])) and not is_header_again:
            yield Row(number, named, can_slip and any(cells[width:]), header.titles, cells)


def _separated(path: Path, choices: list[list[str]]) -> Generator[tuple[_Header, Lines], None, None]:
    _check_size(path, path.stat().st_size)
    _check_text(path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        for required, separator in itertools.product(choices, SEPARATORS):
            file.seek(0)
            records = _csv_records(path, file, separator)
            top = ((number, list(map(from_text, cells))) for number, cells, _ in records)
            if header := _header(top, required):
                yield header, _unswallowed(path, records, separator)


def _check_text(path: Path) -> None:
    """A quick pass, so that a fault near the end is told before the slow one."""
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            _check_row_count(path, number)
            try:
                line.decode()
            except UnicodeDecodeError as error:
                raise RefusedError(
                    tr("{path} is not UTF-8 text (line {number}). Save it as CSV UTF-8 or as xlsx.").format(
                        path=path, number=number
                    )
                ) from error


def _csv_records(path: Path, file: TextIO, separator: str) -> Iterator[tuple[int, list[str], list[str]]]:
    """The first line's number, the cells, and the lines as written."""
    # The end mark comes through as a row of its own unless an open quote has swallowed it.
    parsed, written = itertools.tee(itertools.chain(iter(file.readline, ""), [_END]))
    reader = csv.reader(parsed, delimiter=separator, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                break
            yield number, cells, list(itertools.islice(written, reader.line_num + 1 - number))
            number = reader.line_num + 1
    except csv.Error:
        pass  # a cell beyond the reader's limit, for the same reason
    raise _stray_quote(path, number)


def _unswallowed(path: Path, records: Iterator[tuple[int, list[str], list[str]]], separator: str) -> Lines:
    for number, cells, written in records:
        if len(written) > 1 and _holds_other_rows(written, separator, len(cells)):
            raise _stray_quote(path, number)
        yield number, cells


def _holds_other_rows(written: list[str], separator: str, width: int) -> bool:
    """A cell may span lines, unless its quote ends in mid-cell or a further line is built like the first."""
    try:
        list(csv.reader(written, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    first, *further = (line.split(separator) for line in written)
    shape = _shape(first[0])
    is_telling = "0" in shape or "." in shape  # an id or a file name, where a word could begin any line
    return is_telling and any(len(it) == width > 1 and _shape(it[0]) == shape for it in further)


def _shape(cell: str) -> str:
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "0", cell))


def _sheets(path: Path, choices: list[list[str]]) -> Generator[tuple[_Header, Lines], None, None]:
    import openpyxl  # slow to import

    with path.open("rb") as file:
        with _reading_workbook(path):
            with zipfile.ZipFile(file) as archive:
                _check_package(path, archive)
            workbook = openpyxl.load_workbook(file, read_only=True, data_only=True)
        with closing(workbook):
            visible = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
            for required in choices:
                sheets = (_sheet_lines(path, sheet) for sheet in visible)
                tables = [(header, lines) for lines in sheets if (header := _header(lines, required))]
                if len(tables) > 1:
                    raise RefusedError(
                        tr(
                            "Several sheets of {path} have these columns. Save the right one by itself."
                        ).format(path=path)
                    )
                yield from tables


def _check_package(path: Path, archive: zipfile.ZipFile) -> None:
    names = archive.namelist()
    if "mimetype" in names or "Index/Document.iwa" in names:
        raise RefusedError(
            tr("{path} is an OpenDocument or Numbers file. Save it as CSV UTF-8 or as xlsx.").format(
                path=path
            )
        )
    if "[Content_Types].xml" not in names:
        raise _archive(path)
    _check_size(path, sum(member.file_size for member in archive.infolist()))


@contextmanager
def _reading_workbook(path: Path) -> Iterator[None]:
    try:
        yield
    except RefusedError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        if path.suffix.lower() in ARCHIVE_SUFFIXES:
            raise _archive(path) from error
        raise RefusedError(
            tr("{path} is damaged, or is not an xlsx workbook. Save it as CSV UTF-8 or as xlsx.").format(
                path=path
            )
        ) from error


def _sheet_lines(path: Path, sheet: Any) -> Lines:
    with _reading_workbook(path):
        sheet.reset_dimensions()  # some programs state a wrong size, which would cut rows off
        for number, cells in enumerate(sheet.iter_rows(), 1):
            yield number, [_shown(cell) for cell in cells[:MAX_COLUMNS]]


def _shown(cell: Any) -> str:
    """The text that the spreadsheet shows: 7 in the format 000 is 007."""
    value = cell.value
    if value is None or cell.data_type == "e":
        return ""
    if isinstance(value, date | time | timedelta):
        text = _DateText(iso_date(value))
        text.shown = shown_date(value, cell.number_format)
        return text
    if type(value) in (int, float):
        return shown_number(value, cell.number_format).strip()
    return shown_text(str(value), cell.number_format).strip()
