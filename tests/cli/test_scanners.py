"""`scan` and `scanners`, with a stand-in that behaves as the real drivers do."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from tests.capture.fake_sane.bench import Bench
from workstation.capture.scanner.scanning import missing

pytestmark = [pytest.mark.slow, pytest.mark.skipif(bool(missing()), reason="needs python-sane")]

PROGRAM = [sys.executable, "-c", "from workstation.cli.main import main; main()"]


@pytest.fixture
def bench(crease, tmp_path, monkeypatch):
    bench = Bench(tmp_path / "bench", monkeypatch)
    yield bench
    bench.bring_carriage_home()


def test_a_scanner_over_ipp_is_found_by_the_search_that_is_offered(bench, crease):
    bench.attach("airscan")
    local = crease("scanners")
    assert local.stdout == "v4l:/dev/video0\tNoname Integrated Camera\tcamera\n"
    for advice in (local.stderr, crease("scan", "out.png", status=1).stderr):
        assert "newer USB scanners" in advice and "crease scanners --search" in advice
    assert "discovery" not in bench.steps()
    webcam, scanner = map(json.loads, crease("scanners", "--search", "--json").stdout.splitlines())
    assert (webcam["camera"], scanner["camera"], scanner["network"]) == (True, False, True)
    crease("scan", "out.png", "--device", scanner["name"])
    assert Image.open("out.png").size == (200, 200)


def test_an_empty_list_names_the_scanner_group(bench, crease):
    bench.attach("no permission")
    assert "scanner group" in crease("scanners").stderr
    assert "scanner group" in crease("scanners", "--search").stderr
    assert "scanner group" in crease("scan", "out.png", status=1).stderr
    assert "scanner group" in crease("scan", "out.png", "--device", "fake:libusb:001:007", status=1).stderr


def test_pixma_broadcasts_only_for_a_network_scanner_that_was_named(bench, crease):
    bench.attach("pixma")
    crease("scan", "out.png")
    crease("scan", "out.png", "--device", "pixma:04A91913_4B1C2D")
    assert not {"broadcast", "discovery"} & set(bench.steps())
    crease("scan", "out.png", "--device", "pixma:MG5200_printer")
    assert "broadcast" in bench.steps()


def test_the_whole_glass_is_scanned_unless_told_otherwise(bench, crease):
    bench.attach("plustek")
    crease("scan", "whole.png")
    crease("scan", "part.png", "--option", "br_y=127")
    assert (Image.open("whole.png").size, Image.open("part.png").size) == ((1692, 2338), (1692, 1000))


def test_an_estimated_count_of_rows_gives_a_picture(bench, crease):
    bench.attach("ledm")
    crease("scan", "out.png")
    assert Image.open("out.png").size == (200, 198)


def test_a_driver_outlives_the_command_and_the_next_one_waits_for_it(bench):
    bench.attach("genesys")
    subprocess.run([*PROGRAM, "scan", "first.png"], check=True, capture_output=True, timeout=60)
    assert Path("first.png").exists() and "close" not in bench.steps()
    with subprocess.Popen([*PROGRAM, "scan", "second.png"], stderr=subprocess.PIPE, text=True) as second:
        said = second.stderr.readline()
        bench.bring_carriage_home()
        second.communicate()
    assert "Waiting" in said and second.returncode == 0
    assert bench.steps().index("close") < len(bench.steps()) - bench.steps()[::-1].index("open")


@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_stopping_the_command_cancels_a_driver_that_is_still_starting(bench, stop):
    bench.attach("escl")
    with subprocess.Popen([*PROGRAM, "scan", "out.png"], stderr=subprocess.DEVNULL) as command:
        bench.await_step("start")
        command.send_signal(signal.Signals[stop])
    bench.await_step("close")
    assert "cancel" in bench.steps() and not Path("out.png").exists()
