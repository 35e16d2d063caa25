"""The palm's box and card, mirror images, poor probes and a hand that was left lying."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps

from tests.journeys.handles import click_image, drag, grab
from workstation.detection import pipeline
from workstation.ui.background.database_watcher import Counts
from workstation.ui.shell.window import MainWindow
from workstation.ui.stage.handles import PALM_BOX, Handle
from workstation.workflows.samples.palm_clicks import CLICKS_IN_BOX


@pytest.fixture
def enrolled(operator, hand_file):
    operator.admit("0001")
    operator.drop(hand_file(1))
    return operator


@pytest.fixture
def mirror_file(hand_file, tmp_path):
    ImageOps.mirror(Image.open(hand_file(1, 1))).save(path := tmp_path / "mirror.png")
    return path


def stored(operator):
    [sample] = operator.page.context.desk.samples("0001")
    return sample.corrections


def likeness(first, second):
    return np.corrcoef(first.pixels.ravel(), second.pixels.ravel())[0, 1]


def test_each_handle_of_the_palm_corrects_it_and_a_touch_does_not(enrolled):
    stage = enrolled.page.stage
    automatic = stage.detection.palm.box
    assert all(stage.image.visible_range.contains(*corner) for corner in automatic.corners)
    for handle in (PALM_BOX, Handle("corner", corner=3), Handle("turn")):
        _, let_go = grab(enrolled, handle)
        let_go()
        assert stage.tools.selected == handle and not stored(enrolled)
        before = stage.panels.palm.picture.pixels
        drag(enrolled, handle, 9, 14)
        assert stored(enrolled).palm_box == stage.detection.palm.box != automatic
        assert stored(enrolled).palm_box.slant == automatic.slant
        assert stage.panels.palm.note.text() == "corrected"
        assert not np.array_equal(stage.panels.palm.picture.pixels, before)
        enrolled.press("Ctrl+Z")
        assert not stored(enrolled)


def test_the_keys_reach_nudge_and_leave_out_the_palm(enrolled):
    stage = enrolled.page.stage
    for _ in range(6):
        enrolled.press("[")
    assert stage.tools.selected == PALM_BOX
    x, y = stage.detection.palm.box.centre
    enrolled.press("Right")
    assert stored(enrolled).palm_box.centre == pytest.approx((x + stage.image.pixel_size, y))
    enrolled.press("Del")
    assert stored(enrolled).palm_left_out and stage.panels.palm.note.text() == "left out"
    enrolled.click(stage.panels.palm.remedy)
    assert stage.detection.palm.placed_by == "operator"
    enrolled.press("R")
    assert not stored(enrolled)


def test_three_clicks_place_the_palm_where_detection_would(enrolled):
    stage = enrolled.page.stage
    automatic = stage.detection.palm.box
    enrolled.press("F")
    enrolled.press("B")
    for point in automatic.frame(1, 1).to_original(CLICKS_IN_BOX * (1, -1)):
        click_image(enrolled, point)
    assert np.allclose(stored(enrolled).palm_box.corners, automatic.corners, atol=3 * stage.image.pixel_size)


def test_a_palm_can_be_placed_where_no_hand_was_found(operator, blank_file):
    operator.admit("0001")
    operator.drop(blank_file)
    stage = operator.page.stage
    assert stage.panels.palm.note.text() == "not found"
    operator.click(stage.panels.palm.remedy)
    for point in [(400, 800), (520, 400), (280, 450)]:
        click_image(operator, point)
    assert stage.detection.palm.placed_by == "operator" and stage.detection.side == "right"
    assert operator.stored() == {}


def test_a_mirror_image_is_named_shown_alike_and_caught_as_a_duplicate(enrolled, hand_file, mirror_file):
    enrolled.press("Ctrl+2")
    enrolled.drop(hand_file(1, 1))
    comparison = enrolled.page.comparison
    unmirrored = likeness(*comparison.palms)
    assert "mirror" not in enrolled.detail
    enrolled.drop(mirror_file)
    assert enrolled.headline == "Match: 0001" and "mirror image" in enrolled.detail
    assert likeness(*comparison.palms) == pytest.approx(unmirrored, abs=0.1)
    enrolled.press("Ctrl+1")
    enrolled.press("Ctrl+N")
    enrolled.admit("0002")
    enrolled.drop(mirror_file)
    assert enrolled.headline == "Already enrolled as 0001?" and "mirror image" in enrolled.detail
    assert "mirrored" in enrolled.page.pair.second.caption.text()
    enrolled.press("O")
    assert enrolled.page.pair.overlaid.palm.pixels is not None


def test_a_hand_left_lying_counts_once(enrolled, hand_file, tmp_path):
    Image.open(hand_file(1)).save(again := tmp_path / "again.jpg", quality=95)
    enrolled.drop(again)
    assert enrolled.headline == "The hand has not moved" and "another photo" in enrolled.detail
    enrolled.drop(hand_file(1, 1))
    assert enrolled.headline == "Good sample, 2 of 3"
    assert enrolled.stored() == {"0001": 2}


def test_a_poor_probe_is_not_offered_as_a_stranger(enrolled, hand_file, request):
    request.getfixturevalue("doubtful_file")
    enrolled.press("Ctrl+2")
    enrolled.drop(hand_file(3))
    assert enrolled.headline == "Take another"
    assert enrolled.candidates() == ["Candidate 1"]
    assert "enroll_stranger" not in enrolled.page.handlers()


def test_a_palm_without_fingers_is_named_and_the_finger_methods_say_why_they_cannot(
    enrolled, hand_file, monkeypatch
):
    monkeypatch.setattr(pipeline, "measure_fingers", lambda *_: ())
    assess = pipeline.quality.assess
    monkeypatch.setattr(
        pipeline.quality, "assess", lambda it: replace(assess(it), doubts=()) if it.palm else assess(it)
    )
    enrolled.press("Ctrl+2")
    enrolled.drop(hand_file(1, 1))
    assert enrolled.headline == "Match: 0001"
    enrolled.press("W")
    assert enrolled.page.comparison.workings.titles[0].text() == "Palm"
    choice = enrolled.page.choices.method
    for name in ("elastic-fingers", "legendre"):
        choice.setCurrentIndex(choice.findData(name))
        choice.activated.emit(choice.currentIndex())
        enrolled.settle()
        assert enrolled.headline == "Not usable" and f"{name} needs fingers" in enrolled.detail


def test_an_old_database_is_rebuilt_with_progress_and_keeps_its_corrections(newcomer, hand_file, monkeypatch):
    shutil.copy(Path(__file__).parents[2] / "format_1" / "desk.db", newcomer.database)
    said = []
    show = MainWindow._show_rebuilt

    def note(window, done, total):
        show(window, done, total)
        window._show_counts(Counts(5, 0, False))
        said.append(window.sidebar.gallery.text())

    monkeypatch.setattr(MainWindow, "_show_rebuilt", note)
    newcomer.launch()
    newcomer.enter("secret")
    newcomer.reach_window()
    assert said[0].startswith("Updating samples: 1 of ")
    assert newcomer.window.sidebar.gallery.text() == "Subjects enrolled: 5"
    assert newcomer.page.context.desk.samples("plain")[0].corrections.side == "right"
    newcomer.press("Ctrl+2")
    newcomer.drop(hand_file(1, 2))
    assert newcomer.headline.startswith("Match: plain")
    assert newcomer.page.comparison.palms[1].pixels is not None
