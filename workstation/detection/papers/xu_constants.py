"""The constants of the `meanshift` finder."""

from dataclasses import dataclass

from workstation.detection.constants import Constants


@dataclass(frozen=True)
class MeanShiftConstants(Constants):
    name = "meanshift"
