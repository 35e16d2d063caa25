"""The Radon stage: projects a strip's dark lines onto its axis and picks the two crease peaks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from workstation.detection import anatomy
from workstation.detection.fingers.strips import BASE_COLUMN, CENTRE_ROW, COLUMNS, SPAN, TIP_COLUMN
from workstation.detection.geometry import Array
from workstation.detection.masks.segmentation import LOGARITHM
from workstation.detection.names import CreaseName, FingerName
from workstation.detection.records import Strip

_COLUMNS = np.arange(COLUMNS)
_PROXIMAL = _COLUMNS[40:130]
_DISTAL = _COLUMNS[105:185]
_SCALES = np.exp(np.linspace(-0.3, 0.3, 31))
# of one finger against its hand; of the distal crease
_LENGTH_SPREAD = 0.05
_RATIO_SPREAD = 0.045
_EVIDENCE_WEIGHT = 3
_LEFT_OVER = 0.8
# Columns from a group's middle to its edge, and to the farthest line that may stand for it.
_GROUP = 8
_SNAP = 14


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


def project(strip: Strip, width_px: float) -> Array:
    """The Radon transform, across the finger, of how much darker each pixel is than its row nearby."""
    half = int(np.clip(0.29 * width_px / strip.frame.step_px, 6, 20))
    band = cv2.LUT(strip.pixels[CENTRE_ROW - half : CENTRE_ROW + half + 1], LOGARITHM)
    band = cv2.GaussianBlur(band, (0, 0), 0.7)
    return np.maximum(cv2.GaussianBlur(band, (0, 1), 4) - band, 0).mean(axis=0)


def _groups(projection: Array) -> Array:
    """The projection smoothed over a crease group. Capped, so that a ring cannot outshout a crease."""
    inner = projection[BASE_COLUMN + 30 : TIP_COLUMN - 25]
    smooth = cv2.GaussianBlur(projection[None], (0, 1), 3)[0]
    return np.log(np.minimum(smooth / (inner.mean() + 1e-4), 3.5) + 0.3)


def _tables(search: Search) -> tuple[Array, Array]:
    """The best merit of each proximal column at each scale, and the distal column that goes with it."""
    groups = _EVIDENCE_WEIGHT * _groups(search.projection)
    first, second = anatomy.CREASES[search.name]
    proximal = _PROXIMAL
    distal = _DISTAL
    if "proximal" in search.fixed:
        proximal = np.full_like(proximal, np.clip(search.fixed["proximal"], 0, TIP_COLUMN - 8))
    if "distal" in search.fixed:
        distal = np.full_like(distal, np.clip(search.fixed["distal"], 0, TIP_COLUMN - 2))
    ratio = (TIP_COLUMN - distal) / (TIP_COLUMN - proximal[:, None])
    # A fingertip has no crease, so one left over beyond the distal peak says that both peaks are one too low.
    left_over = (
        np.maximum.accumulate(groups[TIP_COLUMN - 26 :: -1])[::-1].take(distal + 16, mode="clip").clip(0)
    )
    pairs = (
        groups[distal]
        - _LEFT_OVER * left_over * (distal + 16 < TIP_COLUMN - 26)
        - 0.5 * ((ratio - (1 - second) / (1 - first)) / _RATIO_SPREAD) ** 2
    )
    length = np.log((TIP_COLUMN - proximal) / (SPAN * (1 - first) * _SCALES[:, None]))
    merit = groups[proximal] + pairs.max(axis=1) - 0.5 * (length / _LENGTH_SPREAD) ** 2
    return merit, distal[pairs.argmax(axis=1)]


def _peak(search: Search, name: CreaseName, column: int) -> Peak:
    if name in search.fixed:
        return Peak(search.fixed[name], search.fixed[name])
    near = _COLUMNS[column - _GROUP : column + _GROUP + 1]
    heights = search.projection[near]
    weight = (heights - heights.min()) ** 2 + 1e-9
    middle = float(weight @ near / weight.sum())
    lines = search.projection * np.exp(-0.5 * ((_COLUMNS - middle) / _SNAP) ** 4)
    return Peak(float(lines.argmax()), middle)


def find_peaks(searches: Sequence[Search], length_spread: float) -> list[tuple[Peak, Peak]]:
    """Each finger's proximal and distal peak. The fingers share one scale, so they vouch for each other."""
    tables = [_tables(search) for search in searches]
    support = (
        sum(merit.max(axis=1) for merit, _ in tables)
        - len(tables) * 0.5 * (np.log(_SCALES) / length_spread) ** 2
    )
    peaks = []
    for search, (merit, distal) in zip(searches, tables, strict=True):
        best = merit[np.argmax(support)].argmax()
        peaks.append((_peak(search, "proximal", _PROXIMAL[best]), _peak(search, "distal", distal[best])))
    return peaks
