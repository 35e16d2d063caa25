"""Cameras that play videos, and fail on demand. Only the kernel and OpenCV's V4L2 capture are replaced.

with fake_cameras() as cameras:
    camera = cameras.plug(video_path)     # or a list of RGB frames; it plays in a loop
    open_stream(camera.name)
    camera.fail("unplugged")              # or "busy", "denied", "frozen", "hung"
    camera.mend()
"""

import errno
import math
import os
import tempfile
import threading
import time
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path

import cv2
import pytest

from workstation.capture.camera import device_stream, devices, v4l2

CAP_CAPTURE = 0x04200001
CAP_METADATA = 0x04A00000
_real_capture = cv2.VideoCapture


@contextmanager
def fake_cameras(frozen_after_s=None):
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        cameras = FakeCameras(Path(folder).resolve())
        patch.setattr(devices, "CAN_LIST", True)
        patch.setattr(v4l2, "SYSFS", cameras.root / "sys")
        patch.setattr(v4l2, "DEV", cameras.root / "dev")
        patch.setattr(v4l2, "open_node", cameras.open_node)
        patch.setattr(v4l2, "ioctl", cameras.ioctl)
        patch.setattr(cv2, "VideoCapture", cameras.capture)
        if frozen_after_s:
            patch.setattr(device_stream, "FROZEN_AFTER_S", frozen_after_s)
        try:
            yield cameras
        finally:
            for camera in cameras.all:
                camera.fail("unplugged")


class FakeCameras:
    def __init__(self, root):
        self.root = root
        self.all = []
        self._nodes = {}  # to the camera and its node's index
        self._opened = {}

    def plug(
        self, source, title="Desk Camera", *, fps=30, loops=True, serial=None, formats=(b"YUYV", b"MJPG")
    ):
        """Without `loops`, the last frame stays in view."""
        socket = len(self.all)
        camera = FakeCamera(self, title, socket, serial or f"S{socket}", fps, formats)
        camera.show(source, loops=loops)
        self.all.append(camera)
        camera.mend()
        return camera

    def add_nodes(self, camera):
        """One for pictures and one for metadata, as a USB webcam has. Numbers are never used again."""
        paths = []
        for index in (0, 1):
            node = self.root / "dev" / f"video{len(self._nodes)}"
            self._nodes[node] = camera, index
            entry = self.root / "sys" / node.name
            (entry / "device").mkdir(parents=True)
            name = f"{camera.title}: {camera.title}"[:31]
            for attribute, value in {"name": name, "index": index, "serial": camera.serial}.items():
                (entry / attribute).write_text(f"{value}\n")
            links = [camera.link("by-id", index), camera.link("by-path", index)]
            for link in links:
                link.parent.mkdir(parents=True, exist_ok=True)
                link.unlink(missing_ok=True)
                link.symlink_to(f"../../{node.name}")
            node.touch()
            paths += [node, *links]
        return paths

    def open_node(self, node):
        camera, _ = self._nodes[node]
        if camera.fault == "denied":
            raise OSError(errno.EACCES, "Permission denied")
        descriptor = os.open(node, os.O_RDWR)
        self._opened[descriptor] = self._nodes[node]
        return descriptor

    def ioctl(self, descriptor, request, argument):
        camera, node_index = self._opened[descriptor]
        if request == v4l2.QUERYCAP:
            return v4l2.CAPABILITY.pack(CAP_METADATA if node_index else CAP_CAPTURE)
        if request == v4l2.ENUM_FMT:
            index, kind, _ = v4l2.FORMAT.unpack(argument)
            if index < len(camera.formats):
                return v4l2.FORMAT.pack(index, kind, camera.formats[index])
        if request == v4l2.REQBUFS and not node_index:
            if camera.fault == "busy" or camera.is_on:
                raise OSError(errno.EBUSY, "Device or resource busy")
            return argument
        raise OSError(errno.EINVAL, "Invalid argument")

    def capture(self, address, backend=cv2.CAP_ANY, *more):
        if isinstance(address, int):
            return _Capture(self.all[address] if address < len(self.all) else None)
        if backend != cv2.CAP_V4L2:
            return _real_capture(address, backend, *more)
        camera, node_index = self._nodes[Path(address)]
        return _Capture(None if node_index else camera)


class FakeCamera:
    def __init__(self, cameras, title, socket, serial, fps, formats):
        self._cameras = cameras
        self._socket = socket
        self._paths = []
        self.title, self.serial, self.fps, self.formats = title, serial, fps, formats
        self.name = str(self.link("by-id", 0))
        self.fault = "unplugged"
        self.is_on = False  # its lamp
        self.times_opened = 0
        self.frames_sent = 0
        self.frames_allowed = math.inf  # after which it has nothing new to give
        self.settings = {}
        self.answering = threading.Event()

    def link(self, kind, index):
        stem = f"usb-Maker_{self.serial}" if kind == "by-id" else f"pci-0-usb-0:{self._socket}:1.0"
        return self._cameras.root / "dev/v4l" / kind / f"{stem}-video-index{index}"

    def show(self, source, *, loops=True):
        """Puts something else before the lens, at once."""
        self.frames = _endless(source, loops)

    def fail(self, fault):
        """Busy and denied meet the next opening. Frozen repeats a frame, and hung blocks the driver."""
        assert fault in ("unplugged", "busy", "denied", "frozen", "hung")
        if fault == "unplugged":
            while self._paths:
                self._paths.pop().unlink(missing_ok=True)
        self._become(fault)

    def mend(self):
        """After unplugging, it comes back under another number."""
        self._paths = self._paths or self._cameras.add_nodes(self)
        self._become(None)

    def _become(self, fault):
        self.fault = fault
        if fault == "hung":
            self.answering.clear()
        else:
            self.answering.set()


class _Capture:
    def __init__(self, camera):
        is_free = camera and not camera.is_on and camera.fault not in ("unplugged", "busy", "denied")
        self._camera = camera if is_free else None
        self._frame = None
        self._due_s = 0
        if is_free:
            camera.is_on = True
            camera.times_opened += 1

    def isOpened(self):
        return self._camera is not None

    def set(self, setting, value):
        if self._camera:
            self._camera.settings[setting] = value
        return self.isOpened()

    def read(self):
        camera = self._camera
        time.sleep(max(0, self._due_s - time.monotonic()))
        self._due_s = time.monotonic() + 1 / camera.fps
        camera.answering.wait()
        if camera.fault == "unplugged":
            return False, None
        is_due = camera.fault != "frozen" and camera.frames_sent < camera.frames_allowed
        if is_due or self._frame is None:
            self._frame = next(camera.frames).copy()
            camera.frames_sent += 1
            self._frame[0, 0] = 128 + camera.frames_sent % 128  # a sensor's noise
        return True, self._frame.copy()

    def release(self):
        if self._camera:
            self._camera.is_on = False
        self._camera = None


def _endless(source, loops):
    if not isinstance(source, str | Path):
        frames = [cv2.cvtColor(it, cv2.COLOR_RGB2BGR) for it in source]
        yield from cycle(frames) if loops else frames
        last = frames[-1]
    else:
        while True:
            capture = _real_capture(str(source), cv2.CAP_FFMPEG)
            assert capture.isOpened()
            while (frame := capture.read()[1]) is not None:
                yield (last := frame)
            if not loops:
                break
    while True:
        yield last
