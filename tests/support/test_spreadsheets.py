import csv
from datetime import datetime, timedelta, timezone

import openpyxl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from openpyxl.utils.escape import unescape

from workstation.support import spreadsheets
from workstation.support.csv_escaping import from_text
from workstation.support.spreadsheets import TableError, has_header, write_table


@given(st.text(min_size=1))
@example("007")
@example("=1+1")
@example(" <b>&_x0041_\r\n\x01")
def test_text_stays_that_text(tmp_path_factory, text):
    folder = tmp_path_factory.mktemp("tables")
    for name in ("t.csv", "t.xlsx"):
        write_table(folder / name, ["id"], [[text]])
    with (folder / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        [_, [written]] = csv.reader(file)
    assert from_text(written) == text and not written.startswith(tuple("=+-@"))
    cell = openpyxl.load_workbook(folder / "t.xlsx").active["A2"]
    assert (cell.data_type, unescape(cell.value)) == ("s", text)


def test_a_workbook_holds_numbers_and_times_as_such_in_any_column(tmp_path):
    moment = datetime(2026, 10, 25, 2, 30, 59)
    row = [None, "", *range(28), moment.replace(tzinfo=timezone(timedelta(hours=2)))]
    write_table(path := tmp_path / "t.XLSX", ["title"] * len(row), [row])
    assert list(openpyxl.load_workbook(path).active.values)[1] == (None, None, *range(28), moment)
    assert path.stat().st_mode & 0o777 == 0o600
    assert has_header(path, ["title"]) and not has_header(path, ["name"])


def test_a_table_that_is_too_long_leaves_the_earlier_file(tmp_path, monkeypatch):
    monkeypatch.setattr(spreadsheets, "MOST_SHEET_ROWS", 3)
    write_table(path := tmp_path / "t.xlsx", ["n"], [[1], [2]])
    earlier = path.read_bytes()
    with pytest.raises(TableError, match="choose CSV"):
        write_table(path, ["n"], [[1], [2], [3]])
    assert path.read_bytes() == earlier and list(tmp_path.iterdir()) == [path]
