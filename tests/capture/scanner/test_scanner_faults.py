"""Faults that need a stand-in for the driver."""

import sys
import threading
from pathlib import Path

import pytest

from workstation.capture.scanner.records import Device, Fault, ScannerError
from workstation.capture.scanner.scanning import Scanner, missing
from workstation.support.private_files import state_folder

pytestmark = pytest.mark.slow

PLUGGED_IN = Device("fake:libusb:001:007", "Acme", "Flat 1")
REMEMBERED = Device("fake:libusb:001:003", "Acme", "Flat 1")


@pytest.fixture
def scanner_that(monkeypatch):
    if missing():
        pytest.skip("needs python-sane")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1] / "fake_sane"), prepend=":")
    scanners = []

    def make(behaviour, silence_limit_s=30):
        monkeypatch.setenv("FAKE_SANE", behaviour)
        scanners.append(Scanner(silence_limit_s=silence_limit_s, wind_down_s=0.2))
        return scanners[-1]

    yield make
    for scanner in scanners:
        scanner.close()
    for reaper in [thread for thread in threading.enumerate() if thread.name == "scanner-reaper"]:
        reaper.join(30)
        assert not reaper.is_alive()


def fault_of(call, *arguments):
    with pytest.raises(ScannerError) as caught:
        call(*arguments)
    return caught.value.fault


@pytest.mark.parametrize(
    ("behaviour", "fault"),
    [
        ("open: Device busy", Fault.BUSY),
        ("open: Access to resource has been denied", Fault.DENIED),
        ("start: Scanner cover is open", Fault.COVER_OPEN),
        ("start: Invalid argument", Fault.REFUSED),
        ("read: Error during device I/O", Fault.DISCONNECTED),
        ("crash in init", Fault.CRASHED),
        ("crash in read", Fault.CRASHED),
        ("short of unknown length", Fault.SHORT),
        ("three rows short", Fault.SHORT),
        ("no library", Fault.NO_SUPPORT),
    ],
)
def test_each_fault_has_its_cause(scanner_that, behaviour, fault):
    assert fault_of(scanner_that(behaviour).scan, PLUGGED_IN) is fault


@pytest.mark.parametrize("behaviour", ["hang in cancel", "hang in close"])
def test_a_driver_that_was_ended_leaves_no_folder_of_settings(scanner_that, behaviour):
    scanner = scanner_that(behaviour)
    scanner.scan(PLUGGED_IN)
    scanner._reaper.join(30)
    assert list((state_folder() / "drafts").iterdir()) == []


def test_a_retry_after_a_hang_works(scanner_that, monkeypatch):
    scanner = scanner_that("hang in start", silence_limit_s=2)
    assert fault_of(scanner.scan, PLUGGED_IN) is Fault.HUNG
    monkeypatch.setenv("FAKE_SANE", "works")
    assert scanner.scan(PLUGGED_IN).dpi == 200


def test_a_hung_driver_can_be_cancelled_from_another_thread(scanner_that):
    scanner = scanner_that("hang in read")
    canceller = threading.Timer(0.1, scanner.cancel)
    assert (
        fault_of(scanner.scan, PLUGGED_IN, None, lambda share: share and canceller.start()) is Fault.CANCELLED
    )
    canceller.join()


@pytest.mark.parametrize(
    "behaviour",
    ["busy at first", "answers once", "hang in cancel", "crash in cancel", "hang in close", "ledm"],
)
def test_quirks_that_do_not_spoil_the_scan(scanner_that, behaviour):
    scanner = scanner_that(behaviour)
    for scan in (scanner.scan(PLUGGED_IN), scanner.scan(PLUGGED_IN)):
        assert (scan.dpi, scan.notes) == (200, ())


def test_a_false_resolution_is_measured(scanner_that):
    scan = scanner_that("half the resolution").scan(PLUGGED_IN)
    assert (scan.dpi, scan.notes) == (100, ("The scanner claimed 200 dpi but delivered 100 dpi.",))


def test_a_changed_address_is_found_again(scanner_that):
    assert scanner_that("works").scan(REMEMBERED).device == PLUGGED_IN


@pytest.mark.parametrize("behaviour", ["none", "twins"])
def test_an_unplugged_or_ambiguous_scanner_is_not_guessed(scanner_that, behaviour):
    assert fault_of(scanner_that(behaviour).scan, REMEMBERED) is Fault.NOT_FOUND


def test_the_network_is_searched_only_on_request(scanner_that):
    scanner = scanner_that("works")
    office = Device("fake:net:new", "Acme", "Office 2", network=True)
    assert scanner.devices() == [PLUGGED_IN]
    assert scanner.devices(network=True) == [PLUGGED_IN, office]
    assert fault_of(scanner.offer, Device("fake:net:old", "Acme", "Office 2")) is Fault.NOT_FOUND
    assert scanner.offer(Device("fake:net:old", "Acme", "Office 2", network=True)).device == office


def test_with_no_device_named_the_first_is_used(scanner_that):
    assert scanner_that("works").scan().device == PLUGGED_IN
    assert fault_of(scanner_that("none").scan) is Fault.NO_SCANNER


def test_without_python_sane_the_message_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "sane", None)
    assert "python-sane" in missing()
    assert fault_of(Scanner().devices) is Fault.NO_SUPPORT
