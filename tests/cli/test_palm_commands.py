"""What the commands say of the palm, of a mirror image and of a hand that was left lying."""

import json
from pathlib import Path

from PIL import Image, ImageOps

from workstation.detection.records import Detection


def test_inspect_and_the_export_give_the_palm(crease):
    record = json.loads(crease("inspect", "001_0.png", "--json", "--pictures", "stages").stdout)
    assert record["palm"]["placed_by"] == "outline" and len(record["palm"]["corners"]) == 4
    assert Path("stages/001_0.6-palm.png").exists()
    crease("enroll", "one", "001_0.png", "--consent", "Signed")
    crease("annotations", "export", "out")
    geometry = json.loads(Path("out/geometry.json").read_text())
    [sample] = geometry["samples"]
    assert Path("out", sample["palm_roi"]).exists()
    box = sample["automatic"]["palm"]["box"] | {"slant": 0.25}
    sample["corrections"] = {"palm_box": box}
    Path("mended.json").write_text(json.dumps(geometry))
    crease("annotations", "import", "mended.json")
    crease("annotations", "export", "again")
    [sample] = json.loads(Path("again/geometry.json").read_text())["samples"]
    assert sample["corrected"]["palm"] == {"box": box, "placed_by": "operator"}


def test_a_mirror_image_matches_and_is_a_duplicate(crease):
    ImageOps.mirror(Image.open("001_1.png")).save("mirror.png")
    crease("enroll", "one", "001_0.png", "--consent", "Signed")
    for method in ("elastic", "elastic-fingers"):
        lines = crease(
            "identify", "001_1.png", "mirror.png", "--json", "--method", method
        ).stdout.splitlines()
        answers = [(it["decision"], it["mirrored"]) for it in map(json.loads, lines)]
        assert answers == [("match", False), ("match", True)]
    assert json.loads(crease("verify", "one", "mirror.png", "--json").stdout)["mirrored"]
    assert "mirror image" in crease("enroll", "two", "mirror.png", "--consent", "Signed", status=1).stderr


def test_enroll_says_which_picture_shows_an_unmoved_hand(crease):
    Image.open("001_0.png").save("again.jpg", quality=95)
    said = crease("enroll", "one", "001_0.png", "again.jpg", "001_1.png", "--consent", "Signed").stdout
    assert ["has not moved" in line for line in said.splitlines()] == [False, True, False]


def test_a_poor_picture_that_fits_nobody_is_unusable_like_any_other(crease, monkeypatch):
    crease("enroll", "one", "001_0.png", "--consent", "Signed")
    monkeypatch.setattr(Detection, "is_poor", True)
    answer = json.loads(crease("identify", "003_0.png", "--json", status=1).stdout)
    assert (answer["decision"], answer["risk"], answer["mirrored"]) == ("unusable", None, False)
    assert len(answer["candidates"]) == 1 and "Take another" in answer["reason"]
    assert "one" not in crease("identify", "003_0.png", status=1).stdout.split()
    crease("verify", "one", "003_0.png", status=3)
