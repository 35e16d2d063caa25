"""The palm's box lies on the same skin however the hand is shown, and whatever placed it."""

import math

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.spoiled import two_hands
from workstation.capture.drawn import draw_hand
from workstation.detection import anatomy, edits
from workstation.detection.finders.model_files import default_folder, is_complete
from workstation.detection.geometry import Box
from workstation.detection.picture import Picture
from workstation.detection.pipeline import detect
from workstation.detection.records import Parameters
from workstation.matching import elastic
from workstation.matching.template import make_template
from workstation.workflows.samples.analysis import analyse

WITH_MODEL = Parameters(model_folder=default_folder())
needs_model = pytest.mark.skipif(not is_complete(default_folder()), reason="needs the hand model")


@pytest.fixture(scope="module")
def pixels():
    return draw_hand(3, turn_deg=0).pixels


@pytest.mark.parametrize("parameters", [Parameters(), WITH_MODEL], ids=["no model", "the model, if there"])
def test_a_mirror_image_has_the_mirrored_box(pixels, parameters):
    plain = detect(Picture(pixels), parameters).palm.box
    mirrored = detect(Picture(np.ascontiguousarray(pixels[:, ::-1])), parameters).palm.box
    x, y = mirrored.centre
    assert np.allclose((pixels.shape[1] - 1 - x, y), plain.centre, atol=0.04 * plain.length_px)
    assert mirrored.slant == pytest.approx(-plain.slant, abs=0.08)


@needs_model
def test_a_palm_placed_by_the_outline_matches_one_placed_by_the_joints(pixels):
    by_outline = detect(Picture(pixels))
    by_joints = detect(Picture(draw_hand(3, 1).pixels), WITH_MODEL)
    assert (by_outline.palm.placed_by, by_joints.palm.placed_by) == ("outline", "joints")
    one, other = map(make_template, (by_outline, by_joints))
    palm_alone = type(one)(np.zeros_like(one.maps), one.side, palm=one.palm)
    assert elastic.score([palm_alone], [other])[0, 0] > 6


def test_setting_the_box_where_it_lies_changes_no_template(pixels):
    found = detect(Picture(pixels))
    touched = detect(found.picture, corrections=edits.set_palm_box(found, found.palm.box))
    assert touched.palm.placed_by == "operator"
    assert make_template(touched).to_bytes() == make_template(found).to_bytes()


@needs_model
def test_a_small_hand_in_a_large_picture_matches_itself_seen_close(pixels):
    small = cv2.resize(pixels, None, fx=0.6, fy=0.6, interpolation=cv2.INTER_AREA)
    wide = cv2.copyMakeBorder(small, 1100, 1180, 1700, 1760, cv2.BORDER_CONSTANT, value=(19, 20, 23))
    far = analyse(cv2.imencode(".jpg", wide[..., ::-1])[1].tobytes(), WITH_MODEL)
    near = make_template(detect(Picture(draw_hand(3, 1).pixels), WITH_MODEL))
    assert elastic.score([far.template.without_palm()], [near])[0, 0] > 8


@given(st.floats(-180, 180), st.floats(-0.6, 0.6), st.floats(10, 500), st.floats(10, 500))
def test_a_slanted_box_keeps_its_centre_and_area(angle_deg, slant, length_px, width_px):
    box = Box((40.0, -7.0), length_px, width_px, angle_deg, slant)
    assert np.allclose(box.corners.mean(axis=0), box.centre)
    assert cv2.contourArea(box.corners.astype(np.float32)) == pytest.approx(length_px * width_px, rel=1e-3)


@pytest.mark.parametrize("parameters", [Parameters(), WITH_MODEL], ids=["no model", "the model, if there"])
def test_the_palm_follows_fingers_that_were_placed_on_another_hand(parameters):
    found = detect(Picture(two_hands(1, 2)), parameters)
    meant = found.hand.other
    for place in meant.places:
        found = detect(
            found.picture, parameters, edits.set_axis(found, place.name, place.axis), previous=found
        )
    assert (
        math.dist(found.palm.box.centre, anatomy.palm_centre(meant.places)) < 0.3 * found.palm.box.length_px
    )
