"""The straightened view of a finger that the axis, crease and quality stages share."""

import cv2

from workstation.detection.geometry import Axis, Frame
from workstation.detection.picture import Picture
from workstation.detection.records import Strip

COLUMNS = 232
ROWS = 81
BASE_COLUMN = 24
TIP_COLUMN = 208
SPAN = TIP_COLUMN - BASE_COLUMN
CENTRE_ROW = ROWS // 2


def strip_frame(axis: Axis) -> Frame:
    return Frame.along(axis.direction, axis.length_px / SPAN, axis.base, (BASE_COLUMN, CENTRE_ROW))


def cut_strip(picture: Picture, axis: Axis) -> Strip:
    """Green shows creases best: blood absorbs it."""
    frame = strip_frame(axis)
    return Strip(cv2.extractChannel(picture.cut(frame, COLUMNS, ROWS), 1), frame)
