"""Xu et al.'s finger segmentation: tips and valleys from a contour's angles, and the axes between them."""

import math
from dataclasses import dataclass

import numpy as np

from workstation.detection.geometry import Array, normal
from workstation.detection.masks.silhouette import NEAREST_TIP_RADII, Digit, Palm, cyclic_peaks, resample

# The paper samples every 10 px, of a hand about 1,000 px long. A fixed step would tie it to that size.
_SAMPLE_STEP_PX = 10
_PALM_RADIUS_PX = 200
# Chosen: the paper leaves these open.
_ARM_SAMPLES = 11  # from a sample to the ends of its two vectors
_TIP_COSINE = math.cos(math.radians(105))
_VALLEY_COSINE = math.cos(math.radians(115))
_LONGEST_SIDE_SAMPLES = 50
_MOST_TIPS = 10
_UNEVEN = 1.25  # a side so much longer than the other one ends at the thumb or the wrist
_LEAST_PALM_RADIUS_PX = 8  # of the mask
_LEAST_WIDTH_PX = 2  # of the mask
_SHORTEST_DIGIT_WIDTHS = 0.8
_CROSS_SECTIONS = 7


@dataclass(frozen=True, eq=False)
class Datum:
    """In pixels of the mask."""

    samples: Array
    tips: Array
    valleys: Array
    digits: list[Digit]


def locate(contour: Array, palm: Palm) -> Datum:
    samples = resample(contour, max(palm.radius, _LEAST_PALM_RADIUS_PX) * _SAMPLE_STEP_PX / _PALM_RADIUS_PX)
    a, b = (np.roll(samples, shift, axis=0) - samples for shift in (_ARM_SAMPLES, -_ARM_SAMPLES))
    cosine = (a * b).sum(axis=1) / (np.hypot(*a.T) * np.hypot(*b.T) + 1e-9)
    # In a narrow gap the two vectors all but coincide, so nearness to the palm tells tip from valley.
    outward = ((a + b) * (palm.centre - samples)).sum(axis=1) > 0
    convex = a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0] > 0
    remote = np.hypot(*(samples - palm.centre).T) > NEAREST_TIP_RADII * palm.radius
    tips = cyclic_peaks(np.where(convex & outward & remote, cosine, -1), _ARM_SAMPLES, _TIP_COSINE)
    tips = np.sort(tips[np.argsort(-cosine[tips])[:_MOST_TIPS]])
    valleys = cyclic_peaks(np.where(outward, -1, cosine), _ARM_SAMPLES // 2, _VALLEY_COSINE)
    digits = []
    bases = []
    for tip in tips:
        sides = _sides(samples, tip, tips, valleys)
        if sides and (digit := _digit(*sides)):
            digits.append(digit)
            bases += [side[-1] for side in sides]
    return Datum(samples, np.reshape([it.tip for it in digits], (-1, 2)), np.reshape(bases, (-1, 2)), digits)


def _sides(samples: Array, tip: int, tips: Array, valleys: Array) -> list[Array]:
    """The samples from a tip to the valley on either side. An outer finger mirrors its inner valley."""
    count = len(samples)
    reaches = []
    for sense in (-1, 1):
        next_tip = ((sense * (tips - tip) - 1) % count).min() + 1
        steps = sense * (valleys - tip) % count
        steps = steps[(steps > _ARM_SAMPLES // 2) & (steps < min(next_tip, _LONGEST_SIDE_SAMPLES))]
        reaches.append(steps.min() if len(steps) else math.inf)
    if (inner := min(reaches)) == math.inf:
        return []
    reaches = [reach if reach < _UNEVEN * inner else inner for reach in reaches]
    return [
        samples[(tip + sense * np.arange(reach + 1)) % count]
        for sense, reach in zip((-1, 1), reaches, strict=True)
    ]


def _along(side: Array, shares: Array) -> Array:
    return np.array([np.interp(shares, np.linspace(0, 1, len(side)), it) for it in side.T]).T


def _digit(first: Array, second: Array) -> Digit | None:
    """The axis runs through the midpoints at 1/3 and 2/3 of the sides, from between the valleys."""
    thirds = np.linspace(1 / 3, 2 / 3, _CROSS_SECTIONS)
    one = _along(first, thirds)
    other = _along(second, thirds)
    middles = (one + other) / 2
    direction = (middles[0] - middles[-1]) / (math.dist(middles[0], middles[-1]) + 1e-9)
    reach = float(((np.vstack([first, second]) - middles[0]) @ direction).max())
    tip = middles[0] + reach * direction
    length = float((tip - (first[-1] + second[-1]) / 2) @ direction)
    width = float(abs((one - other) @ normal(direction)).mean())
    if width < _LEAST_WIDTH_PX or length < _SHORTEST_DIGIT_WIDTHS * width:
        return None
    return Digit(tip, direction, width, length, float(np.std(middles @ normal(direction))) / width)
