"""What Linux tells of its video nodes, and OpenCV does not. Nothing here starts a stream.

The numbers and layouts are those of linux/videodev2.h.
"""

import errno
import os
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from workstation.capture.camera.records import Fault

SYSFS = Path("/sys/class/video4linux")
DEV = Path("/dev")

QUERYCAP = 0x80685600
ENUM_FMT = 0xC0405602
REQBUFS = 0xC0145608
CAPABILITY = struct.Struct("88xI12x")  # device_caps: of this node, not of the whole camera
FORMAT = struct.Struct("II36x4s16x")  # index, buffer type, pixel format
BUFFER_REQUEST = struct.Struct("III8x")  # count, buffer type, memory
_MEMORY_MMAP = 1
_CAP_IO_MC = 0x20000000  # a bare sensor's pipeline, which gives nothing until libcamera has set it up
_BUFFER_TYPE_BY_CAP = {0x1: 1, 0x1000: 9}  # capture, in one plane and in several
_MOST_FORMATS = 128
# Those that OpenCV converts. Infrared and depth nodes offer only grey.
_COLOUR_FORMATS = frozenset(
    b"MJPG JPEG YUYV UYVY NV12 NV21 YU12 YV12 411P BGR3 RGB3 XR24 AR24 BA81 GBRG GRBG S910".split()
)
_FAULT_BY_ERRNO: dict[int | None, Fault] = {
    errno.ENOENT: "absent",
    errno.ENODEV: "absent",
    errno.ENXIO: "absent",
    errno.EACCES: "denied",
    errno.EPERM: "denied",
    errno.EBUSY: "busy",
}


def nodes() -> list[Path]:
    numbers = [int(match[1]) for it in SYSFS.glob("*") if (match := re.fullmatch(r"video(\d+)", it.name))]
    return [node for number in sorted(numbers) if (node := numbered(number)).exists()]


def numbered(number: int) -> Path:
    return DEV / f"video{number}"


def attribute(node: Path, name: str) -> str:
    try:
        return (SYSFS / node.name / name).read_text("utf-8", "replace").strip()
    except OSError:
        return ""


def links_to(node: Path, kind: str) -> list[Path]:
    """Those that udev made, "by-id" or "by-path"."""
    return sorted(it for it in (DEV / "v4l" / kind).glob("*") if os.path.realpath(it) == str(node))


def gives_colour(node: Path) -> bool:
    """Raises OSError."""
    with _opened(node) as descriptor:
        buffer_type = _buffer_type(descriptor)
        return bool(buffer_type) and not _COLOUR_FORMATS.isdisjoint(_formats(descriptor, buffer_type))


def fault_of(node: Path) -> Fault | None:
    """Many programs may open a node, but only the one that streams may ask for buffers, even none."""
    try:
        with _opened(node) as descriptor:
            ioctl(descriptor, REQBUFS, BUFFER_REQUEST.pack(0, _buffer_type(descriptor), _MEMORY_MMAP))
    except OSError as error:
        return _FAULT_BY_ERRNO.get(error.errno)
    return None


def open_node(node: Path) -> int:
    return os.open(node, os.O_RDWR | os.O_NONBLOCK)


def ioctl(descriptor: int, request: int, argument: bytes) -> bytes:
    import fcntl  # Windows has none

    answer = bytearray(argument)
    fcntl.ioctl(descriptor, request, answer)
    return bytes(answer)


@contextmanager
def _opened(node: Path) -> Iterator[int]:
    descriptor = open_node(node)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _buffer_type(descriptor: int) -> int:
    """0 for a node that captures no pictures, such as the one for a webcam's metadata."""
    (caps,) = CAPABILITY.unpack(ioctl(descriptor, QUERYCAP, bytes(CAPABILITY.size)))
    if caps & _CAP_IO_MC:
        return 0
    return next((buffer_type for cap, buffer_type in _BUFFER_TYPE_BY_CAP.items() if caps & cap), 0)


def _formats(descriptor: int, buffer_type: int) -> Iterator[bytes]:
    with suppress(OSError):  # EINVAL ends the list
        for index in range(_MOST_FORMATS):
            yield FORMAT.unpack(ioctl(descriptor, ENUM_FMT, FORMAT.pack(index, buffer_type, b"")))[-1]
