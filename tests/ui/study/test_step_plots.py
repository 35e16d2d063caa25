import numpy as np
import pytest

from workstation.detection.papers.steps import CurveStep, Line, MatrixStep, PictureStep
from workstation.ui.study.step_grid import StepGrid

GREY = np.arange(12.0).reshape(3, 4)


@pytest.fixture
def grid(qtbot):
    qtbot.addWidget(grid := StepGrid())
    grid.resize(900, 600)
    grid.show()
    return grid


def shown(grid, step):
    grid.show_steps([step])
    grid.grab()
    return grid.panels[0].plot.instrument


def test_a_picture_reads_out_the_pixel_under_the_pointer(grid):
    plot = shown(grid, PictureStep("Grey", GREY))
    assert plot.describe(2.4, 0.6) == "x 2, y 1: 6"
    assert plot.describe(-0.6, 0) == plot.describe(0, 2.6) == ""
    assert list(plot.rows())[2] == (1, 4, 5, 6, 7)
    plot = shown(grid, PictureStep("Colour", np.full((2, 2, 3), (1, 2, 3), np.uint8)))
    assert plot.describe(0, 0) == "x 0, y 0: 1 2 3"


@pytest.mark.parametrize("style", ["line", "dots", "bars"])
def test_a_logarithmic_curve_reads_out_and_saves_its_true_values(grid, style):
    line = Line("Size", np.array([[1, 1000], [2, 10], [3, 0]]), style)
    plot = shown(grid, CurveStep("Curve", "Number", "Value", [line], is_logarithmic=True))
    assert plot.describe(2.1, 1) == "Size  2: 10"
    assert list(plot.rows()) == [
        ("Curve", "Number", "Value"),
        ("Size", 1, 1000),
        ("Size", 2, 10),
        ("Size", 3, 0),
    ]


def test_small_values_are_not_scaled_on_the_axis(grid):
    for _ in range(2):
        plot = shown(grid, CurveStep("Curve", "x", "y", [Line("", np.array([[0, 0.1], [1, 0.5]]))]))
    axis = plot.plotItem.getAxis("left")
    assert axis.tickStrings([0.5], axis.autoSIPrefixScale * axis.scale, 0.1) == ["0.5"]


def test_a_matrix_names_its_columns(grid):
    plot = shown(grid, MatrixStep("Moments", "Angle", "Order", GREY[:, :2] - 5, ["0°", "30°"]))
    assert plot.describe(1, 0) == "Angle 30°, Order 0: -4"
    assert list(plot.rows())[:2] == [("Order", "0°", "30°"), (0, -5, -4)]


def test_empty_and_flat_steps_are_drawn(grid):
    nothing = [Line(style, np.empty((0, 2)), style) for style in ("line", "dots", "bars")]
    flat = np.zeros((3, 3))
    steps = [
        PictureStep("a", flat > 0, nothing),
        CurveStep("b", "", "", nothing),
        MatrixStep("c", "", "", flat),
    ]
    grid.show_steps(steps)
    grid.grab()
    assert grid.panels[1].plot.instrument.describe(0, 0) == ""


def test_a_new_result_keeps_the_zoom_and_the_enlarged_step(grid):
    plot = shown(grid, PictureStep("Grey", GREY))
    grid.enlarger.toggle(grid.panels[0])
    grid.grab()
    plot.view.scaleBy((0.5, 0.5))
    zoomed = plot.view.viewRange()
    assert shown(grid, PictureStep("Grey", GREY * 2)) is plot
    assert np.allclose(plot.view.viewRange(), zoomed) and grid.enlarger.enlarged
    grid.show_steps([])
    assert not grid.enlarger.enlarged and plot.describe(1, 1) == ""
