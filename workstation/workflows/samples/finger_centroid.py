"""The centroid of a finger, to show beside its axis. Any axis has one, found or corrected."""

from weakref import WeakKeyDictionary

import cv2
import numpy as np

from workstation.detection.fingers.axis import principal_axis
from workstation.detection.geometry import Array, Box, as_point
from workstation.detection.masks.segmentation import LOGARITHM, skin_tones
from workstation.detection.picture import Picture
from workstation.detection.records import Finger

# Chosen.
_COLUMNS = 48
_ROWS = 25
_BAND_WIDTHS = 1.3  # of the finger
_MOST_UNLIKE_TONES = 0.9

_known: WeakKeyDictionary[Finger, Array] = WeakKeyDictionary()  # two plots ask at each step of a drag


def finger_centroid(picture: Picture, finger: Finger) -> Array:
    """Of the skin from its base to its tip: all near the axis that has the tone found on the axis."""
    if finger not in _known:
        _known[finger] = _measure(picture, finger)
    return _known[finger]


def _measure(picture: Picture, finger: Finger) -> Array:
    axis = finger.axis
    band = Box(as_point(axis.at(0.5)), axis.length_px, _BAND_WIDTHS * finger.width_px, axis.angle_deg)
    frame = band.frame(_COLUMNS, _ROWS)
    tones = skin_tones(cv2.LUT(picture.cut(frame, _COLUMNS, _ROWS), LOGARITHM))
    is_skin = np.linalg.norm(tones - tones[_ROWS // 2], axis=-1) < _MOST_UNLIKE_TONES
    return frame.to_original(principal_axis(is_skin.view(np.uint8))[0])
