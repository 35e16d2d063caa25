"""A camera that can be chosen, and the one that is remembered between starts."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from workstation.capture.camera.records import Camera, Stream
from workstation.support.settings import recall_setting, remember_setting


@dataclass(frozen=True)
class CameraChoice:
    name: str
    title: str = field(compare=False)
    is_video: bool = False
    draw: Callable[[str | None], Stream] | None = None  # the demo's, for a subject's id
    is_attended: Callable[[], bool] = field(default=lambda: False, compare=False)  # only the demo's ever is

    @classmethod
    def of_video(cls, path: Path) -> "CameraChoice":
        return cls(str(path.absolute()), path.name, is_video=True)

    @property
    def is_drawn(self) -> bool:
        return self.draw is not None

    def open(self, subject_id: str | None) -> Stream:
        """Blocks. Raises CameraError."""
        from workstation.capture.camera.streams import open_stream

        return self.draw(subject_id) if self.draw else open_stream(self.name, is_paced=True)


def plugged_cameras() -> list[CameraChoice]:
    """Blocks, and lights no lamp."""
    from workstation.capture.camera.devices import list_cameras

    return [CameraChoice(camera.name, camera.title) for camera in list_cameras()]


def remember_camera(choice: CameraChoice | None) -> None:
    """None is the scanner. A video is not remembered: its name may be a person's."""
    if choice is None:
        remember_setting("camera", None)
    elif not choice.is_video:
        remember_setting("camera", {"name": choice.name, "title": choice.title})


def recall_camera() -> CameraChoice | None:
    try:
        camera = Camera(**recall_setting("camera"))
    except TypeError:
        return None
    return CameraChoice(str(camera.name), str(camera.title))
