"""The operator's sparse overrides of a detection, and their JSON form."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from workstation.detection.geometry import Axis, Box, Point
from workstation.detection.names import CREASE_NAMES, FINGER_NAMES, CreaseName, FingerName, Side
from workstation.support.translation import tr

MIN_SIZE_PX = 4.0  # of an axis or a box: smaller ones have no direction to speak of
MAX_COORDINATE_PX = 1e6


@dataclass(frozen=True)
class FingerCorrection:
    at: Point | None = None  # the found finger nearest this point bears the name
    axis: Axis | None = None
    peaks: Mapping[CreaseName, Point] = field(default_factory=dict)
    boxes: Mapping[CreaseName, Box] = field(default_factory=dict)
    left_out: bool = False


@dataclass(frozen=True)
class Corrections:
    threshold: tuple[str, int] | None = None  # the channel and its level
    palm: Point | None = None  # a point on the hand that is meant
    side: Side | None = None
    fingers: Mapping[FingerName, FingerCorrection] = field(default_factory=dict)
    palm_box: Box | None = None
    palm_left_out: bool = False

    def __bool__(self) -> bool:
        return self != Corrections()

    def of(self, name: FingerName) -> FingerCorrection:
        return self.fingers.get(name, FingerCorrection())

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Corrections":
        """Raises ValueError for anything that `to_json` cannot have written. An import shows its text."""
        try:
            threshold, palm, side = (stored.get(key) for key in ("threshold", "palm", "side"))
            return cls(
                None if threshold is None else (str(threshold[0]), int(_number(threshold[1], 0, 255))),
                None if palm is None else _point(palm),
                _one_of(side, (None, "left", "right")),
                {_one_of(name, FINGER_NAMES): _finger(it) for name, it in stored.get("fingers", {}).items()},
                None if stored.get("palm_box") is None else _box(stored["palm_box"]),
                bool(stored.get("palm_left_out")),
            )
        except (AttributeError, IndexError, KeyError, OverflowError, TypeError) as error:
            raise ValueError(tr("a correction is incomplete ({detail})").format(detail=error)) from error


NO_CORRECTIONS = Corrections()


def _finger(stored: Mapping[str, Any]) -> FingerCorrection:
    at = stored.get("at")
    axis = stored.get("axis")
    return FingerCorrection(
        None if at is None else _point(at),
        None if axis is None else _axis(axis),
        {_one_of(name, CREASE_NAMES): _point(point) for name, point in stored.get("peaks", {}).items()},
        {_one_of(name, CREASE_NAMES): _box(box) for name, box in stored.get("boxes", {}).items()},
        bool(stored.get("left_out")),
    )


def _axis(stored: Mapping[str, Any]) -> Axis:
    axis = Axis(_point(stored["base"]), _point(stored["tip"]))
    _number(axis.length_px, MIN_SIZE_PX)
    return axis


def _box(stored: Mapping[str, Any]) -> Box:
    length, width = (_number(stored[key], MIN_SIZE_PX) for key in ("length_px", "width_px"))
    slant = _number(stored.get("slant", 0))
    return Box(_point(stored["centre"]), length, width, _number(stored["angle_deg"]), slant)


def _point(stored: Any) -> Point:
    x, y = stored
    return _number(x), _number(y)


def _number(stored: Any, low: float = -MAX_COORDINATE_PX, high: float = MAX_COORDINATE_PX) -> float:
    number = float(stored)
    if math.isnan(number) or not low <= number <= high:
        cause = tr("{value} is not between {low:g} and {high:g}")
        raise ValueError(cause.format(value=stored, low=low, high=high))
    return number


def _one_of(stored: Any, choices: tuple[Any, ...]) -> Any:
    if stored not in choices:
        cause = tr("{value} is not one of {choices}")
        raise ValueError(cause.format(value=repr(stored), choices=", ".join(filter(None, choices))))
    return stored
