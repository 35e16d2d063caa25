"""The cameras of this computer, and their names."""

import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from workstation.capture.camera import v4l2
from workstation.capture.camera.records import Camera
from workstation.support.translation import tr

CAN_LIST = sys.platform == "linux"  # elsewhere, only turning a camera on shows whether it is there
_OFFERED_NUMBERS = range(3)
_NUMBER = re.compile(r"[0-9]{1,3}")
_INFRARED_TITLE = re.compile(r"\b(IR|infra-?red)\b", re.I)  # some send their grey in a colour format
_IDENTITY = ("device/../idVendor", "device/../idProduct", "device/../serial", "index")


@dataclass(frozen=True)
class Device:
    address: Path | int  # a node on Linux, and a number elsewhere
    title: str


def list_cameras() -> list[Camera]:
    """Opens no stream. Without `CAN_LIST` it gives the first numbers, whether or not they have a camera."""
    if not CAN_LIST:
        return [Camera(str(number), _numbered_title(number)) for number in _OFFERED_NUMBERS]
    nodes = v4l2.nodes()
    cameras = []
    titles = []
    for node in filter(_is_camera, nodes):
        title = _title(node)
        titles.append(title)
        count = titles.count(title)
        cameras.append(Camera(_lasting_name(node, nodes), title if count == 1 else f"{title} ({count})"))
    return cameras


def find_device(name: str) -> Device | None:
    """Only ever a video node: merely opening another kind of device can set it off."""
    is_number = _NUMBER.fullmatch(name)
    if not CAN_LIST:
        return Device(int(name), _numbered_title(int(name))) if is_number else None
    if not is_number and not os.path.exists(name):  # noqa: PTH110 (Path.exists raises for a bad name)
        return None
    node = v4l2.numbered(int(name)) if is_number else Path(name).resolve()
    return Device(node, _title(node)) if node in v4l2.nodes() else None


def is_camera_name(name: str) -> bool:
    return bool(_NUMBER.fullmatch(name)) or Path(name).is_relative_to(v4l2.DEV)


def _is_camera(node: Path) -> bool:
    if _INFRARED_TITLE.search(v4l2.attribute(node, "name")):
        return False
    try:
        return v4l2.gives_colour(node)
    except OSError:
        # Listed, so that choosing it says what is wrong. A webcam's pictures come from its first node.
        return v4l2.attribute(node, "index") == "0"


def _lasting_name(node: Path, nodes: list[Path]) -> str:
    """By make and serial number if that is unique, or else by socket.

    Twins without serial numbers get the same link by id, and so do one camera's colour and infrared nodes.
    Which of them it leads to changes with each plugging.
    """
    is_unique = [_identity(it) for it in nodes].count(_identity(node)) == 1
    by_id = v4l2.links_to(node, "by-id") if is_unique else []
    return str(next(iter(by_id + v4l2.links_to(node, "by-path")), node))


def _identity(node: Path) -> list[str]:
    return [v4l2.attribute(node, name) for name in _IDENTITY]


def _title(node: Path) -> str:
    """USB cameras give "product: interface" cut to 31 bytes, as in "Integrated Camera: Integrated C"."""
    name = v4l2.attribute(node, "name")
    product, _, interface = name.partition(":")
    return (product if product.startswith(interface.strip()) else name) or node.name


def _numbered_title(number: int) -> str:
    return tr("Camera {number}").format(number=number)
