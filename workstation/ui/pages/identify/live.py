"""Identify before a camera: presentations come, have their verdict and leave, with no key pressed."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal

from workstation.ui.pages.identify.choices import SearchChoices
from workstation.ui.pages.live import LiveLink
from workstation.ui.pages.page import SamplePage
from workstation.workflows.live.records import Answered, Began, Event, Left
from workstation.workflows.recognition.walk_up import WalkUp

if TYPE_CHECKING:
    from workstation.workflows.live.identifying import LiveIdentifier

GLANCE_MS = 5000  # for reading what the operator's own decision or correction gave, after the hand has left
KEPT_MS = 60_000  # for turning to a hand that has left


class LiveWalkUps(LiveLink):
    cleared = Signal()  # nothing of the last hand may stay
    answered = Signal(Answered)
    left = Signal()  # the verdict on show is no longer about anybody who is there

    def __init__(self, page: SamplePage, walk_up: WalkUp, choices: SearchChoices) -> None:
        super().__init__(page)
        self._walk_up = walk_up
        self._choices = choices
        self._identifier: LiveIdentifier | None = None
        self._has_left = False  # the hand whose verdict the page holds
        self._glance = QTimer(self, singleShot=True, interval=GLANCE_MS)
        self._glance.timeout.connect(self.left)
        self._keeping = QTimer(self, singleShot=True, interval=KEPT_MS)
        self._keeping.timeout.connect(self._expire)
        self._ruling = QTimer(self, singleShot=True, interval=GLANCE_MS)
        self._ruling.timeout.connect(self.cleared)

    def attend(self) -> None:
        """The operator's Space."""
        if self._identifier:
            self._identifier.attend()
        else:
            self.camera.turn_on()

    def pass_claim(self) -> None:
        if self._identifier:
            self._identifier.claim(self._walk_up.unspent_claim())

    def withdraw_attendance(self) -> None:
        if self._identifier:
            self._identifier.attend(False)

    def note_shown(self) -> None:
        """The page shows a new verdict or decision."""
        if self._has_left:
            self._glance.start()
            self._keeping.start()

    def note_ruled(self) -> None:
        """The page shows an admission or a refusal, which the next person must not inherit."""
        if self.is_running:
            self._ruling.start()

    def note_cleared(self) -> None:
        self._has_left = False
        self._glance.stop()
        self._keeping.stop()
        self._ruling.stop()

    def resume(self, *, is_just_on: bool) -> None:
        self.show_stages(False)
        super().resume(is_just_on=is_just_on)
        self.cleared.emit()

    def pause(self) -> None:
        super().pause()
        self._identifier = None
        if self.camera.state != "ended":
            self._leave()

    def restart(self) -> None:
        """With the method and the finder as they are now. The hand in view begins anew."""
        from workstation.workflows.live.identifying import LiveIdentifier

        if self.is_running and (chosen := self.camera.chosen):
            if self._identifier:
                self._leave()  # the new one will never tell of it
            self._identifier = LiveIdentifier(
                self.page.context.desk,
                is_attended=chosen.is_attended(),
                gallery=self._choices.gallery,
                checks_in=True,
                former=self._identifier,
            )
            self.pass_claim()
            self.camera.follow(self._identifier)

    def take_events(self, events: tuple[Event, ...]) -> None:
        for event in events:
            match event:
                case Began():
                    self.show_stages(False)
                    self.cleared.emit()
                case Answered() if self._walk_up.awaits(event.claimed_id):
                    self.answered.emit(event)
                case Left():
                    self._leave()

    def take_last(self, events: tuple[Event, ...]) -> None:
        """Nobody comes after a video's end, so its last verdict stays, as a photo's does."""
        self.take_events(tuple(event for event in events if not isinstance(event, Left)))

    def _leave(self) -> None:
        self._has_left = True
        self._keeping.start()
        self.left.emit()

    def _expire(self) -> None:
        if self.is_running and not self.wants_stages:
            self.cleared.emit()
