"""Opens a camera or a video as a stream of frames."""

import os
from pathlib import Path

from workstation.capture.camera.device_stream import DeviceStream
from workstation.capture.camera.devices import find_device, is_camera_name
from workstation.capture.camera.faults import camera_error
from workstation.capture.camera.records import CameraError, Stream
from workstation.capture.camera.videos import VideoStream, is_video
from workstation.support.translation import tr


def open_stream(name: str, *, is_paced: bool = False) -> Stream:
    """`name` is a `Camera.name`, a camera's number or device path, or the path of a video.

    A camera gives its newest frame. A video gives every frame, or with `is_paced` plays by the clock and
    drops late frames. Both this and the stream's `read` raise CameraError.
    """
    path = Path(name)
    # A video named 0 must not turn a camera on.
    if not is_video(path) and (device := find_device(name)):
        return DeviceStream(device)
    if os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises for too long a name)
        return VideoStream(path, is_paced=is_paced)
    if is_camera_name(name):
        raise camera_error("absent", name)
    message = tr(
        "There is no camera or video file {name}. Check the name; `crease doctor` lists the cameras."
    )
    raise CameraError("absent", message.format(name=name))
