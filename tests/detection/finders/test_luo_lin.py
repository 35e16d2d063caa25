import math
from dataclasses import fields
from functools import cache

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workstation.capture.drawn import draw_hand
from workstation.detection.corrections import NO_CORRECTIONS
from workstation.detection.finders.luo_lin import axis_by_moments
from workstation.detection.papers.finder_steps import finder_steps
from workstation.detection.papers.luo_lin_constants import ThresholdConstants
from workstation.detection.picture import Picture
from workstation.detection.pipeline import detect
from workstation.detection.records import Parameters

drawn = cache(draw_hand)
RULES = fields(ThresholdConstants)[0].metadata["choices"]


def find(pixels, **constants):
    parameters = Parameters("threshold", threshold=ThresholdConstants(**constants))
    return detect(Picture(pixels), parameters, NO_CORRECTIONS)


def shown(detection, finger):
    return {it.title: it for it in finder_steps(detection, finger)}


def lines(step):
    return {it.name: it.points for it in step.lines}


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.integers(-89, 89), st.integers(70, 130), st.integers(70, 90))
def test_moments_give_the_centre_and_angle_of_an_ellipse(angle_deg, x, y):
    region = cv2.ellipse(np.zeros((160, 200), np.uint8), (x, y), (60, 15), angle_deg, 0, 360, 1, -1)
    centroid, direction = axis_by_moments(region)
    assert centroid == pytest.approx((x, y), abs=0.5)
    assert math.degrees(math.atan2(direction[1], direction[0])) == pytest.approx(angle_deg, abs=1)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("spread", [0, 1, 255])
def test_a_picture_of_nothing_fails_by_every_rule(rule, spread):
    noise = np.random.default_rng(0).integers(0, spread + 1, (120, 160, 3), np.uint8)
    detection = find(noise, rule=rule)
    assert detection.status == "failed"
    assert list(shown(detection, None)) == ["Grey image", "Histogram", "Mask"]


def test_the_rule_and_the_ground_decide_the_level():
    pixels = drawn(1).pixels
    levels = {find(pixels, rule=it, retry_share=0.0).hand.segmentation.threshold for it in RULES}
    assert len(levels) > 3
    assert find(pixels, ground="dark").status == "ok"
    assert find(pixels, ground="light").hand.segmentation.channel == "inverted grey"


def test_each_fingers_principal_axis_is_shown_with_the_origin_at_its_tip():
    detection = find(drawn(1).pixels)
    stage = detection.hand.segmentation
    assert len(detection.fingers) == 4
    for finger in detection.fingers:
        steps = shown(detection, finger)
        assert lines(steps["Histogram"])["Threshold"][0, 0] == stage.threshold
        drawing = {name: stage.frame.to_original(it) for name, it in lines(steps["Principal axis"]).items()}
        assert drawing["Origin"][0] == pytest.approx(finger.axis.tip)
        assert min(math.dist(end, finger.axis.tip) for end in drawing["Principal axis"]) < finger.width_px / 4
        assert 0.3 < finger.axis.fraction_of(drawing["Centroid"][0]) < 0.7


def test_no_axis_is_drawn_where_moments_gave_none():
    detection = find(drawn(1).pixels, least_elongation=5.0)
    assert "Principal axis" not in lines(shown(detection, detection.fingers[-1])["Principal axis"])
