"""Resolutions by purpose. A scan's time grows with its resolution, and accuracy soon stops growing."""

from collections.abc import Sequence
from enum import Enum

LOWEST_ACCURATE_DPI = 40  # for a finger 19 mm wide; measured by tests/benchmarks/resolution.py


class Preset(Enum):
    """The least resolution of each, in dpi."""

    FAST = 75  # the default: nearly twice the lowest, for small fingers and poor optics
    DETAILED = 300  # for originals that people will study

    def dpi_among(self, offered_dpi: Sequence[int]) -> int | None:
        """The lowest that is enough, else the best there is."""
        enough = [dpi for dpi in offered_dpi if dpi >= self.value]
        return min(enough) if enough else max(offered_dpi, default=None)
