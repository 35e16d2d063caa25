import csv

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from workstation.workflows.errors import RefusedError
from workstation.workflows.imports.import_sources import list_source
from workstation.workflows.imports.tables import read_table

quick = settings(
    max_examples=60,
    deadline=None,
    derandomize=True,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


def listed(folder, data, column=None):
    (folder / "labels.csv").write_bytes(data if isinstance(data, bytes) else data.encode())
    return list_source(folder / "labels.csv", column).entries


@pytest.mark.parametrize(
    "text",
    [
        "file,subject\na.jpg,007",
        "\ufeffFile;SUBJECT\r\n\r\na.jpg;007\r\n;\r\n",
        "sep=;\nsubject;file\n007;a.jpg\n",
        "Hands, spring visit\n\n file \tsubject\ra.jpg\t 007 \r",
        '"file", "subject",,\n"a.jpg", "007",,\nfile,subject\n',
        'file|subject\na.jpg|="007"\n',
    ],
)
def test_labels_as_people_save_them(tmp_path, text):
    [entry] = listed(tmp_path, text)
    assert (entry.path, entry.subject_id, entry.problem) == (tmp_path / "a.jpg", "007", "")


def test_another_subject_column_and_the_rest_as_labels(tmp_path):
    [entry] = listed(tmp_path, "file,subject,Listed as\n/photos/a.jpg,1,2\n", "listed_as")
    assert (str(entry.path), entry.subject_id, entry.labels) == ("/photos/a.jpg", "2", {"subject": "1"})


def test_windows_paths_are_found(tmp_path):
    (tmp_path / "day 1").mkdir()
    (tmp_path / "day 1" / "a.jpg").touch()
    assert listed(tmp_path, "file,subject\nday 1\\a.jpg,1\n")[0].path == tmp_path / "day 1" / "a.jpg"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("a.jpg,", "no subject"),
        (",1", "no file"),
        ("a.jpg,Doe, J", "more cells"),
        ("a.jpg,1.2E+15", "rounded"),
    ],
)
def test_a_bad_row_is_reported_by_number(tmp_path, row, cause):
    bad, good = listed(tmp_path, f"file,subject\n\n{row}\nb.jpg,2\n")
    assert cause in bad.problem
    assert "row 3" in bad.place
    assert not good.problem


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"file,person\na.jpg,1", "no header"),
        (b"file,subject,Subject\na.jpg,1,2", "two columns"),
        (b"file,subject\n", "no images"),
        (b"file,subject\na.jpg,\xe9", "not UTF-8"),
        (b'file,subject\na.jpg,"1\nb.jpg,2\n', "line 2: a quote"),
        (b'file,subject\na.jpg,"1', "line 2: a quote"),
        (b"PK\x03\x04 cut short", "damaged"),
    ],
)
def test_an_unclear_file_is_refused_with_its_cause(tmp_path, data, cause):
    with pytest.raises(RefusedError, match=cause):
        listed(tmp_path, data)


def test_xlsx_ids_are_read_as_shown(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes on the first sheet"])
    sheet = workbook.create_sheet()
    for row in (["Title"], [], ["File", "Subject"], ["a.jpg", "007"], ["b.jpg", 8], ["c.jpg", 9.0]):
        sheet.append(row)
    sheet["B5"].number_format = "0000"
    workbook.save(tmp_path / "Labels.XLSX")
    assert [entry.subject_id for entry in list_source(tmp_path).entries] == ["007", "0008", "9"]


@quick
@given(
    st.lists(st.text('ab0,;|\t"é \n', min_size=1).map("x{}x".format), min_size=1), st.sampled_from(",;\t|")
)
def test_any_cell_survives_any_separator(tmp_path, cells, separator):
    with (tmp_path / "table.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows(
            [["file", "subject"], *(["a", cell] for cell in cells)]
        )
    assert [row.cells["subject"] for row in read_table(tmp_path / "table.csv", ["file", "subject"])] == cells


def test_subjects_from_folders_and_file_names(tmp_path):
    subject_by_name = {
        "007_01.JPG": "007",
        "a_b-2.png": "a_b",
        "guest (3).jpeg": "guest",
        "p001.jpg": "p001",
        "IMG_0042.jpg": "",
        "0412/left/IMG_1.heic": "0412",
    }
    for name in [*subject_by_name, "notes.txt", "._007_01.JPG", ".thumbnails/a.png"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "0412" / "back").symlink_to(tmp_path)
    assert {entry.place: entry.subject_id for entry in list_source(tmp_path).entries} == subject_by_name
    (tmp_path / "labels.csv").write_text("file,subject\np001.jpg,listed\n")
    assert [entry.subject_id for entry in list_source(tmp_path).entries] == ["listed"]
