"""A chart as SVG, in the part of the format that browsers and Qt both draw."""

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

from workstation.evaluation.reporting.charts import Chart, Series

LEFT_PX = 62
RIGHT_PX = 16
_TOP_PX = 10
_BOTTOM_PX = 44
_LEGEND_ROW_PX = 20
_CHARACTER_PX = 7
_LEGEND_LINE_PX = 20
_LEGEND_TEXT_PX = 26  # from the start of an entry's line
_LEGEND_GAP_PX = 16  # after an entry's text
_BASELINE_PX = 4  # below the middle of a line of text
_X_TICKS_PX = 17  # from the plot to their baseline
_Y_TICKS_PX = 7  # from the plot to their end
_X_TITLE_PX = 6  # from the bottom edge to its baseline
_Y_TITLE_PX = 12  # from the left edge to its baseline
_DASHES = ("none", "7,3", "2,3")  # so that colour is not the only difference


@dataclass(frozen=True)
class Ink:
    text: str
    grid: str
    series: tuple[str, ...]


ON_LIGHT = Ink("#586775", "#e1e6eb", ("#0b7075", "#d1620a", "#5b4fc4", "#b8326f", "#5c7f12", "#2f74c9"))
ON_DARK = Ink("#9aa9b6", "#303b45", ("#4fd1c5", "#f5a054", "#a99fff", "#f584b5", "#b1d65c", "#72b0f7"))


def as_svg(chart: Chart, ink: Ink, width_px: int, height_px: int) -> str:
    top_px = _TOP_PX + legend_height_px(chart, width_px)
    right_px = width_px - RIGHT_PX
    bottom_px = height_px - _BOTTOM_PX

    def x_px(value: float) -> float:
        return round(LEFT_PX + chart.x.place(value) * (right_px - LEFT_PX), 1)

    def y_px(value: float) -> float:
        return round(bottom_px - chart.y.place(value) * (bottom_px - top_px), 1)

    def text(x: float, y: float, words: str, anchor: str = "middle", more: str = "") -> str:
        return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{ink.text}"{more}>{escape(words)}</text>'

    grid = [f"M{x_px(it)} {top_px}V{bottom_px}" for it in (chart.x.low, *chart.x.ticks)]
    grid += [f"M{LEFT_PX} {y_px(it)}H{right_px}" for it in (chart.y.low, *chart.y.ticks)]
    parts = [
        f"<title>{escape(chart.title)}</title>",
        f'<path d="{"".join(grid)}" stroke="{ink.grid}" fill="none"/>',
        *(text(x_px(it), bottom_px + _X_TICKS_PX, chart.x.text(it)) for it in chart.x.ticks),
        *(
            text(LEFT_PX - _Y_TICKS_PX, y_px(it) + _BASELINE_PX, chart.y.text(it), "end")
            for it in chart.y.ticks
        ),
        text((LEFT_PX + right_px) / 2, height_px - _X_TITLE_PX, chart.x.title),
        text(-(top_px + bottom_px) / 2, _Y_TITLE_PX, chart.y.title, more=' transform="rotate(-90)"'),
    ]
    for series, (left, middle), (colour, dashes) in zip(
        chart.series, _legend_places(chart, width_px), _looks(chart, ink), strict=True
    ):
        pen = f'stroke="{colour}" stroke-dasharray="{dashes}" stroke-linejoin="round"'
        parts.append(f'<path d="M{left} {middle}h{_LEGEND_LINE_PX}" stroke-width="3" {pen}/>')
        parts.append(text(left + _LEGEND_TEXT_PX, middle + _BASELINE_PX, series.name, "start"))
        points = [(x_px(x), y_px(y)) for x, y in series.points]
        parts.extend(_marks(series, points, bottom_px, colour, pen) if points else ())
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width_px} {height_px}" role="img" '
        f'font-family="sans-serif" font-size="12">{"".join(parts)}</svg>'
    )


def legend_height_px(chart: Chart, width_px: int) -> int:
    return max((middle + _LEGEND_ROW_PX // 2 for _, middle in _legend_places(chart, width_px)), default=0)


def _looks(chart: Chart, ink: Ink) -> Iterator[tuple[str, str]]:
    """Each series' colour and dashes."""
    families = [it.variant_of or it.name for it in chart.series]
    distinct = list(dict.fromkeys(families))
    for place, (series, family) in enumerate(zip(chart.series, families, strict=True)):
        dash = families[:place].count(family) if len(distinct) < len(families) else place
        colour = ink.series[distinct.index(family) % len(ink.series)]
        yield colour, _DASHES[0 if series.style == "area" else dash % len(_DASHES)]


def _legend_places(chart: Chart, width_px: int) -> Iterator[tuple[int, int]]:
    left = LEFT_PX
    middle = _LEGEND_ROW_PX // 2
    for series in chart.series:
        length_px = _LEGEND_TEXT_PX + _CHARACTER_PX * len(series.name) + _LEGEND_GAP_PX
        if left > LEFT_PX and left + length_px > width_px:
            left = LEFT_PX
            middle += _LEGEND_ROW_PX
        yield left, middle
        left += length_px


def _marks(
    series: Series, points: list[tuple[float, float]], bottom_px: int, colour: str, pen: str
) -> Iterator[str]:
    way = " ".join(f"{x},{y}" for x, y in points)
    if series.style == "area":
        closed = f"{points[0][0]},{bottom_px} {way} {points[-1][0]},{bottom_px}"
        yield f'<polygon points="{closed}" fill="{colour}" fill-opacity="0.55"/>'
        return
    yield f'<polyline points="{way}" fill="none" stroke-width="2" {pen}/>'
    if series.style == "dots":
        yield from (f'<circle cx="{x}" cy="{y}" r="2.6" fill="{colour}"/>' for x, y in points)
