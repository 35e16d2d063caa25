"""The Radon stage: projects a strip's dark lines onto its axis and picks the two crease peaks."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from workstation.detection import anatomy
from workstation.detection.fingers.strips import BASE_COLUMN, COLUMNS, SPAN, TIP_COLUMN, rows_near_axis
from workstation.detection.geometry import Array
from workstation.detection.masks.segmentation import LOGARITHM
from workstation.detection.names import CreaseName, FingerName
from workstation.detection.records import Strip

_COLUMNS = np.arange(COLUMNS)
_LEAST_EXPONENT = -100  # of a window's weight

# Chosen: columns of the strip.
_PROXIMAL_COLUMNS = _COLUMNS[40:130]
_DISTAL_COLUMNS = _COLUMNS[105:185]
_INNER_COLUMNS = slice(BASE_COLUMN + 30, TIP_COLUMN - 25)  # clear of the palm and of the tip's rounding
_CREASED_COLUMNS = _COLUMNS[BASE_COLUMN + 10 : TIP_COLUMN - 18]
_LAST_CREASE_COLUMN = TIP_COLUMN - 26
_LAST_FIXED_PROXIMAL_COLUMN = TIP_COLUMN - 8
_LAST_FIXED_DISTAL_COLUMN = TIP_COLUMN - 2

# Chosen, in steps.
_NOISE_SIGMA_STEPS = 0.7
_SURROUND_SIGMA_STEPS = 4
_GROUP_SIGMA_STEPS = 3
GROUP_REACH_STEPS = 8  # from a group's middle to its edge
_SNAP_STEPS = 14  # from a group's middle to the farthest line that may stand for it
_NEXT_GROUP_STEPS = 16  # from a group's middle to where another may lie

# Fitted, for the same middle in every picture of a finger.
_CENTRING_SIGMA_STEPS = 10
_CENTRING_ROUNDS = 5
_LEAST_WEIGHT = 1e-9  # where there is no line, the window stays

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


class Reading(NamedTuple):
    """A crease is a group of lines, and its peak is the group's middle."""

    projection: Array
    peaks: tuple[float, float]  # the columns of the proximal and the distal one


class _Choices(NamedTuple):
    """The columns that a finger's peaks may take, and what anatomy has against each."""

    proximal: Array
    distal: Array
    ratio_costs: Array  # proximal x distal columns
    length_costs: Array  # scales x proximal columns


class _Candidates(NamedTuple):
    """One finger's choices of a proximal column."""

    merits: Array  # scales x proximal columns
    support: Array  # the best merit at each scale
    distal_columns: Array  # the best one for each proximal column


def project(strip: Strip, width_px: float) -> Array:
    """The Radon transform, across the finger, of how much darker each pixel is than its row nearby."""
    rows = rows_near_axis(_BAND_REACH_WIDTHS * width_px / strip.frame.step_px, _BAND_REACH_LIMITS_STEPS)
    band = cv2.LUT(strip.pixels[rows], LOGARITHM)
    band = cv2.GaussianBlur(band, (0, 0), _NOISE_SIGMA_STEPS)
    surround = cv2.GaussianBlur(band, (0, 1), _SURROUND_SIGMA_STEPS)
    darkness = np.maximum(surround - band, 0)
    return cv2.reduce(darkness, 0, cv2.REDUCE_AVG)[0]


def _crease_evidence(projection: Array) -> Array:
    """The projection smoothed over a crease group. Capped, so that a ring cannot outshout a crease."""
    smooth = cv2.GaussianBlur(projection[None], (0, 1), _GROUP_SIGMA_STEPS)[0]
    heights = smooth / (cv2.mean(projection[None, _INNER_COLUMNS])[0] + 1e-4)
    return _EVIDENCE_WEIGHT * np.log(np.minimum(heights, _HEIGHT_CAP) + _HEIGHT_FLOOR)


def _left_over_cost(evidence: Array, distal: Array) -> Array:
    """A fingertip has no crease, so one left over beyond the distal peak says that both peaks are too low."""
    from_tip = evidence[_LAST_CREASE_COLUMN::-1]
    strongest_onwards = np.maximum.accumulate(from_tip)[::-1]
    next_group = distal + _NEXT_GROUP_STEPS
    left_over = np.maximum(strongest_onwards.take(next_group, mode="clip"), 0)
    has_room = next_group < _LAST_CREASE_COLUMN
    return _LEFT_OVER_WEIGHT * left_over * has_room


def _cost(deviation: Array, spread: float) -> Array:
    return 0.5 * (deviation / spread) ** 2


@lru_cache(maxsize=16)
def _choices(name: FingerName, fixed_proximal: float | None, fixed_distal: float | None) -> _Choices:
    proximal = _PROXIMAL_COLUMNS
    distal = _DISTAL_COLUMNS
    if fixed_proximal is not None:
        proximal = np.full_like(proximal, np.clip(fixed_proximal, 0, _LAST_FIXED_PROXIMAL_COLUMN))
    if fixed_distal is not None:
        distal = np.full_like(distal, np.clip(fixed_distal, 0, _LAST_FIXED_DISTAL_COLUMN))

    # Distances are taken from the tip, which is surer than the base.
    usual_proximal, usual_distal = (1 - share for share in anatomy.CREASES[name])
    ratios = (TIP_COLUMN - distal) / (TIP_COLUMN - proximal[:, None])
    ratio_costs = _cost(ratios - usual_distal / usual_proximal, _RATIO_SPREAD)
    expected_steps = SPAN * usual_proximal * _SCALES[:, None]
    length_costs = _cost(np.log((TIP_COLUMN - proximal) / expected_steps), _LENGTH_SPREAD)
    return _Choices(proximal, distal, ratio_costs.astype(np.float32), length_costs.astype(np.float32))


def _candidates(name: FingerName, projection: Array, fixed: Mapping[CreaseName, float]) -> _Candidates:
    evidence = _crease_evidence(projection)
    proximal, distal, ratio_costs, length_costs = _choices(name, fixed.get("proximal"), fixed.get("distal"))
    pair_merits = evidence[distal] - _left_over_cost(evidence, distal) - ratio_costs
    best = pair_merits.argmax(axis=1)
    merits = evidence[proximal] + pair_merits[np.arange(len(best)), best] - length_costs
    return _Candidates(merits, merits.max(axis=1), distal[best])


def _middles(projection: Array, columns: Array) -> Array:
    """Moves each window to its own centroid, so that it ends at one place from either line of a group."""
    lines = projection[_CREASED_COLUMNS] + _LEAST_WEIGHT
    moments = np.array([lines, lines * _CREASED_COLUMNS])
    for _ in range(_CENTRING_ROUNDS):
        offsets = np.subtract.outer(_CREASED_COLUMNS, columns)
        masses, first_moments = moments @ np.exp(offsets**2 * (-0.5 / _CENTRING_SIGMA_STEPS**2))
        columns = first_moments / masses
    return columns


def darkest_line(projection: Array, middle: float) -> float:
    """The column of a group's darkest line. It can change with the light; the middle does not."""
    squared_offsets = ((_COLUMNS - middle) / _SNAP_STEPS) ** 2
    # The window is flat-topped. Its tails are cut short, since an underflow is slow.
    window = np.exp(np.maximum(-0.5 * squared_offsets**2, _LEAST_EXPONENT))
    return float((projection * window).argmax())


class Jury:
    """The fingers as they were found. They share one scale, so they vouch for each other's peaks.

    What the operator does to one finger never reaches the jury, and so moves no other finger's peaks.
    """

    def __init__(self, projections: Mapping[FingerName, Array], length_spread: float) -> None:
        self._found = {name: _candidates(name, it, {}) for name, it in projections.items()}
        self._scale_costs = _cost(np.log(_SCALES), length_spread)

    def read(
        self, name: FingerName, projection: Array, fixed: Mapping[CreaseName, float], *, is_as_found: bool
    ) -> Reading:
        """`fixed` are columns that the operator has set; the other peak is then sought to fit them."""
        own = self._found[name] if is_as_found and not fixed else _candidates(name, projection, fixed)
        fingers = [own, *(it for other, it in self._found.items() if other != name)]
        support = sum(finger.support for finger in fingers)
        best = own.merits[np.argmax(support - len(fingers) * self._scale_costs)].argmax()
        proximal, distal = _middles(projection, np.array([_PROXIMAL_COLUMNS[best], own.distal_columns[best]]))
        return Reading(projection, (float(proximal), float(distal)))
