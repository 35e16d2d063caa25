"""The cameras of this computer."""

from pathlib import Path

from workstation.capture.camera.records import Camera


def list_cameras() -> list[Camera]:
    return [
        Camera(f"/dev/{it.name}", (it / "name").read_text().strip())
        for it in sorted(Path("/sys/class/video4linux").glob("video*"))
    ]
