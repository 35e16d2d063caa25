import csv
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from workstation.capture.drawn import draw_hand
from workstation.capture.scanner.scanning import missing

pytestmark = pytest.mark.usefixtures("quick_keys")

CONSENT = ("--consent", "Signed form")
needs_sane = pytest.mark.skipif(bool(missing()), reason="python-sane is not installed")


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_inspect_answers_for_every_file(crease):
    names = ["./001_0.png", "blank.png", "broken.jpg", "missing.jpg"]
    hand, *others = found = records(crease("inspect", *names, "--json", "--finder", "outline", status=1))
    assert [record["file"] for record in found] == names
    assert (hand["status"], hand["side"]) == ("ok", "right")
    creases = draw_hand(1).creases
    assert [finger["name"] for finger in hand["fingers"]] == list(creases)
    assert np.allclose([finger["creases"] for finger in hand["fingers"]], list(creases.values()), atol=15)
    for record in others:
        assert (record["status"], record["side"], record["fingers"]) == ("failed", None, [])
        assert record["reasons"]


def test_inspect_pictures_keep_images_of_one_name_apart(crease):
    Path("more").mkdir()
    Path("blank.png").rename("more/001_0.png")
    crease("inspect", "001_0.png", "more/001_0.png", "--pictures", "stages", status=1)
    assert len(list(Path("stages").glob("001_0.*.png"))) == 6
    assert len(list(Path("stages").glob("001_0-2.*.png"))) == 3


def test_compare_writes_no_formula_and_other_names_as_typed(crease):
    names = ["=1+1.png", "'a.png", "a\r=1;=2.png"]
    for name, old in zip(names, ("001_0.png", "001_1.png", "002_0.png"), strict=True):
        Path(old).rename(name)
    crease("compare", *names, "--scores", "out.csv")
    with Path("out.csv").open(newline="") as file:
        pairs = [row[:2] for row in csv.reader(file)][1:]
    assert pairs == [["'=1+1.png", names[1]], ["'=1+1.png", names[2]], names[1:]]


def test_compare_scores_each_usable_pair_once(crease):
    Path("002_0.png").rename('a, "b".png')
    crease("compare", "./001_0.png", "blank.png", "001_1.png", 'a, "b".png', "--scores", "out.csv", status=1)
    header, same, *different = csv.reader(Path("out.csv").read_text().splitlines())
    assert header == ["first", "second", "score"]
    assert same[:2] == ["./001_0.png", "001_1.png"]
    assert [row[1] for row in different] == ['a, "b".png'] * 2
    assert all(float(same[2]) > float(row[2]) for row in different)


def test_compare_loads_no_window_database_or_scanner(crease, monkeypatch):
    monkeypatch.setenv("CREASE_DEBUG", "1")  # or the import times are hidden with other native output
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "workstation",
        "compare",
        "001_0.png",
        "--scores",
        "s.csv",
    ]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "cv2" in imported
    assert [
        name for name in ("PySide6", "sqlcipher3", "keyring", "openpyxl", "_sane") if name in imported
    ] == []


def test_enroll_identify_and_verify(crease, tmp_path):
    assert "not enrolled" in crease("enroll", "007", "001_0.png", "blank.png", *CONSENT, status=1).stderr
    assert (tmp_path / "data" / "crease" / "crease.db").exists()
    assert [(it["subject"], it["samples"]) for it in records(crease("subjects", "--json"))] == [("007", 1)]
    known, stranger, broken = records(
        crease("identify", "001_1.png", "003_0.png", "broken.jpg", "--json", status=1)
    )
    assert (known["decision"], known["candidates"][0]["subject"]) == ("match", "007")
    assert stranger["decision"] == "no_match"
    assert (broken["file"], broken["decision"], broken["candidates"]) == ("broken.jpg", "unusable", [])
    assert "007" not in crease("identify", "003_0.png").stdout
    assert records(crease("verify", "007", "001_1.png", "--json"))[0]["score"] > 3
    crease("verify", "007", "003_0.png", status=3)
    assert records(crease("verify", "007", "broken.jpg", "--json", status=3))[0]["score"] is None
    crease("verify", "7", "001_1.png", status=2)
    assert "Wrong passphrase" in crease("subjects", status=2, env={"CREASE_PASSPHRASE": "other"}).stderr
    assert "CREASE_PASSPHRASE" in crease("subjects", status=2, env={"CREASE_PASSPHRASE": None}).stderr


def test_import_goes_past_bad_rows_and_a_rerun_adds_nothing(crease):
    rows = "broken.jpg,01\n001_0.png,01\n001_0.png,01\nblank.png,02\n002_0.png,\n003_0.png,03\n003_0.png,04\n"
    Path("labels.csv").write_text("file,subject\n" + rows)
    for source, summary in [("labels.csv", "Stored 3 of 7"), (".", "Stored 0 of 7")]:
        result = crease("import", source, *CONSENT, "--db", "desk.db", status=1)
        assert summary in result.stdout
        assert "row 6, 002_0.png: skipped. The row has no subject" in result.stderr
        assert "already stored for subject 03" in result.stderr
        assert crease("subjects", "--db", "desk.db").stdout == "01\t1\n02\t1\n03\t1\n"
    [answer] = records(crease("identify", "001_1.png", "--db", "desk.db", "--json"))
    assert "02" not in [candidate["subject"] for candidate in answer["candidates"]]


@pytest.mark.parametrize(
    "words",
    [
        ["enroll", "007", "001_0.png"],
        ["enroll", "007", "001_0.png", "--consent", " "],
        ["enroll", " ", "001_0.png", *CONSENT],
        ["enroll", "007", "001_0.png", *CONSENT, "--db", "blank.png"],
        ["--db", "desk.db", "enroll", "007", "001_0.png", *CONSENT],
        ["import", ".", *CONSENT, "--subject-column", "person"],
        ["identify", "001_0.png"],
        ["compare", "--scores", "001_0.png", "001_1.png"],
        ["compare", "001_0.png", "--scores", "nowhere/out.csv"],
        ["scan", "out.png", "--option", "resolution"],
        ["unknown"],
    ],
    ids=" ".join,
)
def test_a_wrong_call_changes_nothing(crease, tmp_path, words):
    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    before = files()
    assert "Error" in crease(*words, status=2).stderr
    assert files() == before


@needs_sane
def test_scan_writes_the_picture_or_nothing(crease):
    Image.open("001_0.png").save("hand.ppm")
    scan = ("scan", "out.png", "--device", "pnm:0", "--option", "filename=hand.ppm")
    assert "jammed" in crease(*scan, "--option", "status_jammed=1", status=1).stderr
    assert not Path("out.png").exists()
    crease(*scan, "--option", "resolution=150")
    assert np.array_equal(Image.open("out.png"), Image.open("001_0.png"))
