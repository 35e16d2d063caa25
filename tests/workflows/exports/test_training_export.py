import csv
import io
import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from workstation.detection.masks.hand_mask import hand_mask
from workstation.detection.records import Parameters
from workstation.storage.records import NewSample
from workstation.workflows.errors import RefusedError
from workstation.workflows.exports.annotation_export import ExportOptions, export_annotations
from workstation.workflows.exports.person_split import PARTS, Split
from workstation.workflows.recognition.enrollment import always_flag, enroll
from workstation.workflows.samples import review
from workstation.workflows.samples.analysis import analyse
from workstation.workflows.samples.roi_pictures import RoiFormat

pytestmark = pytest.mark.usefixtures("quick_keys")


def manifest(folder):
    with (folder / "manifest.csv").open() as file:
        return list(csv.DictReader(file))


def pixels(path):
    with Image.open(path) as image:
        return np.array(image)


def test_every_named_file_is_there_and_no_person_is_in_two_parts(desk, hand, tmp_path):
    for subject, sample in (("a", hand(1)), ("twin", hand(1, 1)), ("b", hand(2)), ("=c", hand(3))):
        enroll(desk, subject, sample, "agreed", judge=always_flag)
    review.reject(desk, enroll(desk, "b", hand(2, 1)).sample_key, "Smudged")
    report = export_annotations(desk, out := tmp_path / "out", None, ExportOptions(RoiFormat(48, True)))
    rows = manifest(out)
    assert [it["subject"] for it in rows] == ["a", "twin", "b", "'=c"]
    assert rows[0]["split"] == rows[1]["split"] and {it["split"] for it in rows} == set(PARTS)
    named = {cell for row in rows for cell in row.values() if cell.endswith(".png")}
    assert named == {it.relative_to(out).as_posix() for it in out.glob("*/*")}
    assert {pixels(it).shape for it in [*out.glob("rois/*"), *out.glob("palms/*")]} == {(48, 48, 3)}
    assert (report.samples, report.rois) == (5, 36)
    for part in PARTS:
        coco = json.loads((out / f"coco-{part}.json").read_text())
        assert [it["file_name"] for it in coco["images"]] == [
            it["file"] for it in rows if it["split"] == part
        ]
        assert len(coco["annotations"]) == 5 * len(coco["images"])


@pytest.mark.parametrize("orientation", [1, 6])
def test_image_mask_and_keypoints_agree_for_a_loader_that_ignores_exif(desk, hand_png, tmp_path, orientation):
    upright = Image.open(io.BytesIO(hand_png(1)))
    exif = Image.Exif()
    exif[0x0112] = orientation
    exif[0x010E] = "At home in Elm Street"
    stored = upright.rotate(90, expand=True) if orientation == 6 else upright
    stored.save(photo := io.BytesIO(), "JPEG", quality=95, exif=exif)
    enroll(desk, "a", analyse(photo.getvalue(), Parameters()), "agreed")
    export_annotations(desk, out := tmp_path / "out")
    [row] = manifest(out)
    assert abs(pixels(out / row["file"]) - np.array(upright, float)).mean() < 3
    assert b"Elm Street" not in (out / row["file"]).read_bytes()
    mask = pixels(out / row["mask"])
    assert mask.shape == upright.size[::-1] and set(np.unique(mask)) == {0, 255} and mask.mean() < 128
    for finger in json.loads((out / "coco-corrected.json").read_text())["annotations"][:4]:
        columns, rows = np.reshape(finger["keypoints"], (4, 3))[:3, :2].astype(int).T
        assert mask[rows, columns].all()


@pytest.mark.parametrize("decided", [False, True])
def test_a_mask_that_is_not_the_hands_is_not_exported(hand, decided):
    detection = hand(1).detection
    stage = detection.hand.segmentation
    wrong = replace(stage, mask=1 - stage.mask, decided=decided)
    grown = hand_mask(replace(detection, hand=replace(detection.hand, segmentation=wrong)))
    true = hand_mask(detection)
    assert (true.source, grown.source) == ("threshold", "grabcut")
    assert (grown.pixels & true.pixels).sum() / (grown.pixels | true.pixels).sum() > 0.88


def test_a_picture_with_no_subject_and_no_hand_is_exported_outside_the_split(desk, blank, tmp_path):
    from workstation.storage.hands import samples
    from workstation.workflows.samples.templates import findings_of

    with desk.database.writing() as connection:
        samples.add(
            connection, NewSample("", blank.original, findings_of(blank), labels={"split": "x"}), None
        )
    export_annotations(desk, out := tmp_path / "out")
    [row] = manifest(out)
    assert [row[it] for it in ("subject", "split", "mask", "status", "label_split")] == [
        "",
        "",
        "",
        "failed",
        "x",
    ]
    [image] = json.loads((out / "coco-corrected.json").read_text())["images"]
    assert (out / image["file_name"]).is_file()


@given(st.integers(0, 60), st.integers(0, 100), st.integers(0, 100), st.integers(), st.randoms())
def test_a_split_keeps_its_shares_and_depends_only_on_the_seed(count, first, second, seed, random):
    low, high = sorted((first, second))
    split = Split((low, high - low, 100 - high), seed)
    ids = [str(it) for it in range(count)]
    parts = split.parts(ids)
    assert set(parts) == set(ids) and parts == split.parts(random.sample(ids * 2, 2 * count))
    for part, share in zip(PARTS, split.shares, strict=True):
        size = list(parts.values()).count(part)
        assert abs(size - count * share / 100) <= 2 and (share or not size)
        assert size or not share or count < 3


def test_a_chain_of_likely_duplicates_stays_together_under_any_seed():
    ids = "abcdefghij"
    splits = [Split(seed=seed).parts(ids, ["ab", "cd", "bc", "az"]) for seed in range(20)]
    assert all(len({it[subject] for subject in "abcd"}) == 1 for it in splits)
    assert len({it["a"] for it in splits}) > 1


def test_shares_as_people_write_them():
    assert Split.parse(" 70% / 15% / 15%") == Split.parse("70,15,15") == Split((70, 15, 15))
    assert Split.parse("80/20").shares == (80, 0, 20)
    for text in ("", "100", "80/30", "0.8/0.2", "110/-10", "25/25/25/25"):
        with pytest.raises(RefusedError):
            Split.parse(text)
