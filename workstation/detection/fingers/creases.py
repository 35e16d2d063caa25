"""The Radon stage: projects a strip's dark lines onto its axis and picks the two crease peaks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from workstation.detection import anatomy
from workstation.detection.fingers.strips import BASE_COLUMN, CENTRE_ROW, COLUMNS, SPAN, TIP_COLUMN
from workstation.detection.geometry import Array
from workstation.detection.masks.segmentation import LOGARITHM
from workstation.detection.names import CreaseName, FingerName
from workstation.detection.records import Strip

_COLUMNS = np.arange(COLUMNS)

# Chosen: columns of the strip.
_PROXIMAL_COLUMNS = _COLUMNS[40:130]
_DISTAL_COLUMNS = _COLUMNS[105:185]
_INNER_COLUMNS = slice(BASE_COLUMN + 30, TIP_COLUMN - 25)  # clear of the palm and of the tip's rounding
_LAST_CREASE_COLUMN = TIP_COLUMN - 26
_LAST_FIXED_PROXIMAL_COLUMN = TIP_COLUMN - 8
_LAST_FIXED_DISTAL_COLUMN = TIP_COLUMN - 2

# Chosen, in steps.
_NOISE_SIGMA_STEPS = 0.7
_SURROUND_SIGMA_STEPS = 4
_GROUP_SIGMA_STEPS = 3
_GROUP_REACH_STEPS = 8  # from a group's middle to its edge
_SNAP_STEPS = 14  # from a group's middle to the farthest line that may stand for it
_NEXT_GROUP_STEPS = 16  # from a group's middle to where another may lie

# Chosen: the projected band reaches so far to each side of the axis.
_BAND_REACH_WIDTHS = 0.29
_BAND_REACH_LIMITS_STEPS = (6, 20)

# Chosen, in mean heights of the projection.
_HEIGHT_CAP = 3.5
_HEIGHT_FLOOR = 0.3

# Chosen: ratios, and the weights of the terms of a merit.
_SCALES = np.exp(np.linspace(-0.3, 0.3, 31))  # of the hand's true length to its finder's
_LENGTH_SPREAD = 0.05  # of one finger's length to its hand's
_RATIO_SPREAD = 0.045  # of the distal crease's distance from the tip to the proximal one's
_EVIDENCE_WEIGHT = 3
_LEFT_OVER_WEIGHT = 0.8


@dataclass(frozen=True, eq=False)
class Search:
    name: FingerName
    projection: Array
    fixed: Mapping[CreaseName, float]  # columns set by the operator


@dataclass(frozen=True)
class Peak:
    """A crease is a group of lines. Its darkest line can change with the light; its middle does not."""

    line: float
    middle: float


class _Candidates(NamedTuple):
    """One finger's choices of a proximal column."""

    merits: Array  # scales x proximal columns
    distal_columns: Array  # the best one for each proximal column


def project(strip: Strip, width_px: float) -> Array:
    """The Radon transform, across the finger, of how much darker each pixel is than its row nearby."""
    reach = int(np.clip(_BAND_REACH_WIDTHS * width_px / strip.frame.step_px, *_BAND_REACH_LIMITS_STEPS))
    band = cv2.LUT(strip.pixels[CENTRE_ROW - reach : CENTRE_ROW + reach + 1], LOGARITHM)
    band = cv2.GaussianBlur(band, (0, 0), _NOISE_SIGMA_STEPS)
    surround = cv2.GaussianBlur(band, (0, 1), _SURROUND_SIGMA_STEPS)
    darkness = np.maximum(surround - band, 0)
    return darkness.mean(axis=0)


def _crease_evidence(projection: Array) -> Array:
    """The projection smoothed over a crease group. Capped, so that a ring cannot outshout a crease."""
    smooth = cv2.GaussianBlur(projection[None], (0, 1), _GROUP_SIGMA_STEPS)[0]
    heights = smooth / (projection[_INNER_COLUMNS].mean() + 1e-4)
    return _EVIDENCE_WEIGHT * np.log(np.minimum(heights, _HEIGHT_CAP) + _HEIGHT_FLOOR)


def _left_over_cost(evidence: Array, distal: Array) -> Array:
    """A fingertip has no crease, so one left over beyond the distal peak says that both peaks are too low."""
    from_tip = evidence[_LAST_CREASE_COLUMN::-1]
    strongest_onwards = np.maximum.accumulate(from_tip)[::-1]
    next_group = distal + _NEXT_GROUP_STEPS
    left_over = strongest_onwards.take(next_group, mode="clip").clip(0)
    has_room = next_group < _LAST_CREASE_COLUMN
    return _LEFT_OVER_WEIGHT * left_over * has_room


def _cost(deviation: Array, spread: float) -> Array:
    return 0.5 * (deviation / spread) ** 2


def _candidates(search: Search) -> _Candidates:
    evidence = _crease_evidence(search.projection)
    proximal = _PROXIMAL_COLUMNS
    distal = _DISTAL_COLUMNS
    if "proximal" in search.fixed:
        proximal = np.full_like(proximal, np.clip(search.fixed["proximal"], 0, _LAST_FIXED_PROXIMAL_COLUMN))
    if "distal" in search.fixed:
        distal = np.full_like(distal, np.clip(search.fixed["distal"], 0, _LAST_FIXED_DISTAL_COLUMN))

    # Distances are taken from the tip, which is surer than the base.
    usual_proximal, usual_distal = (1 - share for share in anatomy.CREASES[search.name])
    ratios = (TIP_COLUMN - distal) / (TIP_COLUMN - proximal[:, None])
    ratio_costs = _cost(ratios - usual_distal / usual_proximal, _RATIO_SPREAD)
    pair_merits = evidence[distal] - _left_over_cost(evidence, distal) - ratio_costs

    expected_steps = SPAN * usual_proximal * _SCALES[:, None]
    length_costs = _cost(np.log((TIP_COLUMN - proximal) / expected_steps), _LENGTH_SPREAD)
    merits = evidence[proximal] + pair_merits.max(axis=1) - length_costs
    return _Candidates(merits, distal[pair_merits.argmax(axis=1)])


def _peak(search: Search, name: CreaseName, column: int) -> Peak:
    if name in search.fixed:
        return Peak(search.fixed[name], search.fixed[name])
    near = _COLUMNS[column - _GROUP_REACH_STEPS : column + _GROUP_REACH_STEPS + 1]
    heights = search.projection[near]
    weight = (heights - heights.min()) ** 2 + 1e-9
    middle = float(weight @ near / weight.sum())
    flat_topped_window = np.exp(-0.5 * ((_COLUMNS - middle) / _SNAP_STEPS) ** 4)
    lines = search.projection * flat_topped_window
    return Peak(float(lines.argmax()), middle)


def find_peaks(searches: Sequence[Search], length_spread: float) -> list[tuple[Peak, Peak]]:
    """Each finger's proximal and distal peak. The fingers share one scale, so they vouch for each other."""
    fingers = [_candidates(search) for search in searches]
    support = sum(finger.merits.max(axis=1) for finger in fingers)
    scale_costs = len(fingers) * _cost(np.log(_SCALES), length_spread)
    best_scale = np.argmax(support - scale_costs)
    peaks = []
    for search, finger in zip(searches, fingers, strict=True):
        best = finger.merits[best_scale].argmax()
        proximal = _peak(search, "proximal", _PROXIMAL_COLUMNS[best])
        distal = _peak(search, "distal", finger.distal_columns[best])
        peaks.append((proximal, distal))
    return peaks
