"""How series are told apart, on paper and in the window alike."""

from collections.abc import Sequence
from dataclasses import dataclass

from workstation.evaluation.reporting.charts import Chart

ON_LIGHT = ("#0b7075", "#d1620a", "#5b4fc4", "#b8326f", "#5c7f12", "#2f74c9")
ON_DARK = ("#4fd1c5", "#f5a054", "#a99fff", "#f584b5", "#b1d65c", "#72b0f7")
AREA_OPACITY = 0.5
INTERVAL_OPACITY = 0.35
_DASHES = ((), (4, 2), (1, 1.5), (5, 1.5, 1, 1.5))  # so that colour is not the only difference


@dataclass(frozen=True)
class Look:
    colour: str
    dashes: tuple[float, ...]  # on and off, in line widths; none for a solid line


def looks(chart: Chart, palette: Sequence[str]) -> list[Look]:
    """One for each series."""
    families = [it.variant_of or it.name for it in chart.series]
    distinct = list(dict.fromkeys(families))
    has_variants = len(distinct) < len(families)
    found = []
    for place, family in enumerate(families):
        dash = families[:place].count(family) if has_variants else place
        found.append(Look(palette[distinct.index(family) % len(palette)], _DASHES[dash % len(_DASHES)]))
    return found
