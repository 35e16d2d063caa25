"""Mirror images, parts of a hand and poor pictures, from enrolling to the verdict."""

import json
from dataclasses import replace

import cv2
import numpy as np
import pytest

from workstation.capture.drawn import draw_hand
from workstation.capture.photos import encode_png
from workstation.detection import edits
from workstation.detection.corrections import Corrections, FingerCorrection
from workstation.detection.names import HAND_FINGERS
from workstation.detection.records import Parameters
from workstation.matching.decision import Reason
from workstation.workflows.recognition.enrollment import ConcernError, enroll
from workstation.workflows.recognition.identification import identify, verify
from workstation.workflows.samples.analysis import analyse, reanalyse


def analysed(pixels):
    return analyse(encode_png(np.ascontiguousarray(pixels)), Parameters())


@pytest.fixture(scope="module")
def mirror_image():
    return analysed(draw_hand(1, 1).pixels[:, ::-1])


@pytest.fixture
def desk(desk, hand):
    enroll(desk, "a", hand(1), "Study")
    return desk


def concerns(desk, subject_id, sample):
    with pytest.raises(ConcernError) as refusal:
        enroll(desk, subject_id, sample, "Study")
    return [(it.kind, it.subject.id) for it in refusal.value.concerns]


def test_a_mirror_image_matches_and_is_reported(desk, hand, mirror_image):
    for answer in (identify(desk, mirror_image), verify(desk, "a", mirror_image)):
        assert (answer.decision, answer.is_mirrored) == ("match", True)
        assert "mirror image" in answer.reason
    assert not identify(desk, hand(1, 1)).is_mirrored


def test_a_mirror_image_is_caught_as_a_duplicate(desk, mirror_image):
    assert concerns(desk, "b", mirror_image) == [("duplicate", "a")]


def test_a_mirror_image_is_no_second_hand(desk, mirror_image):
    assert not enroll(desk, "a", mirror_image).flagged
    assert all(it.names_subject for it in desk.samples("a"))


@pytest.mark.parametrize("person", [1, 2], ids=["their own", "a stranger's"])
def test_a_real_left_hand_is_another_hand(desk, person):
    left = analysed(draw_hand(person, side="left").pixels)
    answer = identify(desk, left)
    assert (answer.decision, answer.is_mirrored) == ("no_match", False)
    key = enroll(desk, "a", left).sample_key
    assert [it.flags for it in desk.samples("a") if it.key == key] == [{"other_hand"}]
    assert identify(desk, left).decision == "review"


@pytest.mark.parametrize(
    "corrections",
    [
        Corrections(palm_left_out=True),
        Corrections(fingers=dict.fromkeys(HAND_FINGERS, FingerCorrection(left_out=True))),
    ],
    ids=["fingers", "palm"],
)
def test_either_part_alone_names_its_owner_and_nobody_else(desk, hand, corrections):
    own, strangers = (reanalyse(it, corrections) for it in (hand(1, 1), hand(2)))
    assert own.template.maps.any() != own.template.palm.any()
    assert identify(desk, own).decision == "match"
    assert identify(desk, strangers).decision in ("no_match", "unusable")


def test_a_poor_probe_that_fits_nobody_is_to_be_taken_again(desk, hand):
    assert identify(desk, hand(2)).decision == "no_match"
    poor = analysed(cv2.GaussianBlur(draw_hand(2).pixels, (0, 0), 8))
    assert poor.detection.status == "doubtful"
    for answer in (identify(desk, poor), verify(desk, "a", poor)):
        assert (answer.decision, answer.ground) == ("unusable", Reason.TOO_POOR)


@pytest.mark.parametrize("is_left_out", [False, True])
def test_a_corrected_palm_survives_json_and_the_database(desk, hand, is_left_out):
    automatic = hand(2)
    box = automatic.detection.palm.box
    moved = replace(box, centre=(box.centre[0] + 5, box.centre[1]), slant=0.2)
    corrections = replace(edits.set_palm_box(automatic.detection, moved), palm_left_out=is_left_out)
    assert corrections.palm_box.slant == 0.2
    assert Corrections.from_json(json.loads(json.dumps(corrections.to_json()))) == corrections
    corrected = reanalyse(automatic, corrections)
    assert corrected.template.to_bytes() != automatic.template.to_bytes()
    loaded = desk.load_sample(enroll(desk, "b", corrected, "Study").sample_key)
    assert loaded.corrections == corrections
    assert loaded.template.to_bytes() == corrected.template.to_bytes()
