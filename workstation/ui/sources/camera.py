"""The camera as a source: which one is chosen, whether it is on, and which page it serves."""

from functools import partial
from typing import TYPE_CHECKING, Literal, Protocol

from PySide6.QtCore import QObject, QSize, Signal

from workstation.ui.sources.camera_choice import CameraChoice
from workstation.ui.widgets.faults import explain

if TYPE_CHECKING:
    from workstation.ui.camera.feed import CameraFeed, Follower
    from workstation.ui.camera.picture import Shot
    from workstation.workflows.live.records import Event, Step

CameraState = Literal["off", "on", "ended", "failed"]  # only a video ends


class CameraUser(Protocol):
    @property
    def subject_id(self) -> str | None:
        """Whose hand is wanted, which only the drawn camera heeds."""

    def resume(self, *, is_just_on: bool) -> None:
        """The frames are this user's now, so it should `follow` them."""

    def pause(self) -> None: ...

    def show_shot(self, shot: "Shot") -> QSize:
        """The room for the next one."""

    def take_step(self, step: "Step", time_s: float) -> None: ...
    def take_last(self, events: tuple["Event", ...]) -> None: ...


class CameraSource(QObject):
    """Only `turn_on` opens a camera, and none stays open without a user."""

    changed = Signal()
    chose = Signal()  # another source

    def __init__(self, parent: QObject, chosen: CameraChoice | None) -> None:
        super().__init__(parent)
        self.chosen = chosen  # None while Space takes samples from the scanner
        self.state: CameraState = "off"
        self.fault = ""
        self.user: CameraUser | None = None
        self._feed: CameraFeed | None = None  # made when it is first wanted

    @property
    def is_on(self) -> bool:
        return self.state == "on"

    @property
    def is_lit(self) -> bool:
        """For the sign, which stays until the device has been let go."""
        return self.is_on or (self._feed is not None and self._feed.is_open)

    def choose(self, choice: CameraChoice | None) -> None:
        """To choose a camera is to ask for it."""
        if choice != self.chosen:
            self.turn_off()
            self.chosen = choice
            self._set_state("off")
            self.chose.emit()
        self.turn_on()

    def serve(self, user: CameraUser | None) -> None:
        if user is self.user:
            return
        if user and self.user and self.is_on:
            self.user.pause()
            self.user = user
            user.resume(is_just_on=self.call_subject())
        else:
            self.turn_off()
            self.user = user
        self.changed.emit()

    def turn_on(self) -> None:
        if self.chosen and self.user and not self.is_on:
            self._open()
            self._set_state("on")
            self.user.resume(is_just_on=True)

    def turn_off(self) -> None:
        self._stop("off")

    def follow(self, follower: "Follower") -> None:
        """Nothing more arrives from the last one."""
        assert self._feed is not None
        self._feed.follower = follower

    def call_subject(self) -> bool:
        """Whether a new stream has begun with the user's subject, as only the drawn camera's does."""
        if is_drawn := self.chosen is not None and self.chosen.is_drawn:
            self._open()
        return is_drawn

    def shut_down(self) -> None:
        self.serve(None)
        if self._feed:
            self._feed.shut_down()

    def _open(self) -> None:
        assert self.chosen is not None and self.user is not None
        self._feed = self._feed or self._make_feed()
        self._feed.start(partial(self.chosen.open, self.user.subject_id))

    def _make_feed(self) -> "CameraFeed":
        from workstation.ui.camera.feed import CameraFeed

        feed = CameraFeed(self)
        feed.framed.connect(self._pass_shot)
        feed.stepped.connect(self._pass_step)
        feed.ended.connect(self._end)
        feed.released.connect(self.changed)
        return feed

    def _pass_shot(self, shot: "Shot") -> None:
        if self.user and self._feed:
            self._feed.room_px = self.user.show_shot(shot)

    def _pass_step(self, step: "Step", time_s: float) -> None:
        if self.user:
            self.user.take_step(step, time_s)

    def _end(self, last_events: tuple["Event", ...], error: Exception | None) -> None:
        if error and self.chosen:
            cause = explain(error)  # a video's does not name the file
            self.fault = f"{self.chosen.title}: {cause}" if self.chosen.is_video else cause
        elif self.user:
            self.user.take_last(last_events)
        self._stop("failed" if error else "ended")

    def _stop(self, state: CameraState) -> None:
        if self.is_on and self._feed and self.user:
            self._feed.stop()
            self._set_state(state)
            self.user.pause()

    def _set_state(self, state: CameraState) -> None:
        self.state = state
        self.changed.emit()
