"""The three phone videos of the real sets."""

import json

import pytest

pytestmark = pytest.mark.usefixtures("quick_keys")

CONSENT = ("--consent", "Signed")


@pytest.fixture
def clip(shared_data, with_model):
    return lambda name: str(shared_data / "clips" / f"{name}.mp4")


def names_in(result):
    answers = map(json.loads, result.stdout.splitlines())
    return [it["candidates"][0]["subject"] for it in answers if it["decision"] == "match"]


def test_a_turning_hand_enrolls_and_is_named_hands_free_and_a_waving_stranger_is_not(crease, clip):
    crease("enroll", "a", clip("turning"), *CONSENT)
    assert names_in(crease("identify", "--camera", clip("turning"), "--json")) == ["a"]
    assert not names_in(crease("identify", "--camera", clip("waving"), "--attended", "--json"))


def test_the_back_of_a_hand_stores_nothing(crease, clip):
    refused = crease("enroll", "a", clip("back-only"), *CONSENT, status=1)
    assert "turn the hand over" in refused.stderr.lower()
    assert not crease("subjects").stdout
