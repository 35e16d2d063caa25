"""Index codes: the signs of a blurred feature map, short enough to compare a million hands in a moment."""

import cv2
import numpy as np

from workstation.detection.geometry import Array
from workstation.matching.features import COLUMNS, ROWS

# Each finger is four segments that shift on their own. A segment has 120 signs, in two 64-bit words.
_SEGMENTS = 4
_WORDS = 2
_ROWS = np.arange(7, 18, 2)[:, None]
_COLUMNS = np.arange(9, 89, 2).reshape(_SEGMENTS, 1, -1)
_ROW_SHIFTS, _COLUMN_SHIFTS = np.mgrid[-4:5:2, -8:9].reshape(2, -1, 1, 1, 1)
_FAINT = 0.5  # of a probe's mean strength: fainter cells have no say

CODE_WORDS = 4 * _SEGMENTS * _WORDS


def _blurred(maps: Array) -> Array:
    planes = np.ascontiguousarray(maps.reshape(-1, ROWS, COLUMNS).transpose(1, 2, 0), np.float32)
    return cv2.GaussianBlur(planes, (0, 0), 0.5, sigmaY=0.9).transpose(2, 0, 1).reshape(maps.shape)


def _words(flags: Array) -> Array:
    """Fingers x channels x shifts x segments x rows x columns, as (fingers x segments) x shifts x words."""
    ordered = flags.transpose(0, 3, 2, 1, 4, 5).reshape(4 * _SEGMENTS, flags.shape[2], -1)
    padded = np.zeros((*ordered.shape[:2], 64 * _WORDS), bool)
    padded[..., : ordered.shape[2]] = ordered
    return np.packbits(padded, axis=-1).view("<u8")


def index_code(maps: Array) -> bytes:
    return _words(_blurred(maps)[:, :, None, _ROWS, _COLUMNS] > 0).tobytes()


def query(maps: Array) -> tuple[Array, Array]:
    """A probe's signs at every shift, and which of them count."""
    blurred = _blurred(maps)
    values = blurred[:, :, _ROWS + _ROW_SHIFTS, _COLUMNS + _COLUMN_SHIFTS]
    return _words(values > 0), _words(
        abs(values) > _FAINT * abs(blurred[:, :, 7:17][maps[:, :, 7:17] != 0]).mean()
    )
