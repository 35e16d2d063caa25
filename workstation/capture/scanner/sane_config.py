"""Keeps SANE's drivers off the network, with a folder of settings that is read before the user's own.

SANE takes each file from the first folder of SANE_CONFIG_DIR that has it, so all else stays in force.
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from workstation.capture.scanner.records import Device

VARIABLE = "SANE_CONFIG_DIR"

# A SANE that the user has built comes before the distribution's.
_SYSTEM_FOLDERS = (Path("/usr/local/etc/sane.d"), Path("/opt/homebrew/etc/sane.d"), Path("/etc/sane.d"))
_NETWORK_DRIVER = re.compile(rb'\s*"?(airscan|escl|net)(["#\s]|$)')  # some search as soon as they are loaded
_NETWORK_ADDRESS = re.compile(rb"\s*net\b")
_FILES_WITH_ADDRESSES = ("epson2.conf", "epsonds.conf", "kodakaio.conf", "magicolor.conf")
_USB_NAME = re.compile(r"(?!net:).*(libusb:|:/usb/|:/dev/)|pixma:[0-9A-F]{8}(_|$)")


def is_local(device: Device | None) -> bool:
    """Any other name that was typed may be a network scanner's, and asks for it."""
    return device is None or (not device.network and bool(device.model or _USB_NAME.match(device.name)))


def write_local_only(folder: Path, users_path: str | None) -> str:
    """Fills an empty folder. Given the user's SANE_CONFIG_DIR, returns the one to use instead."""
    sources = _folders(users_path)
    (folder / "dll.d").mkdir()
    for name in ("dll.conf", *_driver_lists(sources)):
        _copy_without(_NETWORK_DRIVER, name, sources, folder)
    for name in _FILES_WITH_ADDRESSES:
        _copy_without(_NETWORK_ADDRESS, name, sources, folder)
    (folder / "pixma.conf").write_text("networking=no\n")  # its other settings are all for the network
    # A colon at the end brings in the system's folder, so there is one only where that was in force.
    return str(folder) if users_path == "" else f"{folder}:{users_path or ''}"


def _folders(users_path: str | None) -> list[Path]:
    named = [Path(part) for part in (users_path or "").split(":") if part]
    if users_path is not None and not users_path.endswith(":"):
        return named
    return [*named, Path(), *[folder for folder in _SYSTEM_FOLDERS if folder.is_dir()][:1]]


def _driver_lists(sources: list[Path]) -> Iterator[str]:
    """SANE lists only the first `dll.d` that it can open."""
    for source in sources:
        if os.access(source / "dll.d", os.R_OK | os.X_OK):
            yield from (f"dll.d/{path.name}" for path in (source / "dll.d").glob("*") if path.is_file())
            return


def _copy_without(unwanted: re.Pattern[bytes], name: str, sources: list[Path], folder: Path) -> None:
    for source in sources:
        if os.access(source / name, os.R_OK):
            lines = (source / name).read_bytes().splitlines(keepends=True)
            (folder / name).write_bytes(b"".join(line for line in lines if not unwanted.match(line)))
            return
