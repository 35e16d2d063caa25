"""The scanner process's own settings, made from temporary folders. No driver ever reads these."""

import pytest

from workstation.capture.scanner import sane_config
from workstation.capture.scanner.records import Device


@pytest.fixture
def folders(tmp_path, monkeypatch):
    for name, text in {
        "system/dll.conf": "net\n#hp\n escl # eSCL\ngenesys\ndell1600n_net\n",
        "system/dll.d/airscan": "airscan\n",
        "system/dll.d/hplip": "hpaio\n",
        "system/epson2.conf": "usb 0x4b8 0x110\nnet autodiscovery\n",
        "user/dll.conf": "pnm\nairscan",
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "own").mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sane_config, "_SYSTEM_FOLDERS", (tmp_path / "absent", tmp_path / "system"))
    return tmp_path


FROM_SYSTEM = {"dll.d/airscan": "", "dll.d/hplip": "hpaio\n", "epson2.conf": "usb 0x4b8 0x110\n"}


@pytest.mark.parametrize(
    ("users_path", "ending", "files"),
    [
        (None, ":", {"dll.conf": "#hp\ngenesys\ndell1600n_net\n", **FROM_SYSTEM}),
        ("user:", ":user:", {"dll.conf": "pnm\n", **FROM_SYSTEM}),
        ("user", ":user", {"dll.conf": "pnm\n"}),
        ("absent", ":absent", {}),
        ("", "", {}),
    ],
)
def test_only_the_network_is_taken_out_and_the_system_is_never_brought_in(folders, users_path, ending, files):
    own = folders / "own"
    assert sane_config.write_local_only(own, users_path) == f"{own}{ending}"
    written = {it.relative_to(own).as_posix(): it.read_text() for it in own.rglob("*") if it.is_file()}
    assert written == files | {"pixma.conf": "networking=no\n"}


@pytest.mark.parametrize(
    ("device", "is_local"),
    [
        (None, True),
        (Device("genesys:libusb:001:004"), True),
        (Device("pixma:04A91913"), True),
        (Device("plustek_pp:parport0", "Plustek", "OpticPro"), True),
        (Device("pixma:MG5200_printer"), False),
        (Device("epson2:net:printer"), False),
        (Device("net:server:genesys:libusb:001:004"), False),
        (Device("airscan:e0:Office", "eSCL", "Office", network=True), False),
    ],
)
def test_only_a_scanner_that_may_be_on_the_network_opens_it(device, is_local):
    assert sane_config.is_local(device) is is_local
