"""Review as a researcher uses it: the score against the same hand, the search, and pictures of nobody."""

import shutil

import numpy as np
import pytest

from tests.journeys.handles import grab
from workstation.ui.stage.handles import Handle


@pytest.fixture
def folder(tmp_path, hand_file):
    for subject_id, person, sample in (("ann", 1, 0), ("ann", 1, 1), ("ann", 1, 2), ("bo", 2, 0)):
        (place := tmp_path / "photos" / subject_id).mkdir(parents=True, exist_ok=True)
        shutil.copy(hand_file(person, sample), place / f"Día_{person}{sample}.png")
    return tmp_path / "photos"


def choose(operator, choice, data):
    choice.setFocus()
    for _ in range(choice.findData(data) - choice.currentIndex()):
        choice.setFocus()
        operator.press("Down")
    assert choice.currentData() == data


def bring_in(operator, folder, naming="subfolder"):
    operator.drop(folder)
    dialog = operator.face_dialog()
    choose(operator, dialog.naming, naming)
    dialog.consent.setFocus()
    operator.enter("Study")
    operator.face(operator.window)
    return operator.page


def search(operator, text):
    operator.press("Ctrl+F")
    operator.enter(text)
    return len(operator.page.queue.listed.keys)


def test_the_scores_follow_a_drag_before_it_is_let_go(operator, folder):
    page = bring_in(operator, folder)
    choose(operator, page.filter, "all")
    search(operator, "_10")
    panel = page.same_hand
    automatic = panel.live.scores
    assert len(automatic.by_key) == len(panel.rois) == 2 and "as the automatic" in panel.summary.text()

    operator.press("O")
    before = next(iter(panel.live.overlays.values())).creases["middle", "proximal"]
    move, let_go = grab(operator, Handle("box", "middle", "proximal"))
    move(10, 15)
    move(20, 45)
    operator.wait_for(lambda: panel.live.scores.fused < automatic.fused - 0.2)
    assert not page.editor.sample.analysis.corrections and ": -" in panel.summary.text()
    assert not np.array_equal(next(iter(panel.live.overlays.values())).creases["middle", "proximal"], before)
    let_go()
    assert panel.hand.automatic == automatic and panel.live.scores.fused < automatic.fused
    assert panel.live.scores == panel.hand.scores(page.editor.sample.analysis.template)
    operator.press("Ctrl+Z")
    assert panel.live.scores == automatic

    search(operator, "bo")
    assert not panel.isVisible() and not panel.rois


def test_the_queue_is_searched(operator, folder):
    page = bring_in(operator, folder)
    choose(operator, page.filter, "all")
    assert search(operator, "ANN") == 3
    assert search(operator, "ann _12") == 1 and "Día_12" in operator.detail
    operator.press("X")
    operator.face_dialog()
    operator.enter("Wet glass")
    operator.face(operator.window)
    assert search(operator, "wet") == search(operator, "rejected") == 1
    assert search(operator, "nobody") == 0 and operator.headline == "Nothing found"
    operator.press("Esc")
    assert len(page.queue.listed.keys) == 4 and page.editor.sample


def test_pictures_with_no_subject_are_annotated_given_away_and_deleted(operator, folder):
    page = bring_in(operator, folder, "none")
    assert operator.stored() == {} and len(page.queue.listed.keys) == 4
    assert operator.detail.startswith("No subject") and not page.same_hand.isVisible()
    move, let_go = grab(operator, Handle("box", "index", "distal"))
    move(8, 8)
    let_go()
    corrections = page.editor.sample.analysis.corrections

    operator.press("G")
    dialog = operator.face_dialog()
    operator.type("cy")
    operator.settle()
    assert "new subject" in dialog.who.text() and dialog.consent.text() == "Study"
    operator.enter()
    operator.face(operator.window)
    assert operator.stored() == {"cy": 1} and operator.detail.startswith("cy")
    assert corrections and page.context.desk.samples("cy")[0].corrections == corrections

    choose(operator, page.filter, "unassigned")
    for deletes_all, left in ((False, 2), (True, 0)):
        operator.window.commands["delete_picture"].trigger()
        operator.settle()
        dialog = operator.face_dialog()
        dialog.others.setChecked(deletes_all)
        operator.click(dialog.confirm)
        operator.face(operator.window)
        assert len(page.queue.listed.keys) == left and page._key in (page.queue.listed.keys or [None])
    assert operator.stored() == {"cy": 1}
