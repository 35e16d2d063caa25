"""Scans through SANE's own virtual devices."""

import io
import sys

import numpy as np
import pytest
from PIL import Image

from workstation.capture.photos import decode
from workstation.capture.scanner.records import Device, Fault, ScannerError, Settings
from workstation.capture.scanner.scanning import Scanner, missing

pytestmark = [pytest.mark.slow, pytest.mark.skipif(bool(missing()), reason="needs python-sane")]

PNM, TEST = Device("pnm:0"), Device("test:0")
PIXELS = np.random.default_rng(0).integers(0, 256, (301, 203, 3), np.uint8)


@pytest.fixture
def scanner():
    with Scanner(silence_limit_s=30, wind_down_s=1) as scanner:
        yield scanner


@pytest.fixture
def glass(tmp_path):
    path = tmp_path / "手 é.ppm"
    Image.fromarray(PIXELS).save(path)
    return path


def pixels_of(scan):
    return decode(scan.png, max_scale=1).pixels


def test_devices_are_listed_without_sane_in_this_process(scanner):
    assert Device("pnm:0", "Noname", "PNM file reader") in scanner.devices()
    assert "_sane" not in sys.modules


def test_offers(scanner):
    full, bare = scanner.offer(TEST), scanner.offer(PNM)
    assert (full.modes, full.mode, full.bed_mm) == (("Gray", "Color"), "Color", (0, 0, 297, 297))
    assert {100, 300, 1200} <= set(full.resolutions_dpi)
    assert (bare.modes, bare.bed_mm, max(bare.resolutions_dpi), bare.resolution_dpi) == ((), None, 300, 75)


@pytest.mark.smoke
def test_a_scan_is_exact_and_reports_progress(scanner, glass):
    shares = []
    scan = scanner.scan(PNM, Settings(200, options={"filename": str(glass)}), shares.append)
    assert (pixels_of(scan) == PIXELS).all()
    assert (scan.dpi, scan.notes) == (200, ())
    assert (shares[0], shares[-1]) == (None, 1)
    assert shares[1:] == sorted(shares[1:])


def test_mirror(scanner, glass):
    scan = scanner.scan(PNM, Settings(mirror=True, options={"filename": str(glass)}))
    assert (pixels_of(scan) == PIXELS[:, ::-1]).all()


def test_changed_and_absent_settings_are_noted(scanner, glass):
    scan = scanner.scan(PNM, Settings(600, "Color", (0, 0, 50, 50), options={"filename": str(glass)}))
    assert Image.open(io.BytesIO(scan.png)).info["dpi"] == pytest.approx((300, 300), abs=0.01)
    assert scan.notes == (
        "This scanner has no mode setting, so it was left out.",
        "This scanner has no area setting, so it was left out.",
        "The scanner set resolution to 300 instead of 600.",
    )


def test_resolution_mode_and_area(scanner):
    scan = scanner.scan(TEST, Settings(200, "gray", (10, 10, 35.5, 61)))
    image = Image.open(io.BytesIO(scan.png))
    assert (image.mode, image.size, scan.notes) == ("L", (200, 401), ())


def test_sixteen_bits_become_eight(scanner):
    shallow, deep = (
        pixels_of(scanner.scan(TEST, Settings(options={"depth": depth, "test-picture": "Grid"})))
        for depth in ("8", "16")
    )
    assert shallow.std() > 100
    assert (shallow == deep).all()


def test_padded_rows_stay_aligned(scanner):
    plain, padded = (pixels_of(scanner.scan(TEST, Settings(options={"ppl_loss": n}))) for n in ("0", "7"))
    assert len(padded) >= len(plain) - 1
    assert (padded == plain[: len(padded), :-7]).all()


def test_unknown_length(scanner, glass):
    shares = []
    scan = scanner.scan(PNM, Settings(options={"filename": str(glass), "hand_scanner": "yes"}), shares.append)
    assert (pixels_of(scan) == PIXELS).all()
    assert set(shares) == {None}


@pytest.mark.parametrize(
    ("option", "fault"),
    [
        ("status_jammed", Fault.JAMMED),
        ("status_coveropen", Fault.COVER_OPEN),
        ("status_nodocs", Fault.FEEDER_EMPTY),
        ("status_ioerror", Fault.DISCONNECTED),
        ("status_accessdenied", Fault.DENIED),
        ("status_nomem", Fault.TOO_LARGE),
        ("status_eof", Fault.SHORT),
        ("three_pass", Fault.UNUSABLE_MODE),
    ],
)
def test_a_fault_names_its_cause_and_a_retry_works(scanner, glass, option, fault):
    with pytest.raises(ScannerError) as caught:
        scanner.scan(PNM, Settings(options={"filename": str(glass), option: "1"}))
    assert caught.value.fault is fault
    assert (pixels_of(scanner.scan(PNM, Settings(options={"filename": str(glass)}))) == PIXELS).all()


def test_a_short_scan_is_no_picture(scanner, glass):
    glass.write_bytes(glass.read_bytes()[:-7000])
    with pytest.raises(ScannerError, match="ended before"):
        scanner.scan(PNM, Settings(options={"filename": str(glass)}))


def test_cancel_in_mid_scan(scanner):
    slow = Settings(300, options={"read_delay": "true", "read_delay_duration": "100000"})
    with pytest.raises(ScannerError) as caught:
        scanner.scan(TEST, slow, lambda share: share and scanner.cancel())
    assert caught.value.fault is Fault.CANCELLED
    assert pixels_of(scanner.scan(TEST)).shape == (876, 876, 3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"resoluton": "600"}, "'resoluton' is not an option.*resolution"),
        ({"resolution": "high"}, "a number from 50 to 1200, not 'high'"),
        ({"mode": "Colour"}, "one of Gray, Color"),
        ({"hand_scanner": "maybe"}, "yes or no"),
        ({"read_delay_duration": "1000"}, "cannot be set now"),
        ({"br_x": "0"}, "area is empty"),
        ({"depth": "1"}, "no creases"),
    ],
)
def test_unusable_options_are_named(scanner, options, message):
    with pytest.raises(ScannerError, match=message):
        scanner.scan(TEST, Settings(options=options))
