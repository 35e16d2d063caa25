"""Every scanner fault at the desk, with a stand-in for the driver."""

from functools import partial
from pathlib import Path

import pytest
from PIL import Image, ImageOps

from workstation.capture.scanner.records import Device, Settings
from workstation.capture.scanner.scanning import Scanner, missing
from workstation.ui.sources.scanner_choice import ScannerChoice

pytestmark = pytest.mark.skipif(bool(missing()), reason="needs python-sane")

PLUGGED_IN = Device("fake:libusb:001:007", "Acme", "Flat 1")
UNPLUGGED = Device("fake:libusb:001:003", "Acme", "Flat 1")


@pytest.fixture
def desk_with(newcomer, hand_file, tmp_path, monkeypatch):
    """Opens the window, with subject 0412's right hand on the glass."""
    hand = Image.open(hand_file(1))
    side_px = max(hand.size)
    square = ImageOps.pad(hand, (side_px, side_px), color=hand.getpixel((0, 0)))
    square.save(glass := tmp_path / "glass.bmp")
    monkeypatch.setenv("FAKE_GLASS", str(glass))
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2] / "capture" / "fake_sane"), prepend=":")

    def start(behaviour, device=PLUGGED_IN, silence_limit_s=120, **settings):
        monkeypatch.setenv("FAKE_SANE", behaviour)
        impatient = partial(Scanner, silence_limit_s=silence_limit_s, wind_down_s=0.2)
        monkeypatch.setattr("workstation.ui.sources.scanner.Scanner", impatient)
        ScannerChoice(device, Settings(**settings)).remember()
        newcomer.start()
        newcomer.admit("0412")
        return newcomer

    return start


def assert_a_retry_gives_the_only_sample(operator, monkeypatch):
    assert operator.window.isVisible() and operator.page.stage.detection is None
    monkeypatch.setenv("FAKE_SANE", "works")
    operator.press("Space")
    assert operator.stored() == {"0412": 1}


def test_each_fault_gives_its_cause_and_space_tries_again(desk_with, monkeypatch):
    operator = desk_with("works", UNPLUGGED)
    for behaviour, cause in {
        "none": "not found",
        "open: Device busy": "is busy",
        "list: Access to resource has been denied": "scanner group",
        "start: Scanner cover is open": "open cover",
        "read: Document feeder jammed": "jammed",
        "read: Error during device I/O": "connection to the scanner was lost",
        "read: Operation was canceled": "cancelled",
        "crash in read": "driver crashed",
        "short": "ended before",
        "short of unknown length": "ended before",
    }.items():
        monkeypatch.setenv("FAKE_SANE", behaviour)
        operator.press("Space")
        assert operator.headline == "No scan" and cause in operator.detail and "again" in operator.detail
        assert operator.page.stage.detection is None
    assert_a_retry_gives_the_only_sample(operator, monkeypatch)
    assert ScannerChoice.recall().device == PLUGGED_IN


def test_a_hang_ends_by_itself(desk_with, monkeypatch):
    operator = desk_with("hang in read", silence_limit_s=3)
    operator.press("Space")
    assert "stopped answering" in operator.detail
    monkeypatch.setattr(operator.window.source._scanner, "_silence_limit_s", 120)  # a slow start is no hang
    assert_a_retry_gives_the_only_sample(operator, monkeypatch)


def test_the_window_answers_during_a_hang_and_esc_ends_it(desk_with, monkeypatch):
    operator = desk_with("hang in read", silence_limit_s=600)
    status = operator.window.source.status
    operator.press("Space", wait=False)
    operator.wait_for(lambda: status.text().startswith("Scanning"))
    operator.press("Esc")
    assert status.text() == "Cancelled"
    assert_a_retry_gives_the_only_sample(operator, monkeypatch)


@pytest.mark.parametrize(
    ("behaviour", "settings", "remark"),
    [
        ("16 bits", {}, "Ready"),
        ("half the resolution", {}, "claimed 200 dpi but delivered 100 dpi"),
        ("works", {"mode": "Color"}, "has no mode setting"),
    ],
)
def test_a_quirk_is_told_and_the_hand_is_still_found(desk_with, behaviour, settings, remark):
    operator = desk_with(behaviour, **settings)
    operator.press("Space")
    assert remark in operator.window.source.status.text()
    assert len(operator.page.stage.detection.fingers) == 4


def test_the_mirror_setting_gives_back_the_right_hand(operator, hand_file, tmp_path):
    ImageOps.mirror(Image.open(hand_file(1))).save(mirrored := tmp_path / "mirrored.bmp")
    operator.choose_scanner()
    operator.press("Ctrl+2")
    operator.scan(mirrored)
    assert operator.page.stage.detection.side == "left"
    operator.press("Ctrl+,")
    dialog = operator.face_dialog()
    assert dialog.fields.resolution.currentText() == "75 dpi: fast, recommended"
    dialog.mirror.setFocus()
    operator.press("Space")
    operator.click(dialog.confirm)
    operator.face(operator.window)
    operator.scan(mirrored)
    assert operator.page.stage.detection.side == "right"
    assert ScannerChoice.recall().settings.mirror
