"""The constants of `legendre`. docs/luo-lin.md tells which the paper gives."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from workstation.detection.constants import ConstantError, Constants, choice, parameter
from workstation.detection.names import HAND_FINGERS, FingerName
from workstation.support.translation import QT_TR_NOOP, tr

MOST_ORDERS = 30  # described, so that `moment_order` can be chosen afterwards
_HALF_TURN_DEG = 180
_FROM_THE_BASE = {"start": "far", "end": "near"}  # older settings files measure the rectangle so


@dataclass(frozen=True)
class LegendreConstants(Constants):
    """Lengths along the finger are shares of its length, from the origin at the fingertip."""

    name = "legendre"

    finger: str = choice("all", ("all", *HAND_FINGERS), QT_TR_NOOP("Finger of a hand"))
    near: float = parameter(0.08, 0.0, 0.35, QT_TR_NOOP("Near end, in finger lengths from the tip"))
    far: float = parameter(0.9, 0.65, 1.0, QT_TR_NOOP("Far end, in finger lengths from the tip"))
    width: float = parameter(0.8, 0.2, 1.5, QT_TR_NOOP("Width, in finger widths"))
    crease_share: float = parameter(0.5, 0.0, 1.0, QT_TR_NOOP("Share of the length told by the creases"))
    rows: int = parameter(80, 16, 160, QT_TR_NOOP("Rows"))
    columns: int = parameter(320, 32, 640, QT_TR_NOOP("Columns"))
    light: str = choice("even", ("even", "standard", "raw"), QT_TR_NOOP("Light"))
    light_blur: float = parameter(0.125, 0.01, 0.5, QT_TR_NOOP("Blur of the light, in rectangle lengths"))
    angle_step_deg: int = parameter(30, 10, 90, QT_TR_NOOP("Step between projections, in degrees"))
    moment_order: int = parameter(11, 1, MOST_ORDERS, QT_TR_NOOP("Moments of each projection"))
    feature_length: int = parameter(15, 1, 210, QT_TR_NOOP("Feature length"))
    spread: str = choice("within", ("within", "overall"), QT_TR_NOOP("Spread that weights the distance"))

    @property
    def angles_deg(self) -> range:
        return range(0, _HALF_TURN_DEG + 1, self.angle_step_deg)

    def is_chosen(self, name: FingerName | None) -> bool:
        """A picture of one finger may show any finger, so it always is."""
        return self.finger in ("all", name) or name == "single"

    @classmethod
    def from_table(cls, table: Mapping[str, Any]) -> Self:
        current = dict(table)
        for old, new in _FROM_THE_BASE.items():
            if old not in table:
                continue
            if new in table:
                text = tr("{method}: {old} and {new} both place the same end of the rectangle. Keep one.")
                raise ConstantError(text.format(method=cls.name, old=old, new=new))
            value = current.pop(old)
            current[new] = round(1 - value, 9) if type(value) in (int, float) else value
        return super().from_table(current)
