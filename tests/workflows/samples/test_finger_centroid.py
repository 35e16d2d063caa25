from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workstation.detection.geometry import Axis
from workstation.detection.picture import Picture
from workstation.workflows.samples.finger_centroid import finger_centroid


class Placed(SimpleNamespace):
    __hash__ = object.__hash__


@given(off_px=st.integers(-5, 5), length_px=st.integers(200, 300))
def test_the_centroid_is_the_skins_and_not_the_middle_of_the_axis(off_px, length_px):
    pixels = np.full((200, 400, 3), 20, np.uint8)
    pixels[80:121, 20:380] = (210, 150, 130)
    axis = Axis((50, 100 + off_px), (50 + length_px, 100 + off_px))
    centroid = finger_centroid(Picture(pixels), Placed(axis=axis, width_px=41))
    assert centroid == pytest.approx((50 + length_px / 2, 100), abs=1.5)
