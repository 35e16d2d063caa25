"""The constants of the `threshold` finder. The paper gives none of them: see docs/luo-lin.md."""

from dataclasses import dataclass

from workstation.detection.constants import Constants, choice, parameter
from workstation.support.translation import QT_TR_NOOP

_RULES = ("otsu", "minimum", "isodata", "li", "triangle", "yen")  # scikit-image's names


@dataclass(frozen=True)
class ThresholdConstants(Constants):
    name = "threshold"

    rule: str = choice("otsu", _RULES, QT_TR_NOOP("Rule for the level"))
    ground: str = choice("either", ("either", "dark", "light"), QT_TR_NOOP("Ground"))
    retry_share: float = parameter(0.67, 0.0, 1.0, QT_TR_NOOP("Retry, share of the way to a side's mean"))
    retry_margin: int = parameter(2, 0, 20, QT_TR_NOOP("Retry, grey levels short of that"))
    least_elongation: float = parameter(1.5, 0.5, 5.0, QT_TR_NOOP("Shortest region, in finger widths"))
    region_reach: float = parameter(0.7, 0.3, 1.5, QT_TR_NOOP("Region to each side, in finger widths"))
