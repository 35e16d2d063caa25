import csv
from dataclasses import replace

import cv2
import numpy as np
import pytest

from workstation.capture.drawn import draw_hand
from workstation.detection.picture import Picture
from workstation.detection.pipeline import detect
from workstation.matching import elastic, features
from workstation.matching.blockwise import Blockwise
from workstation.matching.decision import DEFAULT_RISK, threshold
from workstation.matching.template import Template, make_template

NEEDED = threshold(DEFAULT_RISK, 1)


@pytest.fixture(scope="module")
def detections():
    """Two samples of one hand, then two other people."""
    return [detect(Picture(draw_hand(*which).pixels)) for which in ((1, 0), (1, 1), (2, 0), (3, 0))]


@pytest.fixture(scope="module")
def templates(detections):
    return [make_template(detection) for detection in detections]


def test_only_the_same_hand_passes_the_threshold(templates):
    same, *others = elastic.score(templates[:1], templates[1:])[0]
    assert same > 2 * NEEDED
    assert max(others) < NEEDED - 1


def test_pair_scores_do_not_depend_on_the_order(templates):
    scores = elastic.score_all_pairs(templates)
    np.testing.assert_array_equal(scores, scores.T)
    np.testing.assert_allclose(elastic.score_all_pairs(templates[::-1])[::-1, ::-1], scores, rtol=1e-4)


def test_a_table_holds_every_pair_across_its_blocks():
    def prepare(gallery):
        return lambda probes, count: np.multiply.outer(probes, gallery[:count])

    numbers = np.arange(1, 12)
    for probes_a_block, gallery_a_block in ((1, 1), (1, 4), (3, 4), (5, 2), (20, 20)):
        table = Blockwise(prepare, probes_a_block, gallery_a_block).score_all_pairs(numbers)
        np.testing.assert_array_equal(np.triu(table, 1), np.triu(np.outer(numbers, numbers), 1))


def fingers_of(detection, fingers):
    return make_template(replace(detection, fingers=tuple(fingers), placed_palm=None))


def test_a_persons_other_hand_does_not_match(templates):
    left = make_template(detect(Picture(draw_hand(1, side="left").pixels)))
    assert left.side == "left"
    assert elastic.score([left], templates).max() < NEEDED - 1


def test_a_mirror_image_matches_as_the_picture_itself_does(templates):
    mirrored = make_template(detect(Picture(draw_hand(1, 1).pixels[:, ::-1].copy())))
    assert mirrored.is_other_side(templates[0])
    own, _, *others = elastic.score([mirrored], templates)[0]
    assert own == pytest.approx(elastic.score(templates[1:2], templates[:1])[0, 0], rel=0.2)
    assert max(others) < NEEDED - 1


@pytest.mark.parametrize("missing", [{"fingers": ()}, {"placed_palm": None}], ids=["palm", "fingers"])
def test_either_part_alone_matches_as_probe_and_as_enrolled_hand(missing, detections, templates):
    part = make_template(replace(detections[1], **missing))
    assert part.maps.any() != part.palm.any()
    whole = elastic.score(templates[1:2], templates[:1])[0, 0]
    for own, _, *others in (elastic.score([part], templates)[0], elastic.score(templates, [part])[:, 0]):
        assert whole > own > NEEDED > max(others)


def test_a_part_that_is_anothers_does_not_hide_the_part_that_fits(templates):
    covered_palm = replace(templates[1], palm=templates[2].palm)
    covered_fingers = replace(templates[1], maps=templates[2].maps)
    assert elastic.score([covered_palm, covered_fingers], templates[:1]).min() > NEEDED


def test_fewer_fingers_match_with_less_weight(detections, templates):
    parts = [fingers_of(detections[1], detections[1].fingers[:count]) for count in (1, 2, 4)]
    one, two, four = elastic.score(parts, templates[:1])[:, 0]
    assert NEEDED < one < two < four


def test_hands_with_no_part_in_common_score_nothing(detections):
    whole = detections[0]
    parts = [fingers_of(whole, it) for it in (whole.fingers[:2], whole.fingers[2:])]
    parts.append(make_template(replace(whole, fingers=())))
    assert not np.triu(elastic.score_all_pairs(parts), 1).any()


def test_a_single_finger_finds_its_hand_on_either_side(detections, templates):
    single = fingers_of(detections[1], [replace(detections[1].fingers[1], name="single")])
    assert single.is_single
    for hands in (templates, [it.mirrored() for it in templates]):
        for finger in (single, single.mirrored()):
            own, _, *others = elastic.score([finger], hands)[0]
            assert own > NEEDED > max(others)
            own, _, *others = elastic.score(hands, [finger])[:, 0]
            assert own > NEEDED > max(others)


def test_a_corrected_box_bounds_what_is_matched(detections, templates):
    finger = detections[0].fingers[0]
    bounded = replace(finger, creases=(replace(finger.creases[0], box_corrected=True), finger.creases[1]))
    template = make_template(replace(detections[0], fingers=(bounded,)))
    assert 0.4 < (template.maps[0] != 0).sum() / (templates[0].maps[0] != 0).sum() < 0.85


def test_alignment_undoes_a_shift(templates):
    moved = replace(templates[0], maps=np.roll(templates[0].maps, (2, -3), axis=(2, 3)))
    aligned = elastic.align(templates[0], moved)
    np.testing.assert_array_equal(aligned[aligned != 0], templates[0].maps[aligned != 0])
    assert (aligned != 0).mean() > 0.3


def test_a_template_survives_storage(templates):
    stored = Template.from_bytes(templates[0].to_bytes())
    np.testing.assert_array_equal(stored.maps, templates[0].maps)
    np.testing.assert_array_equal(stored.palm, templates[0].palm)
    assert elastic.score(templates[1:2], [stored]) == elastic.score(templates[1:2], templates[:1])
    assert (stored.side, stored.is_single) == ("right", False)


@pytest.mark.parametrize(
    "smear", [np.ones((5, 5)), np.ones((1, 7)), np.eye(5)], ids=["blur", "along", "aslant"]
)
def test_two_smeared_hands_are_not_alike_for_that(smear):
    def smeared(seed):
        planes = np.random.default_rng(seed).normal(0, 1, (features.ROWS, features.COLUMNS, 8))
        planes = cv2.filter2D(planes, -1, smear) - cv2.filter2D(cv2.blur(planes, (7, 7)), -1, smear)
        maps = (30 * planes / planes.std()).clip(-70, 70).astype(np.int8).transpose(2, 0, 1)
        return Template(maps.reshape(4, 2, features.ROWS, features.COLUMNS), "right")

    scores = elastic.score([smeared(it) for it in range(12)], [smeared(it) for it in range(12, 30)])
    assert scores.max() < NEEDED < elastic.score([smeared(0)], [smeared(0)])[0, 0]


def test_real_strangers_are_not_named_for_sharing_a_blur(shared_data):
    rows = csv.DictReader((shared_data / "desk" / "labels.csv").read_text().splitlines())
    one_each = {row["subject"]: row["file"] for row in rows}
    images = (
        cv2.imread(str(shared_data / "desk" / it), cv2.IMREAD_REDUCED_COLOR_2) for it in one_each.values()
    )
    found = (detect(Picture(cv2.GaussianBlur(it[..., ::-1], (0, 0), 3.5), 2)) for it in images)
    scores = elastic.score_all_pairs([make_template(it) for it in found if it.status != "failed"])
    assert len(scores) > 60 and np.tril(scores, -1).max() < NEEDED
