"""A paper's steps on one sheet, for those who work without the window."""

import io
import math
import textwrap
import threading
from collections.abc import Sequence

import numpy as np
from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from workstation.detection.papers.finder_steps import finder_steps
from workstation.detection.papers.steps import CurveStep, Line, MatrixStep, PictureStep, Step
from workstation.detection.records import Detection
from workstation.matching.methods import method_named
from workstation.workflows.study.papers import Paper, usual_finger

COLUMNS = 4
PANEL_WIDTH_IN = 4.6
PANEL_HEIGHT_IN = 4.2
DPI = 100
CAPTION_CHARS = 62  # a line

_drawing = threading.Lock()  # Matplotlib's settings and its parser of formulas are shared


def paper_sheet(detection: Detection, paper: Paper, software: str) -> bytes:
    """As PNG: the finder's steps, then those of the paper's own method on one finger."""
    finger = usual_finger(detection)
    steps = finder_steps(detection, finger)
    if finger:
        steps += method_named(paper.methods[0]).steps(detection, finger)
    rows = math.ceil(len(steps) / COLUMNS)
    png = io.BytesIO()
    with _drawing, rc_context({"font.size": 9}):
        figure = Figure((COLUMNS * PANEL_WIDTH_IN, rows * PANEL_HEIGHT_IN), DPI, layout="constrained")
        figure.suptitle(f"{paper.title}: {finger.name} finger" if finger else paper.title, weight="bold")
        for number, step in enumerate(steps, 1):
            axes = figure.add_subplot(rows, COLUMNS, number)
            heading = [f"{number}  {step.title}", *textwrap.wrap(step.caption, CAPTION_CHARS)]
            axes.set_title("\n".join(heading), fontsize="medium")
            _draw(axes, step)
        figure.savefig(png, format="png", metadata={"Software": software})
    return png.getvalue()


def _draw(axes: Axes, step: Step) -> None:
    if not isinstance(step, PictureStep):
        axes.set(xlabel=step.x_title, ylabel=step.y_title)
    match step:
        case PictureStep():
            axes.imshow(step.pixels, cmap="gray")
            axes.set_autoscale_on(False)
            _draw_lines(axes, step.lines)
        case CurveStep():
            axes.set_yscale("log" if step.is_logarithmic else "linear")
            _draw_lines(axes, step.lines)
        case MatrixStep():
            reach = float(abs(step.values).max()) or 1
            image = axes.imshow(step.values, cmap="RdBu", vmin=-reach, vmax=reach, aspect="auto")
            axes.figure.colorbar(image, ax=axes)
            if step.column_names:
                axes.set_xticks(range(len(step.column_names)), step.column_names)


def _draw_lines(axes: Axes, lines: Sequence[Line]) -> None:
    """Lines of one name share a colour, and one entry of the legend."""
    names = list(dict.fromkeys(line.name for line in lines))
    entries: dict[str, Artist] = {}
    for line in lines:
        x, y = np.reshape(line.points, (-1, 2)).T
        colour = f"C{names.index(line.name)}"
        if line.style == "bars":
            entries[line.name] = axes.vlines(x, 0, y, color=colour)
        else:
            [entries[line.name]] = axes.plot(x, y, "." if line.style == "dots" else "-", color=colour)
    if any(names):
        axes.legend(entries.values(), entries.keys(), fontsize="small", loc="upper right")
