from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QMainWindow

from workstation.capture.photos import decode
from workstation.detection.pipeline import detect
from workstation.ui.actions import Actions
from workstation.ui.stage.view import StageView
from workstation.ui.widgets.parts import EmptyState


@pytest.fixture
def stage(qtbot):
    qtbot.addWidget(window := QMainWindow())
    window.setCentralWidget(stage := StageView(Actions(window), EmptyState("draw", "", "")))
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
