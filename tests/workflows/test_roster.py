import csv

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workstation.workflows.enrollment import enroll
from workstation.workflows.errors import RefusedError
from workstation.workflows.roster import Roster, look_up, read_roster, store_roster

pytestmark = pytest.mark.usefixtures("quick_keys")


def read(folder, text):
    (path := folder / "roster.csv").write_text(text)
    return read_roster(path)


@given(st.dictionaries(st.text("019a-", min_size=1), st.text('xé<>,;"+/'), min_size=1))
def test_ids_and_names_come_back_as_written(tmp_path_factory, names):
    path = tmp_path_factory.mktemp("roster") / "roster.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("id", "name"), *names.items()])
    assert read_roster(path) == Roster(names)


def test_a_workbook_keeps_its_zeros_and_joins_the_parts_of_a_name(tmp_path):
    sheet = (book := openpyxl.Workbook()).active
    for row in (["Staff"], ["Employee ID", "Last name", "First name"], [7, "One", "Person"]):
        sheet.append(row)
    sheet["A3"].number_format = "000"
    book.save(path := tmp_path / "roster.xlsx")
    assert read_roster(path).names == {"007": "Person One"}


def test_rows_that_might_misname_somebody_are_left_out_and_reported(tmp_path):
    roster = read(tmp_path, "id,name\n1,A\n1,B\n,C\n2,D,E\n3,=1+1\n3,=1+1\n")
    assert roster.names == {"3": "=1+1"}
    assert [problem.split()[1] for problem in roster.problems] == ["3", "4", "5"]
    with pytest.raises(RefusedError, match="no header"):
        read(tmp_path, "number,name\n1,A\n")


def test_a_later_roster_names_the_nameless_and_renames_nobody(desk, hand):
    enroll(desk, "007", hand(1), "Study")
    for name in ("Person One", "Somebody Else"):
        store_roster(desk, Roster({"007": name, "008": "Person Two"}))
    assert look_up(desk, "007").exact.name == "Person One"
    assert [it.id for it in look_up(desk, "TWO per").suggestions] == ["008"]
    assert look_up(desk, "%").suggestions == ()
    assert store_roster(desk, Roster({"009": ""}), replace=True) == 1
