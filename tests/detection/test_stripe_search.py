"""What the stripes stage takes for stripes, on a picture that is all palm."""

import numpy as np
import pytest

from tests.spoiled import PATTERNS, striped
from workstation.detection.fingers.stripes import find_waves
from workstation.detection.geometry import Box
from workstation.detection.picture import Picture
from workstation.detection.records import Palm


def skin(black_rows):
    pixels = np.random.default_rng(0).normal(170, 3, (400, 400, 3)).astype(np.uint8)
    pixels[black_rows] = 0
    return pixels


def waves_on(pixels, angle_deg=10):
    return find_waves(Picture(pixels), (), Palm(Box((200, 200), 220, 220, angle_deg), "joints"))


@pytest.mark.parametrize("angle_deg", [0, 5, 15, 100])
def test_a_black_border_is_not_stripes(angle_deg):
    assert not waves_on(skin(black_rows=np.s_[240:]), angle_deg)


@pytest.mark.parametrize("pattern", PATTERNS)
def test_a_black_border_hides_no_stripes(pattern):
    assert waves_on(striped(skin(black_rows=np.s_[240:]), pattern))


@pytest.mark.parametrize("period_px", [8, 16, 40])
def test_black_stripes_are_not_a_border(period_px):
    assert waves_on(skin(black_rows=np.arange(400) % period_px < period_px / 2))


def test_an_all_black_palm_has_no_stripes():
    assert not waves_on(skin(black_rows=np.s_[:]))
