import csv
import json
from pathlib import Path

import pytest

pytestmark = pytest.mark.usefixtures("quick_keys")


def subjects(crease, *words):
    lines = crease("subjects", "--json", *words).stdout.splitlines()
    return {it["subject"]: it["samples"] for it in map(json.loads, lines)}


def test_backup_erase_restore_merge_and_check(crease):
    crease("enroll", "1", "001_0.png", "--consent", "agreed")
    crease("enroll", "2", "002_0.png", "--consent", "agreed")
    crease("enroll", "2", "003_0.png", "--consent", "agreed", "--db", "far.db")
    crease("backup", "copy.db")
    assert "--yes" in crease("erase", "1", status=2).stderr
    assert "No subject" in crease("erase", "9", "--yes", status=2).stderr
    assert "copy.db" in crease("erase", "1", "--yes").stdout
    assert "kept as" in crease("restore", "copy.db").stdout
    assert "Id clash: 2" in crease("merge", "far.db").stdout
    assert "Left out" in crease("merge", "copy.db").stdout
    assert subjects(crease) == {"2": 1, "2 (2)": 1}
    assert "sound" in crease("check").stdout
    assert "Due for erasure: 0" in crease("retention", "--days", "30").stderr
    crease("restore", "copy.db", "--db", "new/desk.db")
    assert subjects(crease, "--db", "new/desk.db") == {"1": 1, "2": 1}
    for verb in ("restore", "merge"):
        assert "not a Crease database" in crease(verb, "broken.jpg", status=2).stderr


def test_a_file_with_another_passphrase(crease):
    crease("enroll", "1", "001_0.png", "--consent", "agreed")
    crease("backup", "copy.db")
    crease("passphrase", "--db", "copy.db", env={"CREASE_NEW_PASSPHRASE": "new"})
    assert "CREASE_OTHER_PASSPHRASE" in crease("merge", "copy.db", status=2).stderr
    crease("merge", "copy.db", env={"CREASE_OTHER_PASSPHRASE": "new"})


def test_a_merge_erases_only_when_told_to(crease, monkeypatch):
    crease("enroll", "1", "001_0.png", "--consent", "agreed")
    crease("backup", "practice.db")
    crease("erase", "1", "--yes", "--db", "practice.db")
    crease("enroll", "2", "002_0.png", "--consent", "agreed", "--db", "practice.db")
    assert "  1 (samples: 1)" in crease("merge", "practice.db", status=1).stdout
    with monkeypatch.context() as patch:
        patch.setattr("click.testing._NamedTextIOWrapper.isatty", lambda _: True, raising=False)
        assert "for good?" in crease("merge", "practice.db", input="n\n", status=1).stderr
    assert subjects(crease) == {"1": 1, "2": 1}
    assert "Erased here" in crease("merge", "practice.db", "--yes").stdout
    assert subjects(crease) == {"2": 1}
    assert "erased" in crease("enroll", "1", "001_0.png", "--consent", "agreed", status=1).stderr


def test_a_restore_replaces_an_unopened_database_only_with_yes(crease):
    crease("enroll", "1", "001_0.png", "--consent", "agreed")
    crease("backup", "copy.db")
    crease("erase", "1", "--yes")
    crease("passphrase", env={"CREASE_NEW_PASSPHRASE": "new"})
    assert "--yes" in crease("restore", "copy.db", status=2).stderr
    assert "Erase again" in crease("restore", "copy.db", "--yes").stderr


def test_an_erasure_says_what_is_left_of_each_copy(crease):
    crease("enroll", "1", "001_0.png", "--consent", "agreed")
    for name in ("there", "moved", "stuck"):
        crease("export", name)
    Path("moved").rename("elsewhere")
    Path("stuck").rename("stuck.unfinished-x")
    there, moved, stuck = crease("erase", "1", "--yes").stdout.splitlines()[2:]
    assert "not there" not in there + stuck and "not there" in moved and "stuck.unfinished-x" in stuck


def test_an_export_is_safe_to_open_and_imports_again(crease):
    ids = {"=1+1": "001_0.png", "../x": "002_0.png", "007": "003_0.png"}
    for subject_id, image in ids.items():
        crease("enroll", subject_id, image, "--consent", "agreed")
    crease("export", "out")
    with Path("out/labels.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [row["subject"] for row in rows] == ["'=1+1", "../x", "007"]
    for row, image in zip(rows, ids.values(), strict=True):
        assert ".." not in row["file"] and row["file"].endswith(".png")
        assert Path("out", row["file"]).read_bytes() == Path(image).read_bytes()
    assert all(it.stat().st_mode & 0o077 == 0 for it in [Path("out"), *Path("out").rglob("*")])
    crease("import", "out", "--consent", "agreed", "--db", "again.db")
    assert subjects(crease, "--db", "again.db") == subjects(crease)
    assert "not empty" in crease("export", "out", status=2).stderr

    crease("export", "one", "--subject", "007")
    [document] = (json.loads(it.read_text()) for it in Path("one").rglob("*.json"))
    assert (document["subject"], document["consents"][0]["purpose"]) == ("007", "agreed")
