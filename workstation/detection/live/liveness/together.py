"""Whether the pixels show straight fingers that have come together."""

import cv2
import numpy as np

from workstation.detection.geometry import Array
from workstation.detection.live.liveness.glimpse import Glimpse
from workstation.detection.live.liveness.pose import FINGER_JOINTS

# Fitted, between simulated prints and real hands photographed with their fingers spread and closed.
LEAST_GAP_CLOSURE = 0.14
LEAST_FINGER_LIKENESS = 0.5

# Chosen. Along a finger, 1 is its middle joint and 3 its tip.
_GAP_JOINTS = np.linspace(1.4, 2.7, 12)
_GAP_COLUMNS = 40
_SKIN_COLUMNS = 4  # at each side of those, on the fingers' axes
_FAINTEST_GAP = 12  # in grey levels
_STRIP_JOINTS = np.linspace(0.6, 2.8, 64)
_STRIP_HALF_WIDTH_PX = 6
_STRIP_SLACK_PX = 5


def is_together(opened: Glimpse, closed: Glimpse) -> bool:
    return (
        gap_closure(opened, closed) > LEAST_GAP_CLOSURE
        and finger_likeness(opened, closed) > LEAST_FINGER_LIKENESS
    )


def _along_fingers(glimpse: Glimpse, joints: Array) -> Array:
    """Fingers x places x 2, at these fractional joint numbers."""
    weights = np.maximum(1 - abs(np.subtract.outer(joints, range(FINGER_JOINTS.shape[1]))), 0)
    return np.asarray(weights @ glimpse.points[FINGER_JOINTS])


def _sampled(pixels: Array, places: Array) -> Array:
    flat = places.reshape(-1, *places.shape[-2:]).astype(np.float32)
    found = cv2.remap(pixels, flat[..., 0], flat[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return found.reshape(*places.shape[:-1], *pixels.shape[2:]).astype(np.float32)


def _gap_shares(glimpse: Glimpse) -> Array:
    """For each pair of neighbours, the share of the way from axis to axis that is not finger.

    Tilting or bending a picture narrows its fingers along with their gaps, and so leaves this as it is.
    """
    axes = _along_fingers(glimpse, _GAP_JOINTS)[:, :, None]
    across = np.linspace(0, 1, _GAP_COLUMNS)[:, None]
    colours = _sampled(glimpse.pixels, axes[:-1] * (1 - across) + axes[1:] * across)
    first = colours[:, :, :_SKIN_COLUMNS].mean(axis=2, keepdims=True)
    second = colours[:, :, -_SKIN_COLUMNS:].mean(axis=2, keepdims=True)
    unlike = np.linalg.norm(colours - first * (1 - across) - second * across, axis=-1)
    contrast = np.maximum(unlike.max(axis=2, keepdims=True), _FAINTEST_GAP)
    return np.asarray(np.median((unlike > contrast / 2).mean(axis=2), axis=1))


def gap_closure(opened: Glimpse, closed: Glimpse) -> float:
    """By how much two of the three gaps have shrunk."""
    return float(np.median(_gap_shares(opened) - _gap_shares(closed)))


def _strips(glimpse: Glimpse, half_width_px: int) -> Array:
    axes = _along_fingers(glimpse, _STRIP_JOINTS)
    pointing = axes[:, -1] - axes[:, 0]
    sideways = pointing[:, ::-1] * (-1, 1) / np.linalg.norm(pointing, axis=1, keepdims=True)
    offsets_px = np.arange(-half_width_px, half_width_px + 1)[:, None]
    strips = _sampled(glimpse.lines, axes[:, :, None] + offsets_px * sideways[:, None, None])
    return np.asarray(strips - strips.mean(axis=1, keepdims=True))  # any finger has lengthwise shading


def finger_likeness(opened: Glimpse, closed: Glimpse) -> float:
    """How well three of the four fingers' creases are found again where the closed hand's joints lie."""
    wanted = _strips(opened, _STRIP_HALF_WIDTH_PX)[:, _STRIP_SLACK_PX:-_STRIP_SLACK_PX]
    searched = _strips(closed, _STRIP_HALF_WIDTH_PX + _STRIP_SLACK_PX)
    pairs = zip(searched, wanted, strict=True)
    return float(sorted(cv2.matchTemplate(*pair, cv2.TM_CCOEFF_NORMED).max() for pair in pairs)[1])
