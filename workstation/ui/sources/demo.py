"""The demo's stand-ins for a scanner and a camera."""

from collections.abc import Callable
from functools import partial

from workstation.support.translation import tr
from workstation.ui.background.workers import OnError
from workstation.ui.sources.camera_choice import CameraChoice
from workstation.ui.sources.photos import Arrival
from workstation.ui.sources.source import Source
from workstation.workflows.demo import Demo, DemoHand


class DemoSource(Source):
    def __init__(self, demo: Demo) -> None:
        super().__init__(tr("Drawn hands"), tr("Next hand"))
        self._demo = demo
        self.drawn_camera = CameraChoice(
            "", tr("Drawn camera"), draw=demo.open_stream, is_attended=demo.is_attended
        )
        self.status.setText(tr("Every third one is a stranger. Nothing is kept when you quit."))

    def take(self, subject: str | None, on_done: Callable[[Arrival], object], on_error: OnError) -> None:
        def drawn(hand: DemoHand) -> None:
            on_done(Arrival(lambda: hand.original))

        draw = partial(self._demo.hand_of, subject) if subject else self._demo.next_hand
        self.worker.replace(draw, drawn, on_error)
