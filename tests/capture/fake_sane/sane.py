"""Stands in for python-sane in the child process, for faults that SANE's virtual devices cannot show.

FAKE_SANE names the behaviour. The real `_sane` supplies the constants and the exception.
FAKE_GLASS may name a square picture for it to scan.
"""

import os
import signal
import time
from array import array
from types import SimpleNamespace

import _sane
from PIL import Image

BEHAVIOUR = os.environ["FAKE_SANE"]
ADDRESS = "fake:libusb:001:007"

if BEHAVIOUR == "no library":
    raise ImportError("libsane.so.1: cannot open shared object file")


def _reach(step):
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

    def start(self):
        _reach("start")
        self.starts, self.questions = self.starts + 1, 0
        if BEHAVIOUR == "busy at first" and self.starts == 1:
            raise _sane.error("Device busy")

    def get_parameters(self):
        self.questions += 1
        if BEHAVIOUR == "answers once" and self.questions > 1:
            raise _sane.error("Invalid argument")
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
        if BEHAVIOUR == "short":
            rows -= 1
        levels = self.glass.resize((columns, columns)).tobytes()[: columns * rows]
        data = array("H", (level << 8 for level in levels)).tobytes() if self.sample_bytes == 2 else levels
        return bytearray(data), columns, rows, 1, self.sample_bytes

    def cancel(self):
        self.questions = 0
        _reach("cancel")

    def close(self):
        pass


def init():
    _reach("init")


def exit():
    pass


def get_devices(localOnly):
    _reach("list")
    addresses = {"none": [], "twins": [ADDRESS, "fake:libusb:001:008"]}.get(BEHAVIOUR, [ADDRESS])
    local = [(address, "Acme", "Flat 1", "flatbed scanner") for address in addresses]
    return local if localOnly else [*local, ("fake:net:new", "Acme", "Office 2", "flatbed scanner")]


def open(name):
    _reach("open")
    if name not in (ADDRESS, "fake:net:new"):
        raise _sane.error("Invalid argument")
    return Handle()
