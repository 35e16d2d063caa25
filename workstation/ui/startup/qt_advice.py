"""Why Qt cannot start, and what to do about it. Importing this loads no Qt."""

import ctypes
import os
import sys

_PACKAGE_BY_LIBRARY = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11.so.6": "libx11-6",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def why_no_window(import_error: ImportError | None = None) -> str:
    if sys.platform == "linux" and (missing := [it for it in _PACKAGE_BY_LIBRARY if not _loads(it)]):
        packages = " ".join(_PACKAGE_BY_LIBRARY[library] for library in missing)
        return f"Qt lacks {', '.join(missing)}. On Debian or Ubuntu, run: sudo apt-get install {packages}"
    if import_error:
        return f"Qt cannot be loaded ({import_error}). Install PySide6-Essentials again."
    if (chosen := os.environ.get("QT_QPA_PLATFORM", "")) not in ("", "xcb", "wayland"):
        return f"Qt cannot start on QT_QPA_PLATFORM={chosen}. Unset it, and start Crease from a desktop."
    display = os.environ.get("WAYLAND_DISPLAY") or os.environ.get("DISPLAY")
    cause = f"The display {display} cannot be opened." if display else "There is no display."
    return f"{cause} Start Crease from a desktop or over `ssh -X`. The commands of `crease --help` need none."


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
