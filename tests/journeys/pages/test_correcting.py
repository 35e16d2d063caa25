from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt

from tests.journeys.driver import PASSPHRASE
from tests.journeys.handles import choose_for_finger, click_image, drag, grab, hover
from workstation.detection import pipeline
from workstation.matching import elastic
from workstation.ui.stage.handles import Handle
from workstation.workflows.desk import Desk
from workstation.workflows.recognition.identification import identify
from workstation.workflows.samples.analysis import analyse, default_parameters

TIP, BOX = Handle("tip", "middle"), Handle("box", "index", "distal")


@pytest.fixture
def enrolled(operator, hand_file):
    """With one sample just enrolled, and still in view."""
    operator.admit("0001")
    operator.drop(hand_file(1))
    assert operator.stored() == {"0001": 1}
    return operator


@pytest.fixture(scope="module")
def probe(hand_png):
    return analyse(hand_png(1, 1), default_parameters())


def stored(operator, subject_id="0001"):
    with closing(Desk.open(operator.database, PASSPHRASE)) as desk:
        return [sample.corrections for sample in desk.samples(subject_id)]


def score(operator, probe):
    """As a second program finds it."""
    with closing(Desk.open(operator.database, PASSPHRASE)) as desk:
        return identify(desk, probe).candidates[0].score


@pytest.mark.parametrize(
    ("handle", "offset"),
    [
        (Handle("threshold"), (14, 0)),
        (Handle("base", "ring"), (22, 6)),
        (TIP, (-20, 10)),
        (BOX, (12, 14)),
        (Handle("corner", "index", "proximal", 2), (-12, 12)),
        (Handle("turn", "middle", "distal"), (-4, 26)),
        (Handle("peak", "ring", "proximal"), (18, 0)),
    ],
    ids=lambda value: getattr(value, "kind", ""),
)
def test_each_handle_changes_what_is_stored_and_the_score(enrolled, probe, hand_png, handle, offset):
    before = score(enrolled, probe)
    drag(enrolled, handle, *offset)
    assert enrolled.page.stage.tools.selected == handle
    [corrections] = stored(enrolled)
    assert corrections and corrections == enrolled.page.stage.detection.corrections
    afresh = analyse(hand_png(1), default_parameters(), corrections)
    assert score(enrolled, probe) == pytest.approx(elastic.score([probe.template], [afresh.template])[0, 0])
    assert score(enrolled, probe) != before
    enrolled.press("Ctrl+Z")
    assert not stored(enrolled)[0] and score(enrolled, probe) == before
    enrolled.press("Ctrl+Shift+Z")
    assert stored(enrolled) == [corrections]


def test_a_click_selects_and_a_run_of_nudges_is_one_step(enrolled):
    stage = enrolled.page.stage
    tip = stage.detection.finger("middle").axis.tip
    hover(stage, BOX)
    assert stage.image.viewport().cursor().shape() == Qt.CursorShape.SizeAllCursor
    drag(enrolled, TIP, 1, 0)
    assert not stored(enrolled)[0] and "Arrow keys" in stage.panels.picture.hint.text()
    for keys in ("Right", "Right", "Shift+Down"):
        enrolled.press(keys, wait=False)
    enrolled.settle()
    moved = np.subtract(stored(enrolled)[0].of("middle").axis.tip, tip)
    assert moved == pytest.approx(np.array([2, 10]) * stage.image.pixel_size)
    enrolled.press("Ctrl+Z")
    assert not stored(enrolled)[0]


def test_escape_takes_back_a_drag_and_a_placement(enrolled):
    stage = enrolled.page.stage
    automatic = stage.detection
    move, let_go = grab(enrolled, TIP)
    move(30, 0)
    enrolled.settle()
    assert stage.detection.finger("middle").axis_corrected and not stored(enrolled)[0]
    enrolled.press("Esc")
    move(40, 0)
    let_go()
    enrolled.press("N")
    click_image(enrolled, automatic.finger("ring").axis.base)
    assert "now click" in stage.panels.picture.hint.text()
    enrolled.press("Esc")
    click_image(enrolled, automatic.finger("ring").axis.at(0.9))
    assert stage.detection is automatic and not stored(enrolled)[0]


def test_fingers_are_renamed_left_out_and_restored(enrolled):
    stage = enrolled.page.stage
    index = stage.detection.finger("index").axis
    choose_for_finger(enrolled, index, "Rename to Middle")
    assert stage.detection.finger("middle").axis == index
    choose_for_finger(enrolled, index, "Leave out")
    assert stored(enrolled)[0].of("middle").left_out
    assert stage.image.fingers["middle"].axis.isVisible() and stage.strips[1].note.text() == "left out"
    enrolled.click(stage.strips[1].remedy)
    assert len(stage.detection.fingers) == 4
    enrolled.press("R")
    assert not stored(enrolled)[0]
    enrolled.press("H")
    assert stored(enrolled)[0].side == "left" and stage.detection.finger("little").axis == index


def test_one_stage_is_restored_alone(enrolled):
    drag(enrolled, BOX, 10, 10)
    drag(enrolled, TIP, 10, 10)
    enrolled.window.commands["reset_boxes"].trigger()
    enrolled.settle()
    assert list(stored(enrolled)[0].fingers) == ["middle"]


def test_a_click_on_the_palm_chooses_between_two_hands(operator, hand_file, tmp_path):
    hand = np.array(Image.open(hand_file(1)))
    Image.fromarray(np.hstack([hand, hand])).save(path := tmp_path / "two.png")
    operator.drop(path)
    stage, width = operator.page.stage, hand.shape[1]
    x, y = stage.detection.finger("middle").axis.at(-0.4)
    other = (x + width) % (2 * width)
    operator.press("]")
    operator.click(stage.panels.picture.buttons["fit"])
    operator.click(stage.panels.picture.buttons["palm"])
    click_image(operator, (other, y))
    assert stage.detection.finger("middle").axis.base[0] // width == other // width


def test_undo_brings_the_other_sample_into_view_and_edits_outlast_a_restart(enrolled, hand_file, hand_png):
    drag(enrolled, TIP, 15, 0)
    enrolled.drop(hand_file(1, 1))
    drag(enrolled, BOX, 10, 10)
    both = stored(enrolled)
    for _ in range(2):
        enrolled.press("Ctrl+Z")
    assert enrolled.page.editor.sample.analysis.original == hand_png(1) and not any(stored(enrolled))
    for _ in range(2):
        enrolled.press("Ctrl+Shift+Z")
    assert enrolled.page.editor.sample.analysis.original == hand_png(1, 1)
    enrolled.quit()
    enrolled.start()
    assert stored(enrolled) == both and all(both)


@pytest.fixture
def lose_fingers(monkeypatch):
    """From this call on, the finder finds nothing."""
    find = pipeline.find_hand
    return lambda: monkeypatch.setattr(pipeline, "find_hand", lambda *given: replace(find(*given), places=()))


def place_fingers(operator, like):
    for card, finger in zip(operator.page.stage.strips, like.fingers, strict=True):
        operator.click(card.remedy)
        click_image(operator, finger.axis.base)
        click_image(operator, finger.axis.tip)


def test_a_probe_that_fails_is_corrected_and_matches(enrolled, hand_file, probe, lose_fingers):
    lose_fingers()
    enrolled.press("Ctrl+2")
    enrolled.drop(hand_file(1, 1))
    assert enrolled.headline == "Not usable"
    place_fingers(enrolled, probe.detection)
    assert enrolled.headline == "Match: 0001" and not stored(enrolled)[0]


def test_a_probe_taken_for_the_other_hand_matches_once_corrected(enrolled, hand_file, monkeypatch):
    find = pipeline.find_hand

    def reversing(*given):
        hand = find(*given)
        names = [place.name for place in reversed(hand.places)]
        places = tuple(replace(place, name=name) for place, name in zip(hand.places, names, strict=True))
        return replace(hand, places=places[::-1], side="left")

    monkeypatch.setattr(pipeline, "find_hand", reversing)
    enrolled.press("Ctrl+2")
    enrolled.drop(hand_file(1, 1))
    assert enrolled.headline == "No match"
    enrolled.press("H")
    assert enrolled.headline == "Match: 0001"


def test_the_match_follows_a_drag(enrolled, hand_file):
    enrolled.press("Ctrl+2")
    enrolled.drop(hand_file(1, 1))
    page = enrolled.page

    def shown():
        return page.candidates.topLevelItem(0).text(2), page.comparison.probe[1][1].pixels.tobytes()

    before = shown()
    move, let_go = grab(enrolled, TIP)
    move(60, 20)
    enrolled.wait_for(lambda: all(now != then for now, then in zip(shown(), before, strict=True)))
    assert page.stage.tools.is_dragging
    enrolled.press("Esc")
    let_go()
    assert shown() == before


def test_a_failed_sample_is_corrected_and_then_enrolled(operator, hand_file, probe, lose_fingers):
    lose_fingers()
    operator.admit("0001")
    operator.drop(hand_file(1, 1))
    operator.press("K")
    assert operator.stored() == {}
    place_fingers(operator, probe.detection)
    assert operator.stored() == {}
    operator.press("K")
    assert len(stored(operator)[0].fingers) == 4 and not operator.page.samples.passed_over.text()
    operator.press("Ctrl+Z")
    assert len(stored(operator)[0].fingers) == 3


def test_undo_does_not_offer_one_persons_hand_to_the_next(operator, doubtful_file):
    operator.admit("0001")
    operator.drop(doubtful_file)
    drag(operator, TIP, 15, 0)
    operator.press("Ctrl+N")
    operator.admit("0002")
    operator.press("Ctrl+Z")
    operator.press("K")
    assert operator.page.stage.detection is None and operator.stored() == {}
