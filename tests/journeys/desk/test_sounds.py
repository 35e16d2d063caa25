"""The optional sound of a verdict."""

import threading

from workstation.support import tunes


def test_sound_is_chosen_remembered_and_differs_by_verdict(heard, at_desk, hand_file, blank_file):
    at_desk.drop(hand_file(1, 1))
    assert heard == []
    at_desk.click(at_desk.window.sidebar.sound)
    at_desk.quit()
    assert heard == ["accepted"]  # for setting the volume
    heard.clear()
    at_desk.start()
    at_desk.press("Ctrl+2")
    for picture in (hand_file(1, 2), hand_file(3), blank_file):
        at_desk.drop(picture)
    at_desk.press("Ctrl+1")
    at_desk.admit("new")
    at_desk.drop(blank_file)
    at_desk.drop(hand_file(2))
    at_desk.quit()
    assert heard == ["accepted", "refused", "again", "again", "accepted"]


def test_a_missing_sound_device_is_named_and_stops_nothing(at_desk, hand_file, monkeypatch):
    monkeypatch.setattr(tunes, "BACKENDS", ("WEBAUDIO",))  # which no desktop has
    sidebar = at_desk.window.sidebar
    at_desk.click(sidebar.sound)
    at_desk.wait_for(sidebar.no_sound.isVisible)
    at_desk.drop(hand_file(1, 1))
    assert at_desk.headline == "Match: one"


def test_a_sound_device_that_hangs_holds_up_neither_a_verdict_nor_quitting(at_desk, hand_file, monkeypatch):
    freed = threading.Event()
    monkeypatch.setattr(tunes, "play", lambda _: freed.wait())
    monkeypatch.setattr("workstation.ui.desk.sounds.CLOSING_WAIT_S", 0)
    at_desk.click(at_desk.window.sidebar.sound)
    at_desk.drop(hand_file(1, 1))
    assert at_desk.headline == "Match: one"
    at_desk.quit()
    freed.set()
