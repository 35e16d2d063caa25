"""Takes a visit's samples from a camera, but never from a hand that was in view before the consent."""

from dataclasses import dataclass

from workstation.capture.camera.records import VideoFrame
from workstation.detection.live.tracking import Tracker
from workstation.detection.picture import Picture
from workstation.detection.records import Parameters
from workstation.workflows.live.enrolling import LiveSampler
from workstation.workflows.live.records import Event, Guide, Instruction, Step, Taken
from workstation.workflows.visits.visit import Visit

CLEAR_S = 0.7  # long enough for the tracker to search a quiet room twice


@dataclass
class _Scene:
    """What one sampler has seen, for the next."""

    tracker: Tracker
    empty_since_s: float | None = None
    sampled_for: Visit | None = None  # until the view has been clear


class VisitSampler:
    """With no visit it only follows the hand. One thread feeds it; any may call `vouch` and `want_another`.

    `after` is the last sampler of the same stream.
    """

    def __init__(self, parameters: Parameters, visit: Visit | None, after: "VisitSampler | None") -> None:
        self._parameters = parameters
        self._visit = visit
        self._wanted = visit.missing_count if visit else 0
        self._taken = 0
        self._is_vouched = False
        self._scene: _Scene = after._scene if after else _Scene(Tracker(parameters))
        self._sampler: LiveSampler | None = None  # made late, so that it has seen no earlier hand

    def vouch(self) -> None:
        """The operator's word that the hand in view is this person's. It fails for another visit's hand."""
        self._is_vouched = True

    def want_another(self) -> None:
        self._wanted += 1

    def feed(self, frame: VideoFrame) -> Step:
        if self._sampler is None and self._may_begin(frame):
            self._sampler = LiveSampler(self._parameters, self._wanted)
            self._scene.empty_since_s = None
        if self._sampler is None:
            return Step(self._watch(frame))
        self._sampler.want(max(self._wanted - self._taken, 0))
        step = self._sampler.feed(frame)
        if taken := sum(isinstance(event, Taken) for event in step.events):
            self._taken += taken
            self._scene.sampled_for = self._visit
        return step

    def finish(self) -> tuple[Event, ...]:
        return self._sampler.finish() if self._sampler else ()

    def _may_begin(self, frame: VideoFrame) -> bool:
        scene = self._scene
        is_clear = scene.empty_since_s is not None and frame.time_s - scene.empty_since_s >= CLEAR_S
        if is_clear:
            scene.sampled_for = None
        is_theirs = self._is_vouched and scene.sampled_for in (None, self._visit)
        return self._visit is not None and (is_clear or is_theirs)

    def _watch(self, frame: VideoFrame) -> Guide:
        scene = self._scene
        if sighting := scene.tracker.follow(Picture(frame.pixels), frame.time_s):
            scene.empty_since_s = None
            return Guide(Instruction.TAKE_AWAY, sighting.axes, sighting.boxes)
        if scene.empty_since_s is None:
            scene.empty_since_s = frame.time_s
        return Guide(Instruction.SHOW_HAND)
