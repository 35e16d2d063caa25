import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import workstation

pytestmark = pytest.mark.usefixtures("quick_keys")


def test_corrections_go_out_and_come_back(crease):
    crease("enroll", "../x", "001_0.png", "--consent", "Study")
    crease("annotations", "export", "out")
    crease("annotations", "export", "out", status=2)
    assert len(list(Path("out/rois").glob("000001_-x_*.png"))) == 8
    assert not any(path.stat().st_mode & 0o077 for path in [Path("out"), *Path("out").rglob("*")])
    assert len(json.loads(Path("out/coco-corrected.json").read_text())["annotations"]) == 5
    document = json.loads(Path("out/geometry.json").read_text())

    def bring(corrections, *words, status=0):
        document["samples"][0]["corrections"] = corrections
        Path("edited.json").write_text(json.dumps(document))
        return crease("annotations", "import", "edited.json", *words, status=status).output

    assert "not valid" in bring({"side": "up"}, status=1)
    assert "1 of 1" in bring({"side": "left"})
    assert "--replace" in bring({"fingers": {"ring": {"left_out": True}}}, status=1)
    bring({"fingers": {"ring": {"left_out": True}}}, "--replace")
    crease("annotations", "export", "again")
    [sample] = json.loads(Path("again/geometry.json").read_text())["samples"]
    assert [len(sample[version]["fingers"]) for version in ("automatic", "corrected")] == [4, 3]


def test_landmarks_without_the_model_is_one_message(crease):
    result = crease("inspect", "001_0.png", "002_0.png", "--finder", "landmarks", status=2)
    assert result.output.count("crease model get") == 1


def test_a_training_export_has_the_rois_of_the_python_api(crease):
    crease("enroll", "a", "001_0.png", "--consent", "Study")
    assert "add up to 100" in crease("annotations", "export", "out", "--split", "9/9", status=2).output
    said = crease("annotations", "export", "out", "--roi-size", "32", "--color", "--split", "0/100").stdout
    assert "train 0, validation 0, test 1" in said
    with Image.open(next(Path("out/rois").glob("*_middle_distal.png"))) as roi:
        assert np.array_equal(roi, workstation.analyse("001_0.png").rois(32, colour=True)[3])
    assert "1 had them already" in crease("annotations", "import", "out/coco-test.json").stdout
