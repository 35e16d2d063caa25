"""An exported COCO file comes back: as it was, rewritten by a tool, edited, and spoiled."""

import copy
import json
from contextlib import closing, suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.workflows.imports.test_corrections_file import any_json, places, scalars
from workstation.detection import edits
from workstation.detection.records import Parameters
from workstation.workflows import audit
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.exports.annotation_export import export_annotations
from workstation.workflows.exports.geometry_formats import keypoints_of
from workstation.workflows.imports.annotation_import import import_corrections, read_corrections
from workstation.workflows.recognition.enrollment import enroll
from workstation.workflows.samples import review

pytestmark = pytest.mark.usefixtures("quick_keys")
RING, PALM = 2, 4  # among the annotations


@pytest.fixture(scope="module")
def exported(empty_database, tmp_path_factory, hand, quick_keys):
    folder = tmp_path_factory.mktemp("coco")
    with closing(Desk.open(empty_database(folder / "desk.db"), "secret", Parameters())) as desk:
        enroll(desk, "1", hand(1), "agreed")
        export_annotations(desk, folder / "out")
        yield desk, json.loads((folder / "out/coco-corrected.json").read_text()), folder


@pytest.fixture
def coco(exported):
    return copy.deepcopy(exported[1])


@pytest.fixture
def key(desk, hand):
    """Another database, in which the exported id is somebody else's."""
    enroll(desk, "2", hand(2), "agreed")
    return enroll(desk, "1", hand(1), "agreed").sample_key


@pytest.fixture
def bring(desk, key, tmp_path):
    def bring(document, **keywords):
        (path := tmp_path / "labelled.json").write_text(json.dumps(document))
        report = import_corrections(desk, read_corrections(path), **keywords)
        assert not desk.samples("2")[0].corrections
        [kind] = report.counts
        return report.problems[0][1] if kind == "skipped" else kind

    return bring


def points(coco, place):
    return np.reshape(coco["annotations"][place]["keypoints"], (4, 3))[:, :2]


def move(coco, place, which, shift):
    triples = np.reshape(coco["annotations"][place]["keypoints"], (4, 3))
    triples[which, :2] += shift
    coco["annotations"][place]["keypoints"] = triples.ravel().tolist()


def slide(coco, place, which, share):
    move(coco, place, which, share * (points(coco, place)[3] - points(coco, place)[0]))


def rewritten(coco, scale=1.0):
    """Other ids, order and names of files, whole pixels, and none of our extra keys."""
    [image] = coco["images"]
    name = "upload/7/3f2a-" + image["file_name"].split("/")[1].replace(".png", "_png.rf.0123abcd.jpg")
    size = {side: round(image[side] * scale) for side in ("width", "height")}
    categories = [
        {"id": 20 - it["id"], "name": it["name"].title(), "keypoints": it["keypoints"][::-1]}
        for it in coco["categories"]
    ]
    annotations = [
        {
            "image_id": 0,
            "category_id": 20 - it["category_id"],
            "keypoints": (np.reshape(it["keypoints"], (4, 3))[::-1] * [scale, scale, 1])
            .astype(int)
            .ravel()
            .tolist(),
        }
        for it in coco["annotations"][::-1]
    ]
    images = [{"id": 0, "file_name": name, **size}]
    return {
        "images": images,
        "annotations": annotations,
        "categories": [{"id": 0, "name": "hands"}, *categories],
    }


def correct(desk, key, edit, *arguments):
    corrections = edit(desk.load_sample(key).detection, *arguments)
    review.store_reanalysed(desk, *review.reanalyse(desk, key, "auto", corrections))


def test_an_unchanged_file_changes_nothing(desk, key, coco, bring, tmp_path):
    def state():
        return desk.samples("1"), audit.entries(desk)

    before = state()
    assert {bring(it) for it in (coco, rewritten(coco), rewritten(coco, 0.37))} == {"unchanged"}
    assert state() == before

    correct(desk, key, edits.set_peak, "ring", "distal", tuple(points(coco, RING)[2:].mean(axis=0)))
    correct(desk, key, edits.leave_out, "little")
    export_annotations(desk, tmp_path / "again")
    before = state()
    for name in ("automatic", "corrected"):
        report = import_corrections(
            desk, read_corrections(tmp_path / f"again/coco-{name}.json"), replace=True
        )
        assert report.counts == {"unchanged": 2}
    assert state() == before


@pytest.mark.parametrize("tool", [lambda it: it, rewritten, lambda it: rewritten(it, 0.5)], ids=range(3))
def test_moved_points_become_corrections_and_nothing_else_does(desk, key, coco, bring, tool):
    slide(coco, RING, 2, 0.08)
    slide(coco, 0, 3, -0.05)
    move(coco, PALM, slice(None), (9, -7))
    assert bring(tool(coco)) == "applied"
    detection = desk.load_sample(key).detection
    for place, found in enumerate(keypoints_of(detection).values()):
        assert found + 0.5 == pytest.approx(points(coco, place), abs=3)
    fingers = detection.corrections.fingers
    assert set(fingers) == {"index", "ring"} and fingers["index"].axis and not fingers["ring"].axis
    assert bring(tool(coco)) == "unchanged"


def test_one_moved_corner_of_the_palm_can_be_imported_twice(coco, bring):
    move(coco, PALM, 1, (30, 0))
    assert [bring(coco), bring(coco)] == ["applied", "unchanged"]


def test_a_deleted_part_is_left_out_unless_its_category_went_too(desk, key, coco, bring):
    del coco["annotations"][PALM], coco["categories"][-1]
    assert bring(coco) == "unchanged"
    del coco["annotations"][RING]
    assert [bring(coco), bring(coco)] == ["applied", "unchanged"]
    assert list(keypoints_of(desk.load_sample(key).detection)) == ["index", "middle", "little", "palm"]


def test_an_unlabelled_point_stays(coco, bring):
    coco["annotations"][RING]["keypoints"][:3] = 0, 0, 0
    assert bring(coco) == "unchanged"


def test_the_operators_work_is_kept_beside_a_label_and_overwritten_only_on_request(desk, key, coco, bring):
    correct(desk, key, edits.set_peak, "ring", "distal", tuple(points(coco, RING)[2:].mean(axis=0)))
    mine = desk.samples("1")[0].corrections.of("ring")
    slide(coco, 0, 1, 0.06)
    assert bring(coco) == "applied" and desk.samples("1")[0].corrections.of("ring") == mine
    slide(coco, RING, 2, -0.06)
    assert bring(coco) == "conflict" and desk.samples("1")[0].corrections.of("ring") == mine
    assert bring(coco, replace=True) == "applied" and desk.samples("1")[0].corrections.of("ring") != mine


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda it: it["annotations"].append(it["annotations"][0]), "two annotations named index"),
        (lambda it: it["annotations"][0]["keypoints"].pop(), "not 4 times"),
        (lambda it: slide(it, 0, 1, 0.5), "not in the order"),
        (lambda it: move(it, PALM, slice(None), 9000), "far outside"),
        (lambda it: it["images"][0].update(width=100), "uncut and unturned"),
        (lambda it: it.update(images=[{"id": 1, "file_name": "000001_1.png"}]), "Keep the names"),
        (lambda it: it.update(images=[{"id": 1, "file_name": f"a_sha{'0' * 16}.png"}]), "No sample here"),
    ],
    ids=range(7),
)
def test_a_spoiled_image_is_reported_and_changes_nothing(desk, coco, bring, spoil, words):
    spoil(coco)
    assert words in bring(coco) and not desk.samples("1")[0].corrections


def test_another_projects_file_is_refused(coco, bring):
    with pytest.raises(RefusedError, match="no keypoints of ours"):
        bring(coco | {"categories": [{"id": 1, "name": "person"}]})


@settings(max_examples=60)
@given(st.data())
@pytest.mark.slow
def test_one_wrong_value_is_applied_or_explained(exported, data):
    desk, document, folder = exported
    edited = copy.deepcopy(document)
    found = list(places(edited))
    parent, key = found[data.draw(st.integers(0, len(found) - 1))]
    parent[key] = data.draw(scalars | any_json)
    (path := folder / "edited.json").write_text(json.dumps(edited))
    before, entries = desk.samples("1"), []
    with suppress(RefusedError):
        entries = read_corrections(path)
    report = import_corrections(desk, entries, replace=True)
    assert not any("unexpected error" in reason for _, reason in report.problems)
    assert report.counts["applied"] or desk.samples("1") == before
