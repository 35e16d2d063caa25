"""Joins a page to the camera: its live view, and when that or a plain still takes the stage's place."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSize

from workstation.support.translation import tr
from workstation.ui.actions import Handlers
from workstation.ui.pages.page import SamplePage

if TYPE_CHECKING:
    from workstation.ui.camera.picture import Shot
    from workstation.ui.camera.view import LiveView
    from workstation.workflows.live.records import Event, Step


class LiveLink(QObject):
    """A `CameraUser`. A subclass gives the camera a follower in `restart`, and takes that one's events."""

    def __init__(self, page: SamplePage) -> None:
        super().__init__(page)
        self.page = page
        self.camera = page.context.camera
        self.is_running = False
        self._layouts = page.context.layouts
        self._wants_sample = False  # in place of the live view, while there is one
        self._has_asked_for_stages = False  # on the Desk, which otherwise shows a sample plain
        self._view: LiveView | None = None
        self._parameters = page.context.desk.parameters
        self.camera.changed.connect(self._show_camera)
        page.editor.changed.connect(self._arrange)
        self._layouts.changed.connect(self._follow_layout)
        self._arrange()

    @property
    def wants_stages(self) -> bool:
        return self._wants_sample or self._has_asked_for_stages

    @property
    def view(self) -> "LiveView":
        from workstation.ui.camera.view import LiveView

        if self._view is None:
            self._view = LiveView(self.page.context.actions, self._layouts)
            self._view.show_state(self.camera)
        return self._view

    @property
    def subject_id(self) -> str | None:
        return None

    def handlers(self) -> Handlers:
        if self.page.editor.sample is None or self.page.stage.tools.is_dragging:
            return {}
        if self._layouts.is_desk:
            return {} if self.page.shows_pair else {"live": self._turn_on_desk}
        return {"live": self._turn} if self.camera.chosen else {}

    def show_stages(self, is_wanted: bool) -> None:
        self._wants_sample = is_wanted
        if not is_wanted:
            self._has_asked_for_stages = False
        self._arrange()

    def give_way(self) -> None:
        """To photos, whose verdict no passing hand may take for its own."""
        self.camera.turn_off()
        self._has_asked_for_stages = False
        self.show_stages(True)

    # What the camera asks

    def resume(self, *, is_just_on: bool) -> None:
        self.is_running = True
        self.view.picture.clear()
        self.view.instruction.setText(tr("One moment, please"))
        self.restart()

    def pause(self) -> None:
        self.is_running = False
        self.view.picture.clear()

    def show_shot(self, shot: "Shot") -> QSize:
        picture = self.view.picture
        picture.show_shot(shot)
        return picture.room_px

    def take_step(self, step: "Step", time_s: float) -> None:
        self.view.picture.show_guide(step.guide, time_s)
        self.view.instruction.setText(self.instruction_for(step))
        self.take_events(step.events)
        if self._parameters is not (chosen := self.page.context.desk.parameters):
            self._parameters = chosen
            self.restart()

    def take_last(self, events: tuple["Event", ...]) -> None:
        self.take_events(events)

    # For subclasses

    def restart(self) -> None:
        raise NotImplementedError

    def take_events(self, events: tuple["Event", ...]) -> None:
        raise NotImplementedError

    def instruction_for(self, step: "Step") -> str:
        return step.guide.instruction.text

    def _turn(self) -> None:
        self.page.turn_to_pair(False)
        self.show_stages(not self.wants_stages)

    def _turn_on_desk(self) -> None:
        self._has_asked_for_stages = not self._has_asked_for_stages
        self._arrange()

    def _follow_layout(self) -> None:
        self._has_asked_for_stages = False
        self._arrange()

    def _show_camera(self) -> None:
        if self.camera.state == "failed":  # its cause must be seen
            self.show_stages(False)
        if self._view:
            self._view.show_state(self.camera)
        self._arrange()

    def _arrange(self) -> None:
        has_sample = self.page.editor.sample is not None
        if not has_sample:
            self._has_asked_for_stages = False
        is_used = self._view is not None or self.camera.user is self
        if self.camera.chosen and is_used and not (self.wants_stages and has_sample):
            self.page.turn_to_view(self.view)
        elif self._layouts.is_desk and not self._has_asked_for_stages:
            self.page.turn_to_view(self.page.still)
        else:
            self.page.turn_to_view(self.page.stage)
