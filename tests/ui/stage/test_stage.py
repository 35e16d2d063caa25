from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtWidgets import QMainWindow

from workstation.capture.photos import decode
from workstation.detection.fingers.strips import TIP_COLUMN
from workstation.detection.pipeline import detect
from workstation.ui.actions import Actions
from workstation.ui.instruments.instrument import Instrument
from workstation.ui.instruments.picture import PictureItem
from workstation.ui.stage.exposure import STEPS, tone_curve
from workstation.ui.stage.view import StageView
from workstation.ui.widgets.parts import EmptyState


@pytest.fixture
def stage(qtbot):
    qtbot.addWidget(window := QMainWindow())
    window.setCentralWidget(stage := StageView(Actions(window), EmptyState("draw", "", "")))
    window.resize(1000, 700)
    window.show()
    yield stage
    stage.decoder.close()


@pytest.fixture
def detection(stage, hand_png):
    stage.show_sample(hand_png(1), detection := detect(decode(hand_png(1))))
    return detection


def points_of(item):
    return [point.toTuple() for point in item.path().toSubpathPolygons()[0]]


def test_the_marks_are_those_of_the_detection(stage, detection):
    assert stage.panels.threshold.line.x() == detection.hand.segmentation.threshold
    for finger, card in zip(detection.fingers, stage.strips, strict=True):
        marks = stage.image.fingers[finger.name]
        assert np.allclose(points_of(marks.axis), [finger.axis.base, finger.axis.tip])
        for box, crease in zip(marks.boxes, finger.creases, strict=True):
            assert np.allclose(points_of(box)[:4], crease.box.corners)
            assert card.peaks[crease.name].x() == crease.column


def test_a_new_answer_keeps_the_items_and_the_zoom(stage, detection):
    stage.image.zoom(3)
    items, view = set(stage.image.scene().items()), stage.image.visible_range
    stage.show_detection(replace(detection, fingers=detection.fingers[1:]))
    assert (set(stage.image.scene().items()), stage.image.visible_range) == (items, view)
    assert not stage.image.fingers["index"].axis.isVisible()
    assert stage.strips[0].note.text() == "not found"


def test_a_threshold_that_did_not_decide_says_so(stage, detection):
    hand = replace(detection.hand, segmentation=replace(detection.hand.segmentation, decided=False))
    stage.show_detection(replace(detection, hand=hand))
    assert "did not place" in stage.panels.threshold.note.text()
    assert not stage.image.outline.isVisible()


def test_the_fingertips_edge_does_not_set_the_scale(stage, detection):
    finger = detection.fingers[0]
    top = stage.strips[0].radon.visible_range.height()
    with_edge = finger.projection.copy()
    with_edge[TIP_COLUMN] = 20 * with_edge.max()
    stage.show_detection(replace(detection, fingers=(replace(finger, projection=with_edge),)))
    assert stage.strips[0].radon.visible_range.height() == top
    assert stage.strips[0].projection.yData.max() > 0.75 * top


def test_one_finger_has_the_room_of_four(qtbot, stage, detection):
    qtbot.waitUntil(stage.strips[1].isVisible)
    width = stage.strips[0].width()
    stage.show_detection(replace(detection, fingers=(replace(detection.fingers[0], name="single"),)))
    qtbot.waitUntil(lambda: stage.strips[0].width() > 1.5 * width)
    assert [it.image is not None for it in stage.panels.rois.cells.values()] == [True] * 2 + [False] * 6


def test_a_cleared_stage_keeps_no_picture(stage, detection):
    stage.grab()
    stage.clear()
    scenes = [plot.scene() for plot in stage.findChildren(Instrument)]
    pictures = [it for scene in scenes for it in scene.items() if isinstance(it, PictureItem)]
    assert pictures and all(it.image is None and it.qimage is None for it in pictures)


@given(st.integers(-STEPS, STEPS), st.integers(-STEPS, STEPS))
def test_no_exposure_swaps_light_and_dark(brightness, contrast):
    assert (np.diff(tone_curve(brightness, contrast).astype(int)) >= 0).all()
    assert tone_curve(0, 0).tolist() == list(range(256))
