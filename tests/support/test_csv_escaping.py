import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workstation.support.csv_escaping import as_text, csv_cell, defused, from_text

TEXTS = st.text("=+-@'\"\t\r\n ,;a1", min_size=1)


@pytest.mark.parametrize(
    "name", ["=1+1.png", "+1", "-1", "@a", " =1", "\t=1", "\r=1", "\ta", "\ra", "\uff1d1"]
)
def test_what_a_spreadsheet_would_run_gets_an_apostrophe(name):
    assert defused(name) == as_text(name) == f"'{name}"


@pytest.mark.parametrize("name", ["a=1.png", "'quoted.png", "./=1.png", " a.png", "007"])
def test_other_names_stay_as_typed(name):
    assert defused(name) == name


@given(TEXTS)
def test_text_comes_back_from_one_cell(text):
    [[cell, _]] = csv.reader(io.StringIO(f"{csv_cell(as_text(text))},1\n", newline=""))
    assert from_text(cell) == text
