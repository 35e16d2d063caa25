from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QScrollArea

from workstation.evaluation.reporting.charts import Chart, Mark, Scale, Series, TailPlaces
from workstation.ui.pages.evaluate.chart import ChartView

LEFT = Qt.MouseButton.LeftButton
RATES = Scale("Rate, %", 1e-3, 0.8, [1e-3, 0.01, 0.05, 0.2, 0.8], "probit", is_percent=True)
MARK = Mark("EER 5% (2–9)", (0.05, 0.05), [(0.02, 0.02), (0.09, 0.09)])
DET = Chart("DET", "", RATES, RATES, [Series("<b>pca", [(0, 0.2), (0.05, 0.05), (0.2, 0)], mark=MARK)])
SCORES = Chart(
    "Scores",
    "",
    Scale("Score", 0, 2, [0, 1, 2]),
    Scale("Pairs", 0.5, 1e4, [1, 100, 1e4], "log"),
    [Series("Same hand", [(0, 3), (1, 3), (1, 1200), (2, 1200)], "area")],
    TailPlaces(0, 0.75, 0.25),
)


@pytest.fixture
def show(qtbot):
    def shown(widget):
        qtbot.addWidget(widget)
        widget.resize(600, 400)
        with qtbot.waitExposed(widget):
            widget.show()
        widget.grab()
        return widget

    return shown


def at(view, x, y):
    return view.to_screen((view.chart.x.place(x), view.chart.y.place(y))).toPoint()


def read(view, x, y):
    # A move on a widget would go through the display server, and arrive whenever that answers.
    QTest.mouseMove(view.windowHandle(), view.viewport().mapTo(view, at(view, x, y)))
    return view.readout.text().splitlines()


def labels(view):
    axis = view.plotItem.getAxis("bottom")
    ((_, places),) = axis.tickValues(*axis.range, axis.width())
    return axis.tickStrings(places, 1, 1)


def turn_wheel(view, modifiers=Qt.KeyboardModifier.NoModifier):
    where = QPointF(at(view, 0.05, 0.05))
    how = Qt.MouseButton.NoButton, modifiers, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(view.viewport(), QWheelEvent(where, where, QPoint(), QPoint(0, 360), *how))


def test_the_readout_gives_true_values(show):
    view = show(ChartView(DET))
    assert read(view, 0.052, 0.05) == ["<b>pca: EER 5% (2–9)", "Rate, %: 5", "Rate, %: 5"]
    assert read(view, 0.2, 0.0011) == ["<b>pca", "Rate, %: 20", "Rate, %: 0"]
    free = [float(line.split()[-1]) for line in read(view, 0.5, 0.3)]
    assert free == pytest.approx([50, 30], abs=1)


def test_a_histogram_reads_the_count_of_the_bin(show):
    assert read(show(ChartView(SCORES)), 1.5, 10)[1:] == ["Same hand: 1,200"]


def test_zooming_brings_finer_ticks_and_a_double_click_undoes_it(show):
    view = show(ChartView(DET))
    assert labels(view) == ["0.1", "1", "5", "20", "80"]
    turn_wheel(view)
    assert {"2", "5", "10"} <= set(labels(view)) and "80" not in labels(view)
    QTest.mouseDClick(view.viewport(), LEFT, pos=at(view, 0.05, 0.05))
    assert labels(view) == ["0.1", "1", "5", "20", "80"]


def test_in_a_page_that_scrolls_the_wheel_zooms_only_with_ctrl(show):
    area = QScrollArea()
    area.setWidget(view := ChartView(DET))
    view.resize(500, 600)
    show(area)
    turn_wheel(view)
    assert view.visible_range.width() > 1
    turn_wheel(view, Qt.KeyboardModifier.ControlModifier)
    assert view.visible_range.width() < 0.5


def test_a_click_in_the_legend_hides_the_series(show):
    view = show(ChartView(DET))
    sample = view.legend.samples[0].sceneBoundingRect().center().toPoint()
    QTest.mouseClick(view.viewport(), LEFT, pos=sample)
    assert not view.curves[0].isVisible()
    assert len(read(view, 0.05, 0.05)) == 2


def test_a_click_names_the_nearer_tail_also_when_zoomed(show, qtbot):
    view = show(ChartView(SCORES))
    view.view.setXRange(0.4, 1, padding=0)
    view.grab()
    for score, is_same_hand in ((1.1, True), (0.9, False)):
        with qtbot.waitSignal(view.tail_clicked) as clicked:
            QTest.mouseClick(view.viewport(), LEFT, pos=at(view, score, 10))
        assert clicked.args == [is_same_hand]


def test_the_saved_numbers_are_values_and_not_places(show):
    assert list(show(ChartView(DET)).rows())[1:3] == [("<b>pca", 0, 20), ("<b>pca", 5, 5)]


def test_a_chart_with_no_points_is_shown(show):
    assert len(read(show(ChartView(replace(DET, series=[Series("pca", [])]))), 0.5, 0.5)) == 2
