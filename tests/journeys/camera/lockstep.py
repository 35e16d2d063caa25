"""Makes cameras and videos wait for the window, so that a slow machine sees what a fast one does."""

import threading
from collections import defaultdict
from dataclasses import replace
from types import SimpleNamespace

from workstation.capture.camera.device_stream import DeviceStream
from workstation.capture.camera.timing import Pace
from workstation.ui.camera.feed import CameraFeed, _Newest

STOP_CHECK_S = 0.05


class Lockstep:
    """The next frame comes when the last has been shown and analysed. A camera's clock counts its frames."""

    def __init__(self, cameras, patch):
        self.waits_for_analysis = True
        self._cameras = cameras
        self._asked = defaultdict(threading.Event)  # by hand-over: its taker has come for the next
        take, pass_frames = _Newest.take, CameraFeed._pass_frames

        def noting_take(newest, *, waits):
            self._asked[newest].set()
            return take(newest, waits=waits)

        def pass_in_step(feed, run, stream):
            pass_frames(feed, run, SimpleNamespace(read=self._frames(run, stream).__next__))

        patch.setattr(_Newest, "take", noting_take)
        patch.setattr(CameraFeed, "_pass_frames", pass_in_step)
        patch.setattr(Pace, "wait_s", lambda pace, time_s: 0.0)

    def _frames(self, run, stream):
        camera = self._camera_of(stream)
        time_s = 0.0
        while True:
            self._await_taker(run, run.frames, lambda: self.waits_for_analysis)
            if camera:
                camera.frames_allowed = camera.frames_sent + 1
            frame = stream.read()
            if camera and frame:
                frame = replace(frame, time_s=time_s)
                time_s += 1 / camera.fps
            yield frame
            self._await_taker(run, run.shots, lambda: True)

    def _camera_of(self, stream):
        if not isinstance(stream, DeviceStream):
            return None
        return next(it for it in self._cameras.all if it.title == stream._device.title)

    def _await_taker(self, run, newest, is_awaited):
        asked = self._asked[newest]
        while is_awaited() and not run.is_stopped and not asked.wait(STOP_CHECK_S):
            pass
        asked.clear()
