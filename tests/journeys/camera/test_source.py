"""When a camera is on, how it is chosen, and what its faults do."""

import pytest

from tests.journeys.camera.room import choose_source, play, turn_on, wait_for_headline
from tests.journeys.driver import PASSPHRASE, TIMEOUT_MS
from workstation.capture.camera import device_stream
from workstation.ui.app import DemoStart


def wait_until_off(operator, camera):
    operator.wait_for(lambda: not camera.is_on and "Camera on" not in operator.window.windowTitle())
    assert not operator.window.sources.sign.isVisible()


@pytest.mark.smoke
def test_a_camera_opens_only_when_asked_also_a_remembered_one(room, operator):
    operator.wait_for(operator.window.sources.offer.isVisible)
    assert room.camera.times_opened == 0
    turn_on(operator)
    assert operator.window.sources.sign.isVisible() and "Camera on" in operator.window.windowTitle()
    operator.quit()
    operator.wait_for(lambda: not room.camera.is_on)

    operator.start()
    assert operator.window.sources.choice.currentText() == "Desk Camera"
    operator.admit("001")
    operator.press("Ctrl+2")
    assert operator.page.live.view.headline.text() == "The camera is off"
    assert room.camera.times_opened == 1
    operator.press("Space")
    operator.wait_for(lambda: operator.page.live.view.picture.shot)
    choose_source(operator, "Scanner")
    wait_until_off(operator, room.camera)
    assert operator.page.stage.isVisible() and operator.window.commands["scan"].text() == "Scan"


def test_it_goes_off_on_request_on_other_pages_and_on_the_lock(room, operator):
    turn_on(operator)
    operator.press("Ctrl+2")
    operator.wait_for(lambda: operator.page.live.view.picture.shot)
    assert room.camera.times_opened == 1
    for leave, come_back in (("Ctrl+K", "Esc"), ("Ctrl+4", "Ctrl+2"), ("Ctrl+Shift+L", None)):
        picture = operator.page.live.view.picture
        operator.press(leave)
        wait_until_off(operator, room.camera)
        assert picture.shot is None
        operator.press(come_back) if come_back else operator.enter(PASSPHRASE)
        assert operator.page.live.view.headline.text() == "The camera is off"
        operator.press("Ctrl+K")
        operator.wait_for(lambda picture=picture: picture.shot)


def test_each_fault_gives_its_cause_and_a_retry(room, operator, monkeypatch):
    monkeypatch.setattr(device_stream, "FROZEN_AFTER_S", 1.5)
    turn_on(operator)
    view, causes = operator.page.live.view, set()
    for fault in ("unplugged", "frozen", "busy", "denied"):
        room.camera.fail(fault)
        if fault in ("busy", "denied"):  # they meet the next opening
            operator.press("Ctrl+K")
            operator.press("Ctrl+K")
        operator.wait_for(lambda: view.switch.isVisible() and view.switch.text() == "Try again")
        assert "nexpected" not in view.detail.text()
        causes.add(view.detail.text())
        wait_until_off(operator, room.camera)
        room.camera.mend()
        operator.click(view.switch)
        operator.wait_for(lambda: view.picture.shot)
    assert len(causes) == 4


def test_a_camera_that_is_plugged_in_later_is_listed_and_a_file_that_is_no_video_is_named(
    room, operator, tmp_path
):
    second = room.cameras.plug(room.empty, "Second Camera")
    choose_source(operator, "Second Camera")
    operator.wait_for(lambda: second.is_on)
    (broken := tmp_path / "broken.mp4").write_text("no video")
    play(operator, broken)
    operator.wait_for(lambda: "broken.mp4" in operator.page.live.view.detail.text())
    wait_until_off(operator, second)
    assert room.camera.times_opened == 0


def test_the_demo_has_a_drawn_camera_and_offers_the_real_one(room, newcomer, qtbot):
    start = DemoStart()
    qtbot.addWidget(start)
    qtbot.waitUntil(lambda: start.main is not None, timeout=TIMEOUT_MS)
    newcomer.window = newcomer.face(start.main)
    newcomer.click(newcomer.window.sources.switch)
    newcomer.wait_for(lambda: newcomer.headline.startswith("Match: 000"))
    newcomer.press("Ctrl+1")
    newcomer.admit("visitor")
    wait_for_headline(newcomer, "visitor is enrolled")
    assert room.camera.times_opened == 0
    turn_on(newcomer)
    newcomer.wait_for(lambda: room.camera.is_on)
