"""Index codes: the signs of blurred feature maps, short enough to compare a million hands in a moment.

A code is a row of segments that shift on their own: four on each finger, then nine on the palm.
"""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from workstation.detection.geometry import Array

_WORDS = 2  # of 64 signs, in a segment
_FAINT = 0.5  # fitted, of a probe's mean strength: fainter cells have no say
_CHANCE_SPREADS = 2.3  # fitted: how far a stranger's segment agrees at its best shift


@dataclass(frozen=True)
class _Grid:
    """The cells of each segment of a map, and the shifts that are tried."""

    rows: Array  # segments x rows x 1
    columns: Array  # segments x 1 x columns
    shifts: Array  # 2 x shifts, in rows and columns
    blur_cells: tuple[float, float]  # along the columns, and along the rows


def _palm_grid() -> _Grid:
    thirds = np.arange(9, 56, 2).reshape(3, -1)
    shifts = np.mgrid[-7:8, -7:8].reshape(2, -1)
    chequered = shifts[:, shifts.sum(axis=0) % 2 == 0]
    return _Grid(
        np.repeat(thirds, 3, axis=0)[..., None], np.tile(thirds, (3, 1))[:, None], chequered, (0.6, 0.6)
    )


_FINGER = _Grid(
    np.arange(7, 18, 2)[None, :, None],
    np.arange(9, 89, 2).reshape(4, 1, -1),
    np.mgrid[-4:5:2, -8:9].reshape(2, -1),
    (0.5, 0.9),
)
_PALM = _palm_grid()
FINGER_WORDS = 4 * len(_FINGER.columns) * _WORDS
CODE_WORDS = FINGER_WORDS + len(_PALM.columns) * _WORDS


class Query(NamedTuple):
    """A probe's fingers or palm."""

    first_word: int  # of a code
    signs: Array  # segments x shifts x words
    counted: Array  # the same shape
    least: Array  # for each segment: a part that is missing or hidden counts as a stranger's, and no worse


def index_code(fingers: Array, palm: Array) -> bytes:
    unshifted = np.zeros((2, 1), int)
    parts = (_FINGER, fingers), (_PALM, palm[None])
    return b"".join(
        _words(_cells(grid, _blurred(grid, maps), unshifted) > 0).tobytes() for grid, maps in parts
    )


def queries(fingers: Array, palm: Array) -> list[Query]:
    parts = (0, _FINGER, fingers), (FINGER_WORDS, _PALM, palm[None])
    return [_query(*part) for part in parts if part[2].any()]


def _query(first_word: int, grid: _Grid, maps: Array) -> Query:
    blurred = _blurred(grid, maps)
    values = _cells(grid, blurred, grid.shifts)
    counted = abs(values) > _FAINT * abs(blurred[maps != 0]).mean()
    least = _CHANCE_SPREADS * np.sqrt(counted.sum(axis=2).mean(axis=1))
    return Query(first_word, _words(values > 0), _words(counted), least.astype(np.int32))


def _blurred(grid: _Grid, maps: Array) -> Array:
    planes = np.ascontiguousarray(maps.reshape(-1, *maps.shape[2:]).transpose(1, 2, 0), np.float32)
    along, across = grid.blur_cells
    return cv2.GaussianBlur(planes, (0, 0), along, sigmaY=across).transpose(2, 0, 1).reshape(maps.shape)


def _cells(grid: _Grid, maps: Array, shifts: Array) -> Array:
    """(Maps x segments) x shifts x values."""
    rows, columns = shifts[:, :, None, None, None]
    values = maps[:, :, grid.rows + rows, grid.columns + columns].transpose(0, 3, 2, 1, 4, 5)
    return values.reshape(-1, shifts.shape[1], np.prod(values.shape[3:]))


def _words(flags: Array) -> Array:
    padded = np.zeros((*flags.shape[:2], 64 * _WORDS), bool)
    padded[..., : flags.shape[2]] = flags
    return np.packbits(padded, axis=-1).view("<u8")
