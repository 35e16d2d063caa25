"""The straightened view of a finger that the axis, crease and quality stages share.

A step is one of its pixels: 1 / SPAN of the finger's length.
"""

import cv2

from workstation.detection.geometry import Axis, Frame
from workstation.detection.picture import Picture
from workstation.detection.records import Strip

# Chosen, in steps.
COLUMNS = 232
ROWS = 81
BASE_COLUMN = 24
TIP_COLUMN = 208
SPAN = TIP_COLUMN - BASE_COLUMN
CENTRE_ROW = ROWS // 2

# Chosen: the core is the band along the axis that is surely skin. It reaches so far to each side.
_CORE_REACH_WIDTHS = 0.28
_CORE_REACH_LIMITS_STEPS = (4, 20)


def strip_frame(axis: Axis) -> Frame:
    return Frame.along(axis.direction, axis.length_px / SPAN, axis.base, (BASE_COLUMN, CENTRE_ROW))


def rows_near_axis(reach_steps: float, limits_steps: tuple[int, int]) -> slice:
    least, most = limits_steps
    reach = int(min(max(reach_steps, least), most))
    return slice(CENTRE_ROW - reach, CENTRE_ROW + reach + 1)


def core_rows(strip: Strip, width_px: float) -> slice:
    return rows_near_axis(_CORE_REACH_WIDTHS * width_px / strip.frame.step_px, _CORE_REACH_LIMITS_STEPS)


def cut_strip(picture: Picture, axis: Axis) -> Strip:
    """Green shows creases best: blood absorbs it."""
    frame = strip_frame(axis)
    return Strip(cv2.extractChannel(picture.cut(frame, COLUMNS, ROWS), 1), frame)
