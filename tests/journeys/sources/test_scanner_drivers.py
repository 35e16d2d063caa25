"""What real drivers do, at the desk, with a stand-in for them."""

import io

import pytest
from PIL import Image

from tests.capture.fake_sane.bench import Bench
from workstation.capture.scanner.records import Device, Settings
from workstation.capture.scanner.scanning import Scanner, missing
from workstation.ui.sources.scanner_choice import ScannerChoice

pytestmark = pytest.mark.skipif(bool(missing()), reason="needs python-sane")

PLUGGED_IN = Device("fake:libusb:001:007", "Acme", "Flat 1")


@pytest.fixture
def bench(tmp_path, monkeypatch):
    bench = Bench(tmp_path / "bench", monkeypatch)
    yield bench
    bench.bring_carriage_home()


def test_a_lone_webcam_is_not_picked_and_the_wider_search_finds_the_scanner(bench, operator):
    bench.attach("airscan")
    operator.press("Ctrl+,")
    dialog = operator.face_dialog()
    assert dialog.device_name.text() == "" and "discovery" not in bench.steps()
    assert "search of the network" in dialog.problem.text() and "scanner group" in dialog.problem.text()
    operator.click(dialog.network)
    assert dialog.problem.text() == ""
    operator.click(dialog.confirm)
    assert ScannerChoice.recall().device.model == "Canon LiDE 300"


def test_the_scanner_beside_a_webcam_is_picked(bench, operator):
    bench.attach("beside a webcam")
    operator.press("Ctrl+,")
    operator.click(operator.face_dialog().confirm)
    assert ScannerChoice.recall().device == PLUGGED_IN


def test_a_dialog_accepted_early_gives_the_whole_glass(bench, operator):
    bench.attach("none")
    operator.press("Ctrl+,")
    dialog = operator.face_dialog()
    bench.attach("plustek")
    dialog.device_name.setText(PLUGGED_IN.name)
    dialog.accept()
    choice = ScannerChoice.recall()
    assert choice.settings.area_mm is None
    with Scanner() as scanner:
        scan = scanner.scan(choice.device, choice.settings)
    assert Image.open(io.BytesIO(scan.png)).size == (1692, 2338)


@pytest.fixture
def desk(bench, newcomer):
    ScannerChoice(PLUGGED_IN, Settings()).remember()
    newcomer.start()
    newcomer.press("Ctrl+2")
    return newcomer


def test_the_next_scan_waits_for_a_parking_driver_which_outlives_the_window(bench, desk):
    bench.attach("genesys")
    status = desk.window.source.status
    desk.press("Space")
    assert status.text() == "Ready" and "close" not in bench.steps()
    desk.press("Space", wait=False)
    desk.wait_for(lambda: status.text().startswith("Finishing the last scan"))
    desk.quit()
    assert "close" not in bench.steps()
    bench.bring_carriage_home()
    bench.await_step("close")
    assert bench.steps().count("start") == 1


def test_esc_reaches_a_driver_that_is_still_starting(bench, desk):
    bench.attach("escl")
    desk.press("Space", wait=False)
    desk.wait_for(lambda: "start" in bench.steps())
    desk.press("Esc")
    bench.attach("ledm")
    desk.press("Space")
    assert desk.window.source.status.text() == "Ready"
    assert bench.steps().index("close") < bench.steps().index("read")
