"""What the commands write outside the database is private, and replaces only its own kind."""

import json
import os
from pathlib import Path

import pytest
from PIL import Image

from workstation.capture.scanner.scanning import missing

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _generous_umask():
    usual = os.umask(0)
    yield
    os.umask(usual)


def mode(path):
    return Path(path).stat().st_mode & 0o777


@pytest.mark.skipif(bool(missing()), reason="python-sane is not installed")
def test_a_scan_replaces_an_earlier_scan_and_no_photo(crease):
    photo = Path("001_0.png").read_bytes()
    for name in ("001_0.png", "blank.png"):
        Image.open(name).save("glass.ppm")
        crease("scan", "out.png", "--device", "pnm:0", "--option", "filename=glass.ppm")
        assert Image.open("out.png").size == Image.open(name).size and mode("out.png") == 0o600
    assert "not an earlier scan" in crease("scan", "001_0.png", "--device", "pnm:0", status=2).stderr
    assert Path("001_0.png").read_bytes() == photo


def test_scores_replace_earlier_scores_and_no_labels(crease):
    Path("labels.csv").write_text("file,subject\n")
    Path("out.csv").touch()
    crease("compare", "001_0.png", "--scores", "labels.csv", status=2)
    assert Path("labels.csv").read_text() == "file,subject\n"
    for images in (["001_0.png"], ["001_0.png", "001_1.png"]):
        crease("compare", *images, "--scores", "out.csv")
        assert len(Path("out.csv").read_text().splitlines()) == len(images) and mode("out.csv") == 0o600


def test_stage_pictures_are_private_and_none_is_left_from_an_earlier_image(crease):
    Path("stages").mkdir()
    crease("inspect", "001_0.png", "--pictures", "stages")
    assert [mode(it) for it in Path("stages").iterdir()] == [0o600] * 6
    Path("blank.png").replace("001_0.png")
    crease("inspect", "001_0.png", "--pictures", "stages", status=1)
    assert len(list(Path("stages").iterdir())) == 3


@pytest.mark.slow
@pytest.mark.parametrize("finder", ["threshold", "meanshift"])
def test_a_papers_finder_adds_a_sheet_of_its_steps(crease, finder):
    crease("inspect", "001_0.png", "blank.png", "--pictures", "stages", "--finder", finder, status=1)
    assert [mode(it) for it in Path("stages").glob("*.7-paper.png")] == [0o600] * 2
    crease("inspect", "001_0.png", "--pictures", "stages")
    assert not Path("stages/001_0.7-paper.png").exists()


def test_stage_pictures_replace_no_other_file(crease):
    mine = Path("001_0.5-rois.png")
    mine.write_bytes(Path("002_0.png").read_bytes())
    crease("inspect", "001_0.png", "--pictures", ".", status=2)
    assert mine.read_bytes() == Path("002_0.png").read_bytes()


def test_a_backup_into_a_missing_folder_does_not_become_a_file(crease, empty_database):
    crease("backup", "stick/", "--db", str(empty_database(Path("desk.db"))), status=2)
    assert not Path("stick").exists()


def test_json_is_strict_for_odd_names_and_for_hands_with_nothing_in_common(crease, hand_file):
    crease("enroll", '"é"', "001_0.png", "--consent", "agreed")
    names = [str(hand_file(1, side="left")), "\udcff\x7f\u2028\n.jpg"]
    lines = crease("identify", *names, "--json", status=1).stdout.splitlines()
    answers = [json.loads(line, parse_constant=pytest.fail) for line in lines]
    assert [(it["file"], it["decision"]) for it in answers] == list(
        zip(names, ["no_match", "unusable"], strict=True)
    )
