"""Reads a camera on one thread and analyses it on another, so that the preview never waits for a search."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Generic, Protocol, TypeVar

from PySide6.QtCore import QObject, QSize, Qt, Signal

from workstation.capture.camera.records import Stream, VideoFrame
from workstation.ui.camera.picture import Shot, shot_of
from workstation.workflows.live.records import Event, Step

LATE_S = 0.5  # within this, one hand cannot leave and the next come

T = TypeVar("T")


class Follower(Protocol):
    def feed(self, frame: VideoFrame) -> Step: ...
    def finish(self) -> tuple[Event, ...]: ...


class _Newest(Generic[T]):
    """Hands things from one thread to another. What was not taken in time is dropped."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._item: T | None = None
        self._has_ended = False

    def put(self, item: T) -> bool:
        """Whether the last one had been taken."""
        with self._changed:
            was_taken = self._item is None
            self._item = item
            self._changed.notify()
        return was_taken

    def end(self) -> None:
        with self._changed:
            self._has_ended = True
            self._changed.notify()

    def take(self, *, waits: bool) -> T | None:
        with self._changed:
            self._changed.wait_for(lambda: self._item is not None or self._has_ended or not waits)
            item = self._item
            self._item = None
        return item


@dataclass(eq=False)
class _Run:
    """One stream, from its opening to its release."""

    frames: _Newest[VideoFrame] = field(default_factory=_Newest)
    shots: _Newest[Shot] = field(default_factory=_Newest)
    stream: Stream | None = None
    time_s: float = 0.0  # of the newest frame
    is_stopped: bool = False
    error: Exception | None = None


class CameraFeed(QObject):
    """Nothing arrives from a stream that was stopped, or from a follower that was replaced."""

    framed = Signal(Shot)
    stepped = Signal(Step, float)  # with the time of its frame
    ended = Signal(tuple, object)  # by itself: the follower's last events, and the error or None
    released = Signal()  # `is_open` may have a new answer
    _shot_waits = Signal(object)
    _stepped = Signal(object, object, object, float)
    _ended = Signal(object, object, object)
    _released = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.follower: Follower | None = None
        self.room_px = QSize()  # which the shots must fit, in the screen's own pixels
        self._run: _Run | None = None
        self._unreleased: set[_Run] = set()
        # One reader, so that a device is released before it is opened again.
        self._reader = ThreadPoolExecutor(1, "camera-reader")
        self._analyst = ThreadPoolExecutor(1, "camera-analyst")
        self._closer = ThreadPoolExecutor(1, "camera-closer")
        for signal, slot in (
            (self._shot_waits, self._deliver_shot),
            (self._stepped, self._deliver_step),
            (self._ended, self._deliver_end),
            (self._released, self._note_release),
        ):
            signal.connect(slot, Qt.ConnectionType.QueuedConnection)

    @property
    def is_open(self) -> bool:
        """Also after `stop`, until the device has been let go."""
        return bool(self._unreleased)

    def start(self, open_stream: Callable[[], Stream]) -> None:
        self.stop()
        self._run = run = _Run()
        self._unreleased.add(run)
        self._reader.submit(self._read, run, open_stream)
        self._analyst.submit(self._analyse, run)

    def stop(self) -> None:
        self.follower = None
        if run := self._run:
            self._run = None
            run.is_stopped = True
            if run.stream:  # a frozen camera holds the reader
                self._closer.submit(run.stream.close)

    def shut_down(self) -> None:
        """Waits for the threads: a follower may be using the desk."""
        self.stop()
        for threads in (self._closer, self._reader, self._analyst):
            threads.shutdown()
        self._unreleased.clear()

    # On the threads

    def _read(self, run: _Run, open_stream: Callable[[], Stream]) -> None:
        try:
            if not run.is_stopped:
                run.stream = open_stream()
                try:
                    self._pass_frames(run, run.stream)
                finally:
                    run.stream.close()
        except Exception as error:
            run.error = error
        finally:
            run.stream = None
            run.frames.end()
            self._released.emit(run)

    def _pass_frames(self, run: _Run, stream: Stream) -> None:
        while not run.is_stopped and (frame := stream.read()):
            run.time_s = frame.time_s
            run.frames.put(frame)
            if run.shots.put(shot_of(frame, self.room_px)):
                self._shot_waits.emit(run)

    def _analyse(self, run: _Run) -> None:
        follower: Follower | None = None
        held: tuple[Event, ...] = ()
        try:
            while (frame := run.frames.take(waits=True)) and not run.is_stopped:
                if follower is not (wanted := self.follower):
                    follower = wanted
                    held = ()
                if follower:
                    held = self._step(run, follower, frame, held)
            if follower and not run.is_stopped:
                held += follower.finish()
        except Exception as error:
            run.error = run.error or error
        self._ended.emit(run, follower, held)

    def _step(
        self, run: _Run, follower: Follower, frame: VideoFrame, held: tuple[Event, ...]
    ) -> tuple[Event, ...]:
        """Late events are held for one more frame, which tells whether their hand is still there."""
        step = follower.feed(frame)
        if step.events and not held and run.time_s - frame.time_s > LATE_S:
            return step.events
        self._stepped.emit(run, follower, Step(step.guide, held + step.events), frame.time_s)
        return ()

    # On the UI thread

    def _deliver_shot(self, run: _Run) -> None:
        if run is self._run and (shot := run.shots.take(waits=False)):
            self.framed.emit(shot)

    def _deliver_step(self, run: _Run, follower: Follower, step: Step, time_s: float) -> None:
        if run is self._run and follower is self.follower:
            self.stepped.emit(step, time_s)

    def _deliver_end(self, run: _Run, follower: Follower | None, events: tuple[Event, ...]) -> None:
        if run is self._run:
            self.ended.emit(events if follower is self.follower else (), run.error)

    def _note_release(self, run: _Run) -> None:
        self._unreleased.discard(run)
        self.released.emit()
