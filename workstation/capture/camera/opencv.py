"""OpenCV's capture, set up for Crease. Some of its settings can be given only through the environment."""

import os
import sys
from pathlib import Path
from typing import BinaryIO

import cv2

from workstation.detection.geometry import Array

DRIVER_WAIT_S = 5  # for one frame, after which OpenCV gives up and a stalled camera can be released
MAX_SIDE_PX = 1920

_ENVIRONMENT = {
    # FFmpeg picks a reader by content, and those for playlists would open other files and addresses.
    "OPENCV_FFMPEG_CAPTURE_OPTIONS": "format_whitelist;mov,matroska,avi,mpegts|protocol_whitelist;file",
    "OPENCV_FFMPEG_READ_ATTEMPTS": "200000",  # packets of sound between two frames: an hour's
    "OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT": str(DRIVER_WAIT_S),
}
_FFMPEG_QUIET = "-8"
_DECODER_THREADS = 2  # each holds frames of its own, and detection needs the cores
_CAMERA_BACKEND = {"win32": cv2.CAP_MSMF, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)
# In this order. A driver picks the nearest that it has.
_CAMERA_SETTINGS = {
    cv2.CAP_PROP_FOURCC: cv2.VideoWriter.fourcc(*"MJPG"),  # uncompressed, USB 2 carries too few frames
    cv2.CAP_PROP_FRAME_WIDTH: 1280,
    cv2.CAP_PROP_FRAME_HEIGHT: 720,
    cv2.CAP_PROP_FPS: 30,
    cv2.CAP_PROP_BUFFERSIZE: 2,  # with one, the driver has nowhere to write while a frame is decoded
}


def camera_capture(address: Path | int) -> cv2.VideoCapture:
    configure()
    capture = cv2.VideoCapture(address if isinstance(address, int) else str(address), _CAMERA_BACKEND)
    # One by one: given to the constructor, a setting that the camera lacks would fail the opening.
    for setting, value in _CAMERA_SETTINGS.items():
        capture.set(setting, value)
    return capture


def video_capture(file: BinaryIO) -> cv2.VideoCapture:
    """FFmpeg takes some names for a protocol or a pattern, and OpenCV needs UTF-8, so the name is hidden."""
    configure()
    os.lseek(file.fileno(), 0, os.SEEK_SET)  # macOS shares the position
    address = f"/dev/fd/{file.fileno()}" if os.name == "posix" else str(Path(file.name).absolute())
    capture = cv2.VideoCapture(address, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, _DECODER_THREADS])
    capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)  # the default differs between versions
    return capture


def frame_pixels(bgr: Array, pixel_aspect: float = 1.0) -> Array:
    """RGB with square pixels, and no side over `MAX_SIDE_PX`."""
    height, width = bgr.shape[:2]
    shown_width = width * pixel_aspect
    scale = min(1.0, MAX_SIDE_PX / max(shown_width, height))
    size = max(1, round(shown_width * scale)), max(1, round(height * scale))
    if size != (width, height):
        bgr = cv2.resize(bgr, size, interpolation=cv2.INTER_AREA)
    return cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB)


def configure() -> None:
    """FFmpeg's log level is fixed by its first use in a process, so this must come before any."""
    os.environ.update(_ENVIRONMENT)
    if not os.environ.get("CREASE_DEBUG"):
        os.environ["OPENCV_FFMPEG_LOGLEVEL"] = _FFMPEG_QUIET
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
