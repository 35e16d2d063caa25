"""The stage's plots as instruments: readouts, zoom, saving, filling the page and the splitters."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from tests.journeys.handles import LEFT, drag, grab, hover, locate
from workstation.detection import pipeline
from workstation.support.settings import recall_setting
from workstation.ui.stage.handles import Handle

PEAK = Handle("peak", "middle", "proximal")
THRESHOLD = Handle("threshold")


@pytest.fixture
def stage(operator, hand_file):
    operator.press("Ctrl+2")
    operator.drop(hand_file(1))
    return operator.page.stage


def turn_wheel(plot, at):
    still = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
    place = QPointF(at), QPointF(plot.mapToGlobal(at))
    QApplication.sendEvent(plot.viewport(), QWheelEvent(*place, QPoint(), QPoint(0, 360), *still))


def save(operator, panel, path):
    operator.click(panel.save)
    operator.face_dialog().findChild(QLineEdit, "fileNameEdit").setText(str(path))
    operator.press("Return")
    operator.face(operator.window)
    return path


def test_a_projection_is_read_zoomed_and_saved(operator, stage, tmp_path):
    finger, panel = stage.detection.finger("middle"), stage.strips[1]
    plot, at = locate(stage, PEAK)
    hover(stage, PEAK)
    column = round(plot.to_plot(QPointF(at))[0])
    assert plot.readout.text() == f"Column {column} · {100 * finger.projection[column]:.2f}%"
    whole = plot.visible_range
    turn_wheel(plot, at)
    assert plot.visible_range.width() < whole.width() / 2
    assert plot.strip_view.viewRange()[0] == pytest.approx(plot.view.viewRange()[0])
    operator.press("F")
    assert plot.visible_range == whole
    _, *rows = csv.reader(save(operator, panel, tmp_path / "radon.csv").read_text("utf-8-sig").splitlines())
    assert [float(row[1]) for row in rows] == pytest.approx(100 * finger.projection, abs=1e-3)
    assert [row[-1] for row in rows if row[-1]] == ["Proximal", "Distal"]
    assert QImage(str(save(operator, panel, tmp_path / "radon.png"))).width() >= plot.width()


def test_the_image_and_the_histogram_give_their_values(operator, stage, tmp_path):
    tip = Handle("tip", "ring")
    hover(stage, tip)
    x, y = stage.image.to_plot(QPointF(locate(stage, tip)[1]))
    assert stage.image.readout.text().startswith(f"x {x:.0f}, y {y:.0f} · RGB ")
    hover(stage, THRESHOLD)
    assert stage.panels.threshold.plot.readout.isVisible() and not stage.image.readout.isVisible()
    counts = save(operator, stage.panels.threshold, tmp_path / "levels.csv")
    saved = np.loadtxt(counts, delimiter=",", skiprows=1, usecols=1, encoding="utf-8-sig")
    assert np.array_equal(saved, stage.detection.hand.segmentation.histogram)
    points = save(operator, stage.panels.picture, tmp_path / "points.csv").read_text("utf-8-sig")
    x, y = np.round(stage.detection.finger("ring").axis.tip, 2)
    assert f"Ring,Tip,{x},{y}," in points


def test_a_panel_fills_the_page_and_is_corrected_there(operator, stage):
    plot = stage.strips[1].radon
    size = plot.size()
    operator.click(stage.strips[1].enlarge)
    assert plot.width() > 0.9 * operator.page.width()
    drag(operator, PEAK, 40, 0)
    assert stage.detection.finger("middle").creases[0].peak_corrected
    operator.press("Esc")
    assert plot.size() == size and plot.plotItem.height() <= size.height() and stage.detection
    operator.press("Z")
    assert stage.enlarger.enlarged
    operator.press("Z")
    assert not stage.enlarger.enlarged


def test_no_enlarged_panel_hides_the_next_verdict(operator, stage, hand_file):
    operator.press("Z")
    operator.drop(hand_file(2))
    assert not stage.enlarger.isVisible()


def test_a_splitter_keeps_its_place_over_a_restart(operator, stage, hand_file):
    splitter = stage.panels.upper
    before = splitter.sizes()
    grip = splitter.handle(1)
    middle = grip.rect().center()
    QTest.mousePress(grip, LEFT, pos=middle)
    QTest.mouseMove(grip, middle + QPoint(40, 0))
    QTest.mouseRelease(grip, LEFT, pos=middle)
    moved = splitter.sizes()
    assert moved[0] > before[0] + 20
    operator.wait_for(lambda: recall_setting("splitter_stage_upper"))
    operator.quit()
    operator.start()
    operator.drop(hand_file(1))
    assert operator.page.stage.panels.upper.sizes() == pytest.approx(moved, abs=2)


def test_brightness_and_contrast_change_only_what_is_shown(operator, stage):
    detection, plain = stage.detection, stage.image.pixels.image.copy()
    operator.press(".")
    assert stage.image.pixels.image.mean() > plain.mean()
    operator.press("0")
    operator.press("<")
    assert stage.image.pixels.image.std() < plain.std()
    operator.press("0")
    assert np.array_equal(stage.image.pixels.image, plain) and stage.detection is detection


def test_the_rois_and_the_axis_follow_a_drag(operator, stage):
    roi, words = stage.panels.rois.cells[1, 1].image.copy(), stage.strips[1].axis.text()
    move, let_go = grab(operator, Handle("tip", "middle"))
    move(14, 0)
    operator.settle()
    assert not np.array_equal(stage.panels.rois.cells[1, 1].image, roi)
    assert stage.strips[1].axis.text() != words
    assert stage.strips[1].axis.text().startswith(f"{stage.detection.finger('middle').axis.angle_deg:.1f}°")
    let_go()


def test_a_threshold_that_did_not_decide_stands_aside_until_it_is_moved(operator, hand_file, monkeypatch):
    find = pipeline.find_hand

    def by_landmarks(picture, parameters, corrections, shown):
        hand = find(picture, parameters, corrections, shown)
        return replace(hand, segmentation=replace(hand.segmentation, decided=bool(corrections.threshold)))

    monkeypatch.setattr(pipeline, "find_hand", by_landmarks)
    operator.drop(hand_file(1))
    panels = operator.page.stage.panels
    narrow = panels.threshold.width()
    assert not panels.mask_panel.isVisible() and panels.mask_panel.picture.pixels is None
    move, let_go = grab(operator, THRESHOLD)
    move(5, 0)
    operator.settle()
    assert panels.mask_panel.isVisible() and panels.threshold.width() == narrow
    let_go()
    assert panels.threshold.has_decided and panels.threshold.width() > narrow
    operator.press("Ctrl+Z")
    assert not panels.mask_panel.isVisible()


def test_the_plots_fit_a_laptop_and_grow_with_the_screen(operator, stage):
    for size, least_px in (((1366, 700), (140, 60)), ((1920, 1050), (255, 150))):
        operator.window.resize(*size)
        operator.settle()
        assert operator.window.size().toTuple() == size
        for plot in (stage.panels.threshold.plot, *(it.radon for it in stage.strips)):
            assert np.greater_equal(plot.view.size().toTuple(), least_px).all()
        across, down = stage.strips[0].radon.strip_view.viewPixelSize()
        assert across == pytest.approx(down, rel=0.01)
