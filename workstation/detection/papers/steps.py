"""One step of a finder or a method, as data that the window or a file can show. Its text is translated."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from workstation.detection.geometry import Array


@dataclass(frozen=True, eq=False)
class Line:
    name: str
    points: Array  # n x 2: x and y, or a picture's column and row
    style: Literal["line", "dots", "bars"] = "line"


@dataclass(frozen=True, eq=False)
class PictureStep:
    title: str
    pixels: Array  # RGB of uint8, or grey of any type, which is shown from its least to its most
    lines: Sequence[Line] = ()  # drawn over it
    caption: str = ""


@dataclass(frozen=True, eq=False)
class CurveStep:
    title: str
    x_title: str
    y_title: str
    lines: Sequence[Line]
    caption: str = ""
    is_logarithmic: bool = False  # along y


@dataclass(frozen=True, eq=False)
class MatrixStep:
    title: str
    x_title: str
    y_title: str
    values: Array  # rows x columns, signed
    column_names: Sequence[str] = ()  # by default their numbers
    caption: str = ""


Step = PictureStep | CurveStep | MatrixStep
