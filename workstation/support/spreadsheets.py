"""Writes a table for a spreadsheet program, row by row.

openpyxl would pass the sheet through a temporary file, which a crash leaves behind with people's names in it.
"""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache
from html import escape
from itertools import chain
from pathlib import Path

from workstation.support.csv_escaping import as_text
from workstation.support.private_files import replacing
from workstation.support.translation import tr

Cell = str | int | datetime | None
Rows = Iterable[Sequence[Cell]]

SUFFIXES = (".xlsx", ".csv")
MOST_SHEET_ROWS = 1_048_576
_MOST_CELL_CHARS = 32_767
_COLUMN_CHARS = 20  # a date with its time
_HEADER_BYTES = 8192
_SHEET = "xl/worksheets/sheet1.xml"
_DAY_ZERO = datetime(1899, 12, 30)
# What XML cannot hold, and an underscore that would be read as the start of such a character's code.
_CODED = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_TEXT_STYLE, _TIME_STYLE, _HEADER_STYLE = 1, 2, 3  # places in cellXfs

_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_FIXED_PARTS = {
    "[Content_Types].xml": f"""<Types xmlns="{_PACKAGE}/content-types">
        <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
        <Default Extension="xml" ContentType="application/xml"/>
        <Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>
        <Override PartName="/xl/worksheets/sheet1.xml" ContentType="{_TYPE}.worksheet+xml"/>
        <Override PartName="/xl/styles.xml" ContentType="{_TYPE}.styles+xml"/></Types>""",
    "_rels/.rels": f"""<Relationships xmlns="{_PACKAGE}/relationships">
        <Relationship Id="rId1" Type="{_LINKS}/officeDocument" Target="xl/workbook.xml"/></Relationships>""",
    "xl/workbook.xml": f"""<workbook xmlns="{_MAIN}" xmlns:r="{_LINKS}"><bookViews><workbookView/></bookViews>
        <sheets><sheet name="Crease" sheetId="1" r:id="rId1"/></sheets></workbook>""",
    "xl/_rels/workbook.xml.rels": f"""<Relationships xmlns="{_PACKAGE}/relationships">
        <Relationship Id="rId1" Type="{_LINKS}/worksheet" Target="worksheets/sheet1.xml"/>
        <Relationship Id="rId2" Type="{_LINKS}/styles" Target="styles.xml"/></Relationships>""",
    "xl/styles.xml": f"""<styleSheet xmlns="{_MAIN}">
        <numFmts count="1"><numFmt numFmtId="164" formatCode="yyyy-mm-dd hh:mm:ss"/></numFmts>
        <fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>
            <font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
        <fills count="2"><fill><patternFill patternType="none"/></fill>
            <fill><patternFill patternType="gray125"/></fill></fills>
        <borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
        <cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
        <cellXfs count="4"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
            <xf numFmtId="49" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
            <xf numFmtId="164" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
            <xf numFmtId="49" fontId="1" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"
                applyFont="1"/></cellXfs>
        <cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>""",
}
_FROZEN_HEADER = """<sheetViews><sheetView workbookViewId="0">
    <pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>"""


class TableError(ValueError):
    """Nothing was written. The message names the cause and the next step."""


def check_table_name(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise TableError(tr("{path} is no table. End its name in .csv or .xlsx.").format(path=path))


def write_table(path: Path, header: Sequence[str], rows: Rows) -> None:
    """CSV or xlsx, by the suffix. A time is written as its own clock shows it. May raise OSError too."""
    check_table_name(path)
    write = _write_csv if path.suffix.lower() == ".csv" else _write_xlsx
    with replacing(path) as draft:
        write(draft, header, rows)


def has_header(path: Path, first_titles: Sequence[str]) -> bool:
    """Whether `write_table` wrote this file, with these plain titles first. May raise OSError."""
    if not zipfile.is_zipfile(path):
        with path.open("rb") as file:
            quoted = ",".join(f'"{it}"' for it in first_titles)
            return file.read(_HEADER_BYTES).startswith(quoted.encode("utf-8-sig"))
    with (
        suppress(KeyError, zipfile.BadZipFile),
        zipfile.ZipFile(path) as package,
        package.open(_SHEET) as sheet,
    ):
        return _xlsx_cells(1, first_titles).encode() in sheet.read(_HEADER_BYTES)
    return False


def _write_csv(path: Path, header: Sequence[str], rows: Rows) -> None:
    """With a byte order mark, without which Excel misreads UTF-8."""
    with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)  # so that no other separator splits a cell
        writer.writerows(map(_csv_cell, row) for row in chain([header], rows))


def _csv_cell(value: Cell) -> str | int | None:
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M:%S}"
    return as_text(value) if isinstance(value, str) else value


def _write_xlsx(path: Path, header: Sequence[str], rows: Rows) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as package:
        for name, content in _FIXED_PARTS.items():
            package.writestr(name, _DECLARATION + content)
        with io.TextIOWrapper(package.open(_SHEET, "w"), "utf-8", newline="") as sheet:
            sheet.writelines(_sheet(header, rows))


def _sheet(header: Sequence[str], rows: Rows) -> Iterator[str]:
    widths = f'<cols><col min="1" max="{len(header)}" width="{_COLUMN_CHARS}" customWidth="1"/></cols>'
    yield f'{_DECLARATION}<worksheet xmlns="{_MAIN}">{_FROZEN_HEADER}{widths}<sheetData>'
    for number, row in enumerate(chain([header], rows), 1):
        if number > MOST_SHEET_ROWS:
            too_long = tr("An xlsx sheet holds {limit:,} rows. Export fewer, or choose CSV.")
            raise TableError(too_long.format(limit=MOST_SHEET_ROWS))
        yield f'<row r="{number}">{_xlsx_cells(number, row)}</row>'
    yield "</sheetData></worksheet>"


def _xlsx_cells(number: int, row: Sequence[Cell]) -> str:
    style = _HEADER_STYLE if number == 1 else _TEXT_STYLE
    return "".join(_xlsx_cell(f"{_column_letters(place)}{number}", it, style) for place, it in enumerate(row))


def _xlsx_cell(name: str, value: Cell, text_style: int) -> str:
    if value is None or value == "":
        return ""
    if isinstance(value, datetime):
        day_count = (value.replace(tzinfo=None, microsecond=0) - _DAY_ZERO) / timedelta(days=1)
        return f'<c r="{name}" s="{_TIME_STYLE}"><v>{day_count}</v></c>'
    if isinstance(value, int):
        return f'<c r="{name}"><v>{value:d}</v></c>'
    text = escape(_CODED.sub(lambda found: f"_x{ord(found[0]):04X}_", value[:_MOST_CELL_CHARS]))
    return f'<c r="{name}" s="{text_style}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'


@cache
def _column_letters(place: int) -> str:
    higher, letter = divmod(place, ord("Z") - ord("A") + 1)
    return (_column_letters(higher - 1) if higher else "") + chr(ord("A") + letter)
