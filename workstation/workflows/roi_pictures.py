"""A detection's ROIs, made ready for the eye."""

import cv2
import numpy as np

from workstation.detection.geometry import Array
from workstation.detection.records import Crease, CreaseName, Detection, FingerName
from workstation.detection.rois import cut_roi

Rois = dict[tuple[FingerName, CreaseName], Array]
ROI_PX = 128  # sharp at 200%


def cut_rois(detection: Detection) -> Rois:
    def cut(crease: Crease) -> Array:
        roi = cut_roi(detection, crease, ROI_PX, ROI_PX)
        return stretched(roi, roi[ROI_PX // 5 : -ROI_PX // 5])

    return {(finger.name, it.name): cut(it) for finger in detection.fingers for it in finger.creases}


def roi_of(rois: Rois, finger: FingerName, crease: CreaseName) -> Array | None:
    """One finger of unknown name is compared with each."""
    return rois.get((finger, crease), rois.get(("single", crease)))


def stretched(grey: Array, skin: Array) -> Array:
    """To one brightness and contrast, so that the eye compares creases and not light.

    `skin` is a part of the image that is clear of the finger's dark edges.
    """
    mean, spread = (it.item() for it in cv2.meanStdDev(skin))
    levels = 150 + (np.arange(256) - mean) * 28 / max(spread, 4)
    return cv2.LUT(grey, levels.clip(0, 255).astype(np.uint8))
