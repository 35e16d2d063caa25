"""The ROI stage: a box around each crease, and the pixels inside it."""

import cv2

from workstation.detection.fingers.strips import CENTRE_ROW
from workstation.detection.geometry import Array, Box, Point, as_point
from workstation.detection.records import Crease, Detection, Finger, FingerPlace

LENGTH_IN_WIDTHS = 400 / 340  # Xu et al. take 200 px on both sides of a peak, on a finger 340 px wide


def roi_box(place: FingerPlace, peak: Point) -> Box:
    return Box(peak, LENGTH_IN_WIDTHS * place.width_px, place.width_px, place.axis.angle_deg)


def darkest_line_point(finger: Finger, crease: Crease) -> Point:
    """A peak that the operator has set stays where it is."""
    if crease.peak_corrected:
        return crease.point
    return as_point(finger.strip.frame.to_original((crease.line_column, CENTRE_ROW)))


def cut_roi(detection: Detection, crease: Crease, columns: int = 96, rows: int = 96) -> Array:
    """The crease's box as a grey image, fingertip to the right."""
    pixels = detection.picture.cut(crease.box.frame(columns, rows), columns, rows)
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
