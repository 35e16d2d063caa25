"""A chart for print, by Matplotlib. It needs no pyplot, and so no display or main thread."""

import math
import textwrap
import threading
from collections.abc import Iterable, Sequence
from io import BytesIO
from typing import Any

from matplotlib import style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, fontManager, get_font
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox

from workstation.evaluation.reporting.charts import Chart, Mark, Scale, Series
from workstation.evaluation.reporting.looks import AREA_OPACITY, INTERVAL_OPACITY, ON_LIGHT, Look, looks

WIDTH_IN = 3.5  # one column of a two-column paper
PNG_DPI = 300
_PLOT_HEIGHT_IN = 2.2
_LEAST_LEFT_IN = 0.55
_Y_TITLE_IN = 0.3  # with the ticks
_RIGHT_IN = 0.14
_BOTTOM_IN = 0.4
_MARGIN_IN = 0.06  # around the legend
_TICK_GAP_IN = 0.04  # the least between two labels
_LEGEND_CHARS = 52  # in one row, lines and gaps included
_HANDLE_CHARS = 7
_FONT = "DejaVu Sans"  # comes with Matplotlib
_GUIDE = "#8a949e"
_STYLE: dict[str, Any] = {
    "font.size": 8,
    "font.sans-serif": [_FONT, "Arial"],  # for a reader of the SVG who lacks the first
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "legend.fontsize": 7,
    "legend.frameon": False,
    "legend.borderpad": 0,
    "legend.borderaxespad": 0,
    "legend.columnspacing": 1.2,
    "legend.handlelength": 2.6,
    "axes.linewidth": 0.6,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e1e6eb",
    "grid.linewidth": 0.5,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "lines.linewidth": 1.2,
    "hatch.linewidth": 0.4,
    "text.parse_math": False,  # a name may hold dollar signs
    "pdf.fonttype": 42,  # TrueType: publishers refuse Type 3
    "svg.fonttype": "none",  # text stays text
    "svg.hashsalt": "crease",  # else its ids are random
}
# With no date, a repeated run gives the same bytes.
_METADATA: dict[str, dict[str, None]] = {
    "svg": dict.fromkeys(("Date", "Creator", "Format", "Type")),
    "pdf": {"CreationDate": None},
    "png": {},
}
FORMATS = tuple(_METADATA)

_style_lock = threading.Lock()  # Matplotlib has one set of settings for all threads


def render(chart: Chart, formats: Iterable[str] = FORMATS) -> dict[str, bytes]:
    """The chart's file in each format, whatever the user's matplotlibrc says."""
    words = "".join([chart.x.title, chart.y.title, *(it.legend for it in chart.series)])
    fonts = {"font.family": [*_families_for(_printable(words)), "sans-serif"]}
    with _style_lock, style.context(["default", _STYLE, fonts]):
        figure = _figure(chart)
        return {it: _saved(figure, it) for it in formats}


def _saved(figure: Figure, file_format: str) -> bytes:
    file = BytesIO()
    figure.savefig(file, format=file_format, dpi=PNG_DPI, metadata=_METADATA[file_format])
    return file.getvalue()


def _printable(text: str) -> str:
    """XML has no way to write a control character."""
    return "".join(it if it.isprintable() else " " for it in text)


def _families_for(text: str) -> list[str]:
    """The usual font, and installed ones for the scripts that it lacks."""
    families = [_FONT]
    missing = set(map(ord, text)) - get_font(findfont(_FONT)).get_charmap().keys()
    for entry in sorted(fontManager.ttflist, key=lambda it: it.name) if missing else ():
        if entry.name.startswith("Last Resort"):  # has a box for every letter
            continue
        try:
            found = missing & get_font(entry.fname).get_charmap().keys()
        except (OSError, RuntimeError):  # removed or damaged since Matplotlib listed it
            continue
        if found:
            families.append(entry.name)
            missing -= found
        if not missing:
            break
    return families


def _figure(chart: Chart) -> Figure:
    """Laid out by hand: plots have one height, and a layout engine would draw it all twice."""
    figure = Figure((WIDTH_IN, _PLOT_HEIGHT_IN), PNG_DPI)
    FigureCanvasAgg(figure)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, 1), ylim=(0, 1))
    if chart.guide:
        axes.plot(*chart.places(chart.guide), color=_GUIDE, linewidth=0.5)
    handles = [
        _draw(axes, chart, series, look)
        for series, look in zip(chart.series, looks(chart, ON_LIGHT), strict=True)
    ]
    for axis, scale in ((axes.xaxis, chart.x), (axes.yaxis, chart.y)):
        axis.set_ticks([scale.place(it) for it in scale.ticks], [scale.text(it) for it in scale.ticks])
        axis.set_label_text(_printable(scale.title))
    widest_label_px = max((it.get_window_extent().width for it in axes.get_yticklabels()), default=0)
    left_in = max(_LEAST_LEFT_IN, _Y_TITLE_IN + widest_label_px / PNG_DPI)
    figure.set_figheight(_BOTTOM_IN + _PLOT_HEIGHT_IN + _add_legend(axes, chart, handles) + 2 * _MARGIN_IN)
    plot = Bbox.from_bounds(left_in, _BOTTOM_IN, WIDTH_IN - left_in - _RIGHT_IN, _PLOT_HEIGHT_IN)
    axes.set_position(plot.transformed(figure.dpi_scale_trans - figure.transFigure))
    _thin_labels(axes, chart.x)
    for artist in figure.findobj():
        artist.set_clip_on(False)  # nothing lies beyond the edge, and what lies on it shows whole
    return figure


def _draw(axes: Axes, chart: Chart, series: Series, look: Look) -> Artist:
    """Returns what stands for it in the legend."""
    xs, ys = chart.places(series.points)
    if series.style == "area":
        return axes.fill_between(
            xs,
            ys,
            facecolor=to_rgba(look.colour, AREA_OPACITY),
            edgecolor=look.colour,
            linewidth=0.5,
            hatch="//////" if look.dashes else None,
        )
    marker = "o" if series.style == "dots" else ""
    (line,) = axes.plot(xs, ys, color=look.colour, marker=marker, markersize=2.5, zorder=3)
    line.set_dashes(look.dashes)
    if series.mark:
        _draw_mark(axes, chart, series.mark, look.colour)
    return line


def _draw_mark(axes: Axes, chart: Chart, mark: Mark, colour: str) -> None:
    if mark.interval:
        xs, ys = chart.places(mark.interval)
        band = Line2D(xs, ys, color=colour, alpha=INTERVAL_OPACITY, linewidth=3.5, solid_capstyle="butt")
        axes.add_line(band)
        # A cap is a line with two ends, turned across the diagonal.
        axes.plot([xs[0], xs[-1]], [ys[0], ys[-1]], linestyle="", marker=(2, 0, 45), color=colour, zorder=4)
    axes.plot(*chart.places([mark.point]), "o", color=colour, markeredgecolor="white", zorder=5)


def _add_legend(axes: Axes, chart: Chart, handles: Sequence[Artist]) -> float:
    """Above the plot, where it hides no curve. Returns its height in inches."""
    if not handles:
        return 0
    rows = [textwrap.wrap(_printable(it.legend), _LEGEND_CHARS - _HANDLE_CHARS) for it in chart.series]
    widest = max((len(line) for lines in rows for line in lines), default=0)
    legend = axes.legend(
        handles,
        ["\n".join(it) for it in rows],
        loc="lower left",
        bbox_to_anchor=(0, 1 + _MARGIN_IN / _PLOT_HEIGHT_IN),
        ncols=_LEGEND_CHARS // (widest + _HANDLE_CHARS),
    )
    return legend.get_window_extent().height / PNG_DPI


def _thin_labels(axes: Axes, scale: Scale) -> None:
    """The low end of a probit scale is crowded. Every tick keeps its grid line."""
    taken_from_px = math.inf
    for _, label in sorted(zip(scale.ticks, axes.get_xticklabels(), strict=True), key=lambda it: -it[0]):
        extent = label.get_window_extent()
        if extent.x1 + _TICK_GAP_IN * PNG_DPI > taken_from_px:
            label.set_visible(False)
        else:
            taken_from_px = extent.x0
