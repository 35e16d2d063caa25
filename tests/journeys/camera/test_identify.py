"""Walk-ups before a camera."""

import threading

import pytest

from tests.capture.camera.writing import write_video
from tests.checked_in import checked_in
from tests.journeys.camera.room import (
    instruction,
    note_headlines,
    performance,
    store,
    turn_on,
    wait_for_headline,
    words_on_show,
)
from tests.journeys.driver import TIMEOUT_MS
from workstation.capture.drawn.acting import FPS
from workstation.workflows import audit
from workstation.workflows.live.identifying import LiveIdentifier
from workstation.workflows.live.records import Answered
from workstation.workflows.subjects.detail_editing import set_alert_by_id


@pytest.fixture
def identifying(room, operator, hand_file):
    store(operator, "one", hand_file(1))
    operator.press("Ctrl+2")
    turn_on(operator)
    return operator


def logged(operator, action):
    """Without the hand model, each hand is `unusable` until Space is pressed."""
    entries = reversed(audit.entries(operator.page.context.desk, action=action))
    return [entry.outcome for entry in entries if entry.outcome != "unusable"]


def present(operator, room, person, headline):
    """Attended, which needs no hand model."""
    room.raise_hand(person, moves=False)
    operator.wait_for(lambda: operator.page.live.view.picture.guide.axes)
    operator.press("Space")
    wait_for_headline(operator, headline)


def lower(operator, room):
    room.lower_hand()
    wait_for_headline(operator, "Who is next?")


def test_a_hand_is_named_hands_free_and_its_name_leaves_with_it(hand_model, identifying, room):
    page = identifying.page
    room.raise_hand(1)
    wait_for_headline(identifying, "Match: one")
    assert page.live.view.picture.isVisible() and page.comparison.palms[0].pixels is not None
    lower(identifying, room)
    assert "one" not in words_on_show(identifying) and page.banner.property("tone") == "muted"
    identifying.press("I")
    assert identifying.candidates() == ["one"]
    identifying.press("L")
    assert page.stage.isVisible() and page.stage.detection.picture.size_px[0] < 640

    room.raise_hand(3, moves=False)
    wait_for_headline(identifying, "Who is this?")
    assert page.live.view.picture.isVisible() and page.editor.sample is None and not identifying.candidates()
    assert logged(identifying, "search") == ["match"]


def test_a_hand_that_does_not_move_is_named_only_after_space(identifying, room):
    headlines = note_headlines(identifying)
    room.raise_hand(1, moves=False)
    identifying.wait_for(lambda: instruction(identifying) == "Close your fingers, then spread them")
    room.let_pass(identifying, 1)
    assert "Match: one" not in headlines
    identifying.press("Space")
    wait_for_headline(identifying, "Match: one")
    identifying.press("Ctrl+K")
    assert "one" not in words_on_show(identifying)


def test_a_hand_that_never_moved_cannot_be_searched_for_again(identifying, room):
    room.raise_hand(1, moves=False)
    identifying.wait_for(lambda: identifying.page.live.view.picture.guide.axes)
    room.let_pass(identifying, 1.5)
    lower(identifying, room)
    assert "not usable" in identifying.detail and identifying.page.editor.sample is None


def test_a_claim_holds_for_the_next_presentation_alone(identifying, room):
    present(identifying, room, 1, "Match: one")
    identifying.badge("one")
    room.let_pass(identifying, 1)
    assert identifying.headline == "Are they one?"
    room.lower_hand()
    identifying.wait_for(lambda: instruction(identifying) == "Hold up your palm")
    present(identifying, room, 3, "Not verified as one")
    lower(identifying, room)
    identifying.press("V")
    identifying.enter("one")
    present(identifying, room, 1, "Verified: one")
    lower(identifying, room)
    assert "one" not in words_on_show(identifying)
    present(identifying, room, 3, "No match")
    assert logged(identifying, "verify") == ["no_match", "match"]


def test_a_claim_to_an_unknown_id_does_not_stop_the_camera(identifying, room):
    identifying.badge("nobody")
    wait_for_headline(identifying, "Not verified")
    present(identifying, room, 1, "Match: one")


def test_a_review_is_decided_after_the_hand_is_lowered_and_the_name_soon_goes(identifying, room, hand_file):
    store(identifying, "twin", hand_file(1, 1))
    present(identifying, room, 1, "Not sure")
    lower(identifying, room)
    assert identifying.page.pair.isVisible()
    identifying.page.live._glance.setInterval(300)
    headlines = note_headlines(identifying)
    identifying.press("S")
    identifying.wait_for(lambda: len(headlines) == 2)
    assert headlines[0].startswith("Confirmed: ") and headlines[1] == "Who is next?"
    assert not {"one", "twin"} & set(words_on_show(identifying))
    assert logged(identifying, "decision") == ["same"]


def test_a_stranger_is_handed_to_enroll_where_the_camera_takes_the_rest(identifying, room):
    present(identifying, room, 3, "No match")
    lower(identifying, room)
    identifying.press("E")
    identifying.admit("visitor")
    assert identifying.page.stage.isVisible()
    identifying.press("K")
    room.let_pass(identifying, 1)
    room.raise_hand(3, moves=False)
    identifying.press("Space")
    wait_for_headline(identifying, "visitor is enrolled")
    assert identifying.stored() == {"one": 1, "visitor": 3}


def test_a_slow_search_neither_stops_the_preview_nor_lands_on_the_next_person(identifying, room, monkeypatch):
    feed, is_searching, release = LiveIdentifier.feed, threading.Event(), threading.Event()

    def slow_feed(identifier, frame):
        step = feed(identifier, frame)
        if any(isinstance(event, Answered) for event in step.events):
            is_searching.set()
            release.wait(TIMEOUT_MS / 1000)
        return step

    monkeypatch.setattr(LiveIdentifier, "feed", slow_feed)
    picture, painted = identifying.page.live.view.picture, []
    room.raise_hand(1, moves=False)
    identifying.press("Space")
    identifying.wait_for(is_searching.is_set)
    room.lockstep.waits_for_analysis = False
    stopped_s = picture.shot.time_s
    room.lower_hand()
    identifying.wait_for(lambda: picture.shot.time_s > stopped_s + 1)
    room.raise_hand(3, moves=False)
    room.let_pass(identifying, 0.5)
    headline = identifying.page.banner.headline
    headline.paintEvent = lambda event: painted.append(headline.text())
    release.set()
    room.lockstep.waits_for_analysis = True
    identifying.wait_for(lambda: instruction(identifying) == "Close your fingers, then spread them")
    room.let_pass(identifying, 0.5)
    assert "Match: one" not in [*painted, identifying.headline]


def test_a_dropped_video_is_taken_as_a_photo_is(identifying, room, tmp_path):
    video = write_video(tmp_path / "hand.avi", performance(1, moves=False), FPS)
    identifying.drop(video)
    assert identifying.headline == "Match: one" and identifying.page.stage.isVisible()
    identifying.wait_for(lambda: not room.camera.is_on)
    identifying.badge("one")
    identifying.drop(video)
    assert identifying.headline == "Verified: one"
    assert logged(identifying, "search") == logged(identifying, "verify") == ["match"]


def test_a_hand_in_view_checks_in_once_though_the_method_changes(identifying, room):
    page = identifying.page
    present(identifying, room, 1, "Match: one")
    page.choices.method.setFocus()
    identifying.press("Down")
    identifying.press("Space")
    identifying.wait_for(lambda: len(logged(identifying, "search")) == 3)
    wait_for_headline(identifying, "Match: one")
    assert checked_in(page.context.desk) == [("one", "match")]
    lower(identifying, room)
    present(identifying, room, 1, "Match: one")
    assert identifying.detail.startswith("Already checked in at")


def test_a_false_claim_names_nobody_unasked_and_an_alert_outlasts_its_hand(identifying, room, hand_file):
    store(identifying, "three", hand_file(3))
    identifying.badge("one")
    present(identifying, room, 3, "Someone else’s hand")
    assert "three" not in " ".join(words_on_show(identifying))
    identifying.press("I")
    assert "hand of three" in identifying.detail
    lower(identifying, room)
    assert "three" not in " ".join(words_on_show(identifying))

    set_alert_by_id(identifying.page.context.desk, "three", "Do not admit")
    present(identifying, room, 3, "Alert: Do not admit\nthree")
    room.lower_hand()
    wait_for_headline(identifying, "Alert on the last hand")
    assert "three" not in " ".join(words_on_show(identifying))
    identifying.press("I")
    assert "Do not admit" in identifying.detail and checked_in(identifying.page.context.desk) == []
