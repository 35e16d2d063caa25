"""Video files."""

from pathlib import Path

from workstation.capture.formats import format_of


def is_video(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return format_of(file.read(1024)) == "video"
    except OSError:
        return False
