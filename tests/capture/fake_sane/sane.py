"""Stands in for python-sane in the child process, for faults that SANE's virtual devices cannot show.

FAKE_SANE names the behaviour. The real `_sane` supplies the constants and the exception.
FAKE_GLASS may name a square picture for it to scan.
FAKE_FOLDER may name a folder, where it notes its steps in `steps` and waits for a file `home` when it parks.
"""

import os
import signal
import threading
import time
from array import array
from pathlib import Path
from types import SimpleNamespace

import _sane
from PIL import Image

BEHAVIOUR = os.environ["FAKE_SANE"]
ADDRESS = "fake:libusb:001:007"
FOLDER = Path(os.environ["FAKE_FOLDER"]) if "FAKE_FOLDER" in os.environ else None
WEBCAM = ("v4l:/dev/video0", "Noname", "Integrated Camera", "virtual device")
OVER_IPP = ("airscan:e0:Canon LiDE 300 (USB)", "eSCL", "Canon LiDE 300", "ip=127.0.0.1")
PIXMA = ("pixma:04A91913_4B1C2D", "CANON", "LiDE 400", "multi-function peripheral")
PIXMA_ON_WIFI = "pixma:MG5200_printer"

if BEHAVIOUR == "no library":
    raise ImportError("libsane.so.1: cannot open shared object file")


def _note(step):
    if FOLDER:
        with (FOLDER / "steps").open("a") as steps:
            print(step, file=steps)


def _settings(name):
    """As SANE reads them, from the first folder that has the file; but never the system's."""
    paths = (Path(folder, name) for folder in os.environ["SANE_CONFIG_DIR"].split(":") if folder)
    return next((path.read_text().split() for path in paths if path.exists()), [])


def _loads(driver):
    return driver in _settings("dll.conf") + _settings(f"dll.d/{driver}")


def _is_claimed():
    return BEHAVIOUR == "genesys" and (FOLDER / "claimed").exists()


def _reach(step):
    _note(step)
    if f"crash in {step}" == BEHAVIOUR:
        os.kill(os.getpid(), signal.SIGSEGV)
    if f"hang in {step}" == BEHAVIOUR:
        time.sleep(600)
    if BEHAVIOUR.startswith(f"{step}: "):
        raise _sane.error(BEHAVIOUR.partition(": ")[2])


def _option(unit, constraint):
    yes = lambda: True  # noqa: E731
    return SimpleNamespace(
        type=_sane.TYPE_FIXED, unit=unit, size=4, constraint=constraint, is_active=yes, is_settable=yes
    )


def _glass():
    path = os.environ.get("FAKE_GLASS")
    return Image.open(path).convert("L") if path else Image.new("L", (200, 200))


class Handle:
    """Scans at 200 dpi, by default one black square inch."""

    def __init__(self):
        self.dev = self
        self.glass = _glass()
        side_mm = self.glass.width / 200 * 25.4
        corners = ("tl_x", "tl_y", "br_x", "br_y")
        self.opt = {name: _option(_sane.UNIT_MM, (0, side_mm, 0)) for name in corners}
        self.opt["resolution"] = _option(_sane.UNIT_DPI, [200])
        self.tl_x, self.tl_y, self.br_x, self.br_y, self.resolution = 0, 0, side_mm, side_mm, 200
        self.side = self.glass.width // (2 if BEHAVIOUR == "half the resolution" else 1)
        self.sample_bytes = 2 if BEHAVIOUR == "16 bits" else 1
        self.starts = self.questions = 0
        self.cancelled = threading.Event()
        if BEHAVIOUR == "plustek":
            self.opt |= dict.fromkeys(("tl_x", "br_x"), _option(_sane.UNIT_MM, (0, 215, 0)))
            self.opt |= dict.fromkeys(("tl_y", "br_y"), _option(_sane.UNIT_MM, (0, 297, 0)))
            self.br_x, self.br_y = 103, 76.21

    def start(self):
        _reach("start")
        if BEHAVIOUR == "escl":  # the whole scan happens here
            self.cancelled.wait(600)
            raise _sane.error("Operation was canceled")
        self.starts, self.questions = self.starts + 1, 0
        if BEHAVIOUR == "busy at first" and self.starts == 1:
            raise _sane.error("Device busy")

    def get_parameters(self):
        self.questions += 1
        if BEHAVIOUR == "answers once" and self.questions > 1:
            raise _sane.error("Invalid argument")
        if BEHAVIOUR == "plustek":
            columns = int((self.br_x - self.tl_x) / 25.4 * 200)
            return "gray", 1, (columns, int((self.br_y - self.tl_y) / 25.4 * 200)), 8, columns
        return (
            "gray",
            1,
            (self.side, -1 if BEHAVIOUR == "short of unknown length" else self.side),
            8 * self.sample_bytes,
            self.side * self.sample_bytes,
        )

    def snap(self, _no_cancel, _allow_16_bits, progress):
        _, _, (columns, total), _, _ = self.get_parameters()
        rows = total if total > 0 else 50
        progress(1, total)
        _reach("read")
        rows -= {"short": total // 10, "ledm": 2, "three rows short": 3}.get(BEHAVIOUR, 0)
        levels = self.glass.resize((columns, max(columns, rows))).tobytes()[: columns * rows]
        data = array("H", (level << 8 for level in levels)).tobytes() if self.sample_bytes == 2 else levels
        return bytearray(data), columns, rows, 1, self.sample_bytes

    def cancel(self):
        self.questions = 0
        _reach("cancel")
        self.cancelled.set()

    def close(self):
        if BEHAVIOUR == "genesys":
            while self.starts and not (FOLDER / "home").exists():
                time.sleep(0.02)
            (FOLDER / "claimed").unlink()
        _reach("close")


def init():
    _reach("init")


def exit():
    pass


def get_devices(localOnly):
    _reach("list")
    if _loads("airscan"):
        _note("discovery")
    if BEHAVIOUR == "airscan":
        return [WEBCAM] if localOnly or not _loads("airscan") else [WEBCAM, OVER_IPP]
    if BEHAVIOUR == "pixma":
        return [PIXMA]
    if BEHAVIOUR == "no permission" or _is_claimed():  # genesys lists only what it can open
        return []
    addresses = {"none": [], "twins": [ADDRESS, "fake:libusb:001:008"]}.get(BEHAVIOUR, [ADDRESS])
    local = [(address, "Acme", "Flat 1", "flatbed scanner") for address in addresses]
    if BEHAVIOUR == "beside a webcam":
        local.insert(0, WEBCAM)
    return local if localOnly else [*local, ("fake:net:new", "Acme", "Office 2", "flatbed scanner")]


def open(name):
    _reach("open")
    names = [ADDRESS, "fake:net:new", OVER_IPP[0], PIXMA[0]]
    if name.startswith("pixma") and _settings("pixma.conf")[:1] != ["networking=no"]:
        _note("broadcast")
        names.append(PIXMA_ON_WIFI)
    if name not in names or BEHAVIOUR == "no permission":
        raise _sane.error("Invalid argument")
    if _is_claimed():
        raise _sane.error("Device busy")
    if BEHAVIOUR == "genesys":
        (FOLDER / "claimed").touch()
    return Handle()
