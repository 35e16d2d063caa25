"""Enroll before a camera: it takes each visit's samples, and rests while the operator decides."""

from collections import deque
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal

from workstation.support.translation import tr
from workstation.ui.pages.live import LiveLink
from workstation.ui.pages.page import SamplePage
from workstation.ui.sources.photos import Arrival
from workstation.workflows.live.records import Event, Instruction, Step, Taken
from workstation.workflows.samples.analysis import Analysis
from workstation.workflows.visits.hands import VisitHand
from workstation.workflows.visits.reception import Reception
from workstation.workflows.visits.visit import Visit

if TYPE_CHECKING:
    from workstation.workflows.visits.visit_sampler import VisitSampler


class LiveVisits(LiveLink):
    taken = Signal()  # `next_sample` has one

    def __init__(self, page: SamplePage, reception: Reception[Arrival]) -> None:
        super().__init__(page)
        self._reception = reception
        self._sampler: VisitSampler | None = None
        self._visit: Visit | None = None  # that the sampler works for
        self._hands_turn = 0  # of that visit, when the sampler began
        self._called: tuple[str, VisitHand] | None = None  # whom the drawn camera shows
        self._samples: deque[Analysis] = deque()  # of that visit
        page.changed.connect(self.follow_reception)

    @property
    def subject_id(self) -> str | None:
        return self._reception.visit.subject_id if self._reception.visit else None

    @property
    def video(self) -> Path | None:
        """That is played as the camera."""
        chosen = self.camera.chosen
        return Path(chosen.name) if chosen and chosen.is_video else None

    @property
    def _wanted_hand(self) -> tuple[str, VisitHand] | None:
        visit = self._reception.visit
        return (visit.subject_id, visit.hands.due) if visit else None

    def next_sample(self) -> Analysis | None:
        self.follow_reception()
        return self._samples.popleft() if self._samples else None

    def follow_reception(self) -> None:
        visit = self._reception.open_visit
        if self._visit is not visit or (visit and visit.hands.turn != self._hands_turn):
            self.restart()

    def ask_for_another(self) -> None:
        """One that was taken did not count."""
        if self._sampler:
            self._sampler.want_another()

    def vouch(self) -> None:
        """The operator's Space: the hand in view is this person's."""
        if self._sampler:
            self._sampler.vouch()
        else:
            self.camera.turn_on()

    def resume(self, *, is_just_on: bool) -> None:
        self._called = self._wanted_hand
        super().resume(is_just_on=is_just_on)
        if is_just_on:
            self.vouch()

    def pause(self) -> None:
        super().pause()
        self._sampler = None
        if self.camera.state != "ended":
            self._samples.clear()

    def restart(self) -> None:
        """Whatever the last sampler took and is not yet on its way to the database is dropped."""
        self._visit = self._reception.open_visit
        self._hands_turn = self._visit.hands.turn if self._visit else 0
        self._samples.clear()
        if not self.is_running:
            return
        from workstation.workflows.visits.visit_sampler import VisitSampler

        is_new_stream = self._called != self._wanted_hand and self.camera.call_subject()
        self._called = self._wanted_hand
        last = None if is_new_stream else self._sampler
        self._sampler = VisitSampler(self.page.context.desk.parameters, self._visit, last)
        if is_new_stream:
            self._sampler.vouch()
        self.camera.follow(self._sampler)
        self.show_stages(self._reception.held is not None)

    def take_events(self, events: tuple[Event, ...]) -> None:
        samples = [event.analysis for event in events if isinstance(event, Taken)]
        if samples and self._visit:
            self._samples.extend(samples)
            self.taken.emit()

    def instruction_for(self, step: Step) -> str:
        """With no visit, nobody is asked to show a hand."""
        if step.guide.instruction is not Instruction.SHOW_HAND:
            return super().instruction_for(step)
        if self._visit is None:
            return tr("One moment, please")
        hands = self._visit.hands
        if hands.guides_both and (side := hands.side_of(hands.due)):
            return tr("Hold up your left palm") if side == "left" else tr("Hold up your right palm")
        return super().instruction_for(step)
