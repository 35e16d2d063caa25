import pytest

from workstation.workflows.errors import RefusedError
from workstation.workflows.imports.tables import read_table


def rows_of(tmp_path, text, encoding):
    (path := tmp_path / "labels.csv").write_bytes(text.encode(encoding))
    return [row.cells for row in read_table(path, ["file", "subject"])]


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 2), ("mac_roman", 2), ("utf-16", 1)])
def test_excels_other_encodings_get_the_cause_and_the_fix(tmp_path, encoding, line):
    with pytest.raises(RefusedError, match=rf"labels.csv is not UTF-8 text \(line {line}\).*CSV UTF-8"):
        rows_of(tmp_path, "file\tsubject\r\na.jpg\tZoë\r\n", encoding)


def test_a_nul_at_the_end_of_a_line_is_not_taken_for_an_open_quote(tmp_path):
    rows = rows_of(tmp_path, "file,subject,note\na.jpg,007,x\0\nb.jpg,008,y\n", "utf-8-sig")
    assert [row["subject"] for row in rows] == ["007", "008"]
