"""What a chart reads under the pointer, in the true values of its scales."""

import math
from collections.abc import Iterator
from itertools import pairwise

from workstation.evaluation.reporting.charts import Chart
from workstation.support.translation import tr

Point = tuple[float, float]
_NEAR_PX = 12  # so near to a measured point, the readout gives that point's values
_DIGITS = 4


def readings(chart: Chart, place: Point, pixel_size: Point) -> Iterator[str]:
    """Line by line. A pixel's size is in places too."""
    x = chart.x.value_at(min(max(place[0], 0), 1))
    y = chart.y.value_at(min(max(place[1], 0), 1))
    if areas := [it for it in chart.series if it.style == "area"]:
        yield _line(chart.x.title, chart.x.text(x, _DIGITS))
        for series in areas:
            heights = (left[1] for left, right in pairwise(series.points) if left[0] <= x <= right[0])
            yield _line(series.name, f"{next(heights, 0):,}")
        return
    if near := _nearest(chart, place, pixel_size):
        name, (x, y) = near
        yield name
    yield _line(chart.x.title, chart.x.text(x, _DIGITS))
    yield _line(chart.y.title, chart.y.text(y, _DIGITS))


def _line(title: str, value: str) -> str:
    return tr("{title}: {value}").format(title=title, value=value)


def _nearest(chart: Chart, place: Point, pixel_size: Point) -> tuple[str, Point] | None:
    """A mark within reach, or else a point of a curve."""

    def distance_px(named: tuple[str, Point]) -> float:
        _, (x, y) = named
        across_px = (chart.x.place(x) - place[0]) / pixel_size[0]
        up_px = (chart.y.place(y) - place[1]) / pixel_size[1]
        return math.hypot(across_px, up_px)

    marks = [(it.legend, it.mark.point) for it in chart.series if it.mark]
    points = [(it.name, point) for it in chart.series for point in it.points]
    nearest = (min(it, key=distance_px) for it in (marks, points) if it)
    return next((it for it in nearest if distance_px(it) <= _NEAR_PX), None)
