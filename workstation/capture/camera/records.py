"""What every source of frames gives, and how it fails."""

from dataclasses import dataclass
from typing import Literal, Protocol

from workstation.detection.geometry import Array

Fault = Literal["absent", "unplugged", "busy", "denied", "frozen", "unreadable"]


class CameraError(Exception):
    """The message names the cause and the next step."""

    def __init__(self, fault: Fault, message: str) -> None:
        super().__init__(message)
        self.fault = fault


@dataclass(frozen=True)
class Camera:
    name: str  # for `open_stream`
    title: str  # for people


@dataclass(frozen=True, eq=False)
class VideoFrame:
    pixels: Array  # height x width x 3, RGB, uint8, upright and not mirrored
    time_s: float  # since the stream's first frame, on the stream's own clock


class Stream(Protocol):
    def read(self) -> VideoFrame | None:
        """Blocks, but never for good. None once it has ended or was closed. Raises CameraError."""

    def close(self) -> None:
        """Any thread may call it, and more than once."""
