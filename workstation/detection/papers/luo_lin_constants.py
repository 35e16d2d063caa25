"""The constants of the `threshold` finder."""

from dataclasses import dataclass

from workstation.detection.constants import Constants


@dataclass(frozen=True)
class ThresholdConstants(Constants):
    name = "threshold"
