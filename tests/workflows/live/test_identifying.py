import gc

import cv2
import pytest

from tests.workflows.live.scenes import EMPTY, Player, still, story, verdicts
from workstation.matching.decision import Reason
from workstation.workflows import audit
from workstation.workflows.live.evidence import MOST_TRIES
from workstation.workflows.live.identifying import LiveIdentifier
from workstation.workflows.live.looks import Look
from workstation.workflows.live.records import Instruction
from workstation.workflows.recognition.enrollment import always_flag, enroll

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("quick_keys")]
STRANGER = 3


@pytest.fixture
def player(desk, hand):
    enroll(desk, "ann", hand(1), "Signed")
    enroll(desk, "bob", hand(2), "Signed")

    def make(fps=10, is_attended=True, shows_probe=False):
        return Player(LiveIdentifier(desk, is_attended=is_attended, shows_probe=shows_probe), fps)

    return make


@pytest.mark.smoke
def test_a_hand_has_one_verdict_and_one_audit_entry(desk, player):
    events = player(shows_probe=True).play([EMPTY] + [still(1)] * 10 + [EMPTY] * 10)
    assert story(events) == ["Began 1", "Answered 1", "Left 1"]
    assert verdicts(events) == ["ann"]
    assert events[1].probe.original
    assert len(audit.entries(desk, action="search")) == 1


@pytest.mark.parametrize(("fps", "frames", "gap"), [(1, 1, 0), (60, 1, 0), (60, 4, 2)])
def test_hands_in_turn_get_their_own_verdicts(player, fps, frames, gap):
    pictures = [it for person in (1, STRANGER, 2) for it in [still(person)] * frames + [EMPTY] * gap]
    events = player(fps).play_out(pictures)
    assert verdicts(events) == ["ann", "no_match", "bob"]
    assert story(events) == [f"{what} {n}" for n in (1, 2, 3) for what in ("Began", "Answered", "Left")]


def test_a_hand_that_jumps_or_is_lost_for_a_moment_is_one_presentation(player):
    assert verdicts(player().play_out([still(1), still(1, 2), EMPTY, EMPTY, still(1, 3)])) == ["ann"]


def test_a_hand_that_comes_back_later_is_answered_again(player):
    assert verdicts(player().play_out([still(1), *[EMPTY] * 9, still(1)])) == ["ann", "ann"]


def test_a_verdict_goes_when_something_unrecognizable_takes_the_place(player):
    events = player().play([still(1)] * 2 + [cv2.GaussianBlur(still(2), (0, 0), 9)] * 6)
    assert story(events)[:3] == ["Began 1", "Answered 1", "Left 1"]


def test_a_stranger_has_few_tries(desk, player, monkeypatch):
    searches = []
    search = desk.search
    monkeypatch.setattr(desk, "search", lambda *it, **how: searches.append(it) or search(*it, **how))
    poses = [still(STRANGER, sample) for sample in range(1, MOST_TRIES + 3) for _ in range(5)]
    assert verdicts(player(5).play(poses)) == ["no_match"]
    assert len(searches) == MOST_TRIES


def test_a_steady_stranger_is_told_without_leaving(player):
    playing = player()
    assert verdicts(playing.play([still(STRANGER)] * 30)) == ["no_match"]
    assert playing.instruction is Instruction.TAKE_AWAY


def test_a_dark_stranger_is_unusable_and_asked_for_light(player):
    playing = player()
    playing.play([still(STRANGER) // 8] * 12)
    assert playing.instruction is Instruction.MORE_LIGHT
    assert verdicts(playing.follower.finish()) == ["unusable"]


def test_a_hand_that_two_subjects_hold_names_neither(desk, hand, player):
    enroll(desk, "twin", hand(1, 2), "Signed", judge=always_flag)
    for claimed_id in (None, "ann"):
        playing = player()
        playing.follower.claim(claimed_id)
        _, answered, _ = playing.play_out([still(1), still(1, 3)])
        assert answered.answer.ground is Reason.TWO_SUBJECTS


def test_a_held_sample_names_nobody(desk, hand, player):
    enroll(desk, "ann", hand(STRANGER), judge=always_flag)
    _, answered, _ = player().play_out([still(STRANGER), still(STRANGER, 2)])
    assert answered.answer.ground is Reason.CONTRADICTED


def test_a_claim_is_for_the_next_hand_and_only_that(player):
    playing = player()
    playing.play([still(1)])
    playing.follower.claim("ann")
    assert not playing.play([still(1)] * 3)
    assert verdicts(playing.play_out([still(2), still(1)])) == ["no_match", "ann"]


def test_a_claim_of_nobody_names_nobody(player):
    playing = player()
    playing.follower.claim("eve")
    _, answered, _ = playing.play_out([still(1)] * 3)
    assert answered.answer.decision == "unusable"
    assert "eve" in answered.answer.reason


def test_without_the_model_hands_free_waits_for_space(player):
    playing = player(is_attended=False)
    _, answered = playing.play([still(1)] * 3)
    assert (answered.answer.ground, answered.answer.candidates) == (Reason.NEEDS_MODEL, ())
    playing.follower.attend()
    assert verdicts(playing.play_out([still(1), still(2)])) == ["ann", "unusable"]


def test_a_space_lapses_if_nobody_comes(player):
    playing = player(fps=0.2, is_attended=False)
    playing.follower.attend()
    assert verdicts(playing.play_out([EMPTY] * 5 + [still(1)])) == ["unusable"]


def test_no_frame_waits_for_the_garbage_collector(player):
    def looks():
        return sum(isinstance(it, Look) for it in gc.get_objects())

    gc.collect()
    before = looks()
    gc.disable()
    try:
        assert verdicts(player().play_out([still(1), still(2), *[EMPTY] * 10])) == ["ann", "bob"]
        assert looks() == before
    finally:
        gc.enable()
