"""The real clips, and a row of real hands."""

import csv
from contextlib import closing
from itertools import islice

import numpy as np
import pytest
from PIL import Image, ImageOps

from tests.journeys.camera.room import instruction, note_headlines, play, store, turn_on, wait_for_headline
from workstation.capture.camera.streams import open_stream

pytestmark = pytest.mark.usefixtures("hand_model")

FINGERTIPS_IN_VIEW_S = 8  # of turning.mp4; an earlier sample would be doubtful


def every_third_frame(video):
    with closing(open_stream(str(video))) as stream:
        return [frame.pixels for frame in islice(iter(stream.read, None), 0, None, 3)]


def play_to_the_end(operator, video):
    """The instructions that were given."""
    given = set()
    play(operator, video)
    operator.wait_for(lambda: given.add(instruction(operator)) or operator.window.camera.state == "ended")
    operator.settle()
    return given


def test_a_turning_hand_is_enrolled_and_then_named_hands_free_but_no_other(shared_data, room, operator):
    clips = shared_data / "clips"
    turning = every_third_frame(clips / "turning.mp4")
    room.camera.fps = 10
    room.camera.show(turning[FINGERTIPS_IN_VIEW_S * room.camera.fps :])
    operator.admit("turner")
    turn_on(operator)
    operator.wait_for(lambda: operator.headline in ("turner is enrolled", "Doubtful sample"))
    assert operator.headline == "turner is enrolled", operator.detail
    room.lower_hand()
    operator.press("Ctrl+2")
    headlines = note_headlines(operator)
    operator.wait_for(lambda: instruction(operator) == "Hold up your palm")
    room.camera.show(turning)
    operator.wait_for(lambda: "Match: turner" in headlines)
    headlines.clear()
    play_to_the_end(operator, clips / "waving.mp4")
    assert "Match: turner" not in headlines


def test_the_back_of_a_hand_is_asked_to_turn_and_stores_nothing(shared_data, room, operator):
    operator.admit("back")
    assert "Turn the hand over" in play_to_the_end(operator, shared_data / "clips" / "back-only.mp4")
    assert operator.stored() == {}


def test_twelve_people_in_a_row_get_twelve_right_answers(shared_data, room, operator):
    photos = {}
    with (shared_data / "desk" / "labels.csv").open() as labels:
        for row in csv.DictReader(labels):
            photos.setdefault((row["subject"], row["side"]), []).append(shared_data / "desk" / row["file"])
    people = {subject: paths for (subject, side), paths in photos.items() if side == "right" and paths[1:]}
    expected = {}
    for place, subject in enumerate(list(people)[:12], 1):
        expected[subject] = f"Match: {subject}" if place % 3 else "No match"
        if place % 3:
            store(operator, subject, people[subject][0])
    operator.press("Ctrl+2")
    turn_on(operator)
    headlines = note_headlines(operator)
    for subject in expected:
        room.camera.show(
            [np.asarray(ImageOps.pad(Image.open(people[subject][1]).convert("RGB"), (960, 720)))]
        )
        operator.wait_for(lambda: operator.page.live.view.picture.guide.axes)
        operator.press("Space")
        operator.wait_for(lambda: operator.candidates())
        room.camera.show([np.zeros((720, 960, 3), np.uint8)])
        wait_for_headline(operator, "Who is next?")
    prompts = ("Who is this?", "Who is next?", "Searching…")
    assert [it for it in headlines if it not in prompts] == list(expected.values())
