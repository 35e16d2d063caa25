"""Xu et al.'s finger segmentation: tips and valleys from a contour's angles, and the axes between them."""

import math

import numpy as np

from workstation.detection.geometry import Array, normal
from workstation.detection.masks.silhouette import NEAREST_TIP_RADII, Digit, Palm, cyclic_peaks, resample
from workstation.detection.papers.xu_constants import MeanShiftConstants
from workstation.detection.papers.xu_records import DatumPoints

# The paper's step is of a hand about 1,000 px long. It is scaled, or it would suit that size alone.
_PALM_RADIUS_PX = 200
# Chosen: what cannot be a finger. The paper has no such checks.
_LONGEST_SIDE_PX = 500  # of the paper's hand
_MOST_TIPS = 10
_UNEVEN = 1.25  # a side so much longer than the other one ends at the thumb or the wrist
_LEAST_PALM_RADIUS_PX = 8  # of the mask
_LEAST_WIDTH_PX = 2  # of the mask
_SHORTEST_DIGIT_WIDTHS = 0.8
_CROSS_SECTIONS = 7  # tell the width and how straight it is; the first and the last give the axis


def locate(contour: Array, palm: Palm, constants: MeanShiftConstants) -> tuple[DatumPoints, list[Digit]]:
    scale = max(palm.radius, _LEAST_PALM_RADIUS_PX) / _PALM_RADIUS_PX
    samples = resample(contour, scale * constants.sample_step_px)
    angles_deg, tips, valleys = _turns(samples, palm, constants)
    kept_tips = []
    bases = []
    midpoints = []
    digits = []
    for tip in tips:
        if not (sides := _sides(len(samples), tip, tips, valleys, constants)):
            continue
        first, second = (samples[side] for side in sides)
        sections = _cross_sections(first, second, constants)
        if digit := _digit(first, second, sections):
            kept_tips.append(int(tip))
            bases += [int(side[-1]) for side in sides]
            midpoints.append(sections[[0, -1]])
            digits.append(digit)
    axes = np.reshape([(it.tip - it.free_length * it.direction, it.tip) for it in digits], (-1, 2, 2))
    datum = DatumPoints(samples, angles_deg, kept_tips, bases, np.reshape(midpoints, (-1, 2, 3, 2)), axes)
    return datum, digits


def _turns(samples: Array, palm: Palm, constants: MeanShiftConstants) -> tuple[Array, Array, Array]:
    """The angle between each sample's two vectors, and the indices of the tips and of the valleys."""
    arm = constants.arm_samples
    a, b = (np.roll(samples, shift, axis=0) - samples for shift in (arm, -arm))
    cosine = (a * b).sum(axis=1) / (np.hypot(*a.T) * np.hypot(*b.T) + 1e-9)
    # In a narrow gap the two vectors all but coincide, so nearness to the palm tells tip from valley.
    outward = ((a + b) * (palm.centre - samples)).sum(axis=1) > 0
    convex = a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0] > 0
    remote = np.hypot(*(samples - palm.centre).T) > NEAREST_TIP_RADII * palm.radius
    tip_cosine, valley_cosine = np.cos(np.radians([constants.tip_angle_deg, constants.valley_angle_deg]))
    tips = cyclic_peaks(np.where(convex & outward & remote, cosine, -1), arm, tip_cosine)
    tips = np.sort(tips[np.argsort(-cosine[tips])[:_MOST_TIPS]])
    valleys = cyclic_peaks(np.where(outward, -1, cosine), max(arm // 2, 1), valley_cosine)
    return np.degrees(np.arccos(cosine.clip(-1, 1))), tips, valleys


def _sides(count: int, tip: int, tips: Array, valleys: Array, constants: MeanShiftConstants) -> list[Array]:
    """The indices from a tip to the valley on either side. An outer finger mirrors its inner valley."""
    longest = _LONGEST_SIDE_PX / constants.sample_step_px
    reaches = []
    for sense in (-1, 1):
        next_tip = ((sense * (tips - tip) - 1) % count).min() + 1
        steps = sense * (valleys - tip) % count
        steps = steps[(steps > constants.arm_samples // 2) & (steps < min(next_tip, longest))]
        reaches.append(steps.min() if len(steps) else math.inf)
    if (inner := min(reaches)) == math.inf:
        return []
    reaches = [reach if reach < _UNEVEN * inner else inner for reach in reaches]
    return [
        (tip + sense * np.arange(reach + 1)) % count for sense, reach in zip((-1, 1), reaches, strict=True)
    ]


def _along(side: Array, shares: Array) -> Array:
    return np.array([np.interp(shares, np.linspace(0, 1, len(side)), it) for it in side.T]).T


def _cross_sections(first: Array, second: Array, constants: MeanShiftConstants) -> Array:
    """Sections x 3 x 2: a point on one side, the midpoint, and the like point on the other side."""
    shares = np.linspace(constants.outer_midpoint, constants.inner_midpoint, _CROSS_SECTIONS)
    one = _along(first, shares)
    other = _along(second, shares)
    return np.stack([one, (one + other) / 2, other], axis=1)


def _digit(first: Array, second: Array, sections: Array) -> Digit | None:
    """The axis runs through the two midpoints, from between the valleys to the tip."""
    one, middles, other = sections.transpose(1, 0, 2)
    direction = (middles[0] - middles[-1]) / (math.dist(middles[0], middles[-1]) + 1e-9)
    reach = float(((np.vstack([first, second]) - middles[0]) @ direction).max())
    tip = middles[0] + reach * direction
    length = float((tip - (first[-1] + second[-1]) / 2) @ direction)
    width = float(abs((one - other) @ normal(direction)).mean())
    if width < _LEAST_WIDTH_PX or length < _SHORTEST_DIGIT_WIDTHS * width:
        return None
    return Digit(tip, direction, width, length, float(np.std(middles @ normal(direction))) / width)
