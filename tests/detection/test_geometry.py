import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from workstation.detection.fingers.axis import principal_axis
from workstation.detection.geometry import Axis, Box, Frame, as_point, normal
from workstation.detection.picture import Picture

points = st.tuples(st.floats(-5000, 5000), st.floats(-5000, 5000))
angles = st.floats(-179, 179)
sizes = st.floats(4, 2000)
counts = st.integers(1, 200)
boxes = st.builds(Box, points, sizes, sizes, angles)


def heading(angle_deg):
    return np.array([math.cos(math.radians(angle_deg)), math.sin(math.radians(angle_deg))])


def ramp(scale=1.0):
    """Red counts the columns and green the rows, so a pixel tells where it came from."""
    rows, columns = np.indices((200, 250))
    return Picture(np.dstack([columns, rows, 0 * rows]).astype(np.uint8), scale)


@given(boxes, counts, counts, points)
def test_a_frame_maps_there_and_back(box, columns, rows, point):
    frame = box.frame(columns, rows)
    assert frame.to_original(frame.from_original(point)) == approx(point, abs=1e-5)


@given(angles, st.floats(0.1, 50), points, points)
def test_a_frame_along_a_direction_is_pinned_and_not_mirrored(angle, step_px, point, pixel):
    frame = Frame.along(heading(angle), step_px, point, pixel)
    assert frame.to_original(pixel) == approx(point, abs=1e-6)
    assert frame.step_px == approx(step_px)
    assert np.linalg.det([frame.column_step, frame.row_step]) == approx(step_px**2)


@given(st.floats(0.01, 64))
def test_scaling_keeps_the_corner_of_the_picture(scale):
    assert Frame.scaled(scale).to_original((-0.5, -0.5)) == approx((-0.5, -0.5))


@given(points, angles, sizes, st.floats(-2, 2), st.floats(-100, 100))
def test_an_axis_tells_how_far_along_a_point_lies(base, angle, length_px, fraction, aside_px):
    axis = Axis(base, as_point(base + length_px * heading(angle)))
    assert (axis.length_px, axis.angle_deg) == approx((length_px, angle), abs=1e-6)
    beside = axis.at(fraction) + aside_px * normal(axis.direction)
    assert axis.fraction_of(beside) == approx(fraction, abs=1e-6)


@given(boxes)
def test_a_box_ends_at_its_corners(box):
    first, second, third, _ = box.corners
    assert second - first == approx(box.length_px * heading(box.angle_deg), abs=1e-6)
    assert math.dist(second, third) == approx(box.width_px)
    outward = box.corners - box.centre
    assert box.contains(box.centre + 0.99 * outward).all()
    assert not box.contains(box.centre + 1.01 * outward).any()


@given(boxes)
def test_the_principal_axis_of_a_long_box_runs_along_it(box):
    long = Box(box.centre, 3 * box.width_px, box.width_px, box.angle_deg)
    centroid, direction = principal_axis(long.corners.astype(np.float32))
    assert centroid == approx(box.centre, abs=0.01)
    assert abs(direction @ heading(box.angle_deg)) == approx(1, abs=1e-4)


@given(angles, st.floats(0.3, 9), st.sampled_from([1.0, 2.0, 3.5]))
def test_a_cut_holds_the_pixels_under_its_frame(angle, step, scale):
    picture = ramp(scale)
    frame = Frame.along(heading(angle), step * scale, picture.frame.to_original((120, 100)), (5, 3))
    under = picture.frame.from_original(frame.to_original(np.indices((11, 7)).T))
    assert abs(picture.cut(frame, 11, 7)[..., :2] - under).max() <= 2  # each halving rounds up


@given(st.integers(20, 600), st.sampled_from([1.0, 2.0, 3.5]))
def test_a_reduced_picture_knows_where_its_pixels_lie(longest_px, scale):
    picture = ramp(scale)
    small = picture.reduced(longest_px)
    rows, columns = small.pixels.shape[:2]
    under = picture.frame.from_original(small.frame.to_original(np.indices((columns, rows)).T))
    assert abs(small.pixels[..., :2] - under)[2:-2, 2:-2].max() <= 2


@given(st.integers(1, 1500), st.integers(1, 1500), st.integers(1, 500))
def test_any_shape_can_be_reduced(rows, columns, longest_px):
    small = Picture(np.full((rows, columns, 3), 7, np.uint8)).reduced(longest_px)
    assert 1 <= min(small.pixels.shape[:2]) <= max(small.pixels.shape[:2]) <= longest_px
    assert (small.pixels == 7).all()
