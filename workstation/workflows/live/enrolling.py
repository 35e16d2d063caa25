"""Takes samples of the hand before a camera, in poses that differ. Storing them is the caller's."""

from collections.abc import Sequence
from dataclasses import replace

from workstation.capture.camera.records import VideoFrame
from workstation.detection.records import Parameters
from workstation.matching.elastic import Probe
from workstation.matching.template import Template
from workstation.workflows.live.guiding import Guiding
from workstation.workflows.live.kept_sample import kept_sample
from workstation.workflows.live.looks import BestLooks, Look
from workstation.workflows.live.presentations import Moment, Presentation, Presenter, fits_any
from workstation.workflows.live.records import Began, Event, Instruction, Left, Step, Taken
from workstation.workflows.recognition.screening import is_strong
from workstation.workflows.samples.analysis import Analysis, usable_template

# Chosen.
_MOST_WAITING = 4
_MOST_REMEMBERED = 12
_CHOOSING_S = 0.4  # for which a better frame may still come
_PICKY_S = 2  # for which a sample must be still, and of a clearly new pose
_LENIENT_S = 5  # after which a poor one is taken, and a hand that stays as it is must be lifted
_NEW_POSE_SAMENESS = 0.7


def sample_beside(
    look: Look, taken: Sequence[Template], parameters: Parameters, name: str = ""
) -> Analysis | None:
    """The look as it is stored. None unless enrollment would count it as another sample of that hand."""
    if not (look.is_open and look.template and _adds_to(look.template, taken)):
        return None
    sample = kept_sample(look.detection, parameters, name)
    return sample if sample.template and _adds_to(sample.template, taken) else None


def _adds_to(template: Template, taken: Sequence[Template]) -> bool:
    if any(map(template.repeats, taken)):
        return False
    return not taken or is_strong(Probe(template).scores(taken).max())


class LiveSampler:
    """A hand that is lowered and raised again goes on where it was. Another hand is a new presentation.

    It blocks, and belongs to one thread.
    """

    def __init__(self, parameters: Parameters, wanted: int) -> None:
        self._parameters = parameters
        self._wanted = wanted
        self._presenter = Presenter(parameters)
        self._guiding = Guiding()
        self._presentation: Presentation | None = None  # once it has begun
        self._number = 0
        self._taken: list[Template] = []  # the latest
        self._is_recognized = False  # whether the hand in view is known to be that of `_taken`
        self._waiting = BestLooks(_MOST_WAITING)
        self._waiting_s = 0.0  # since the last sample

    def want(self, count: int) -> None:
        """So many more samples from now on."""
        self._wanted = count

    def feed(self, frame: VideoFrame) -> Step:
        moment = self._presenter.feed(frame, is_eager=not self._has_enough)
        events = self._end(is_last_chance=False) if moment.ended else []
        current = moment.current
        if current and current.is_hand and self._presentation is None:
            self._presentation, self._waiting_s = current, moment.time_s
            self._number += 1
            events.append(Began(self._number))
        if self._presentation:
            events += self._follow(self._presentation, moment)
        return Step(self._guiding.guide(moment, self._wish(moment), is_news=bool(events)), tuple(events))

    def finish(self) -> tuple[Event, ...]:
        self._presenter.finish()
        return tuple(self._end(is_last_chance=True))

    @property
    def _has_enough(self) -> bool:
        return self._wanted <= 0

    def _wish(self, moment: Moment) -> Instruction:
        if self._has_enough:
            return Instruction.TAKE_AWAY
        if not self._is_recognized:
            return Instruction.HOLD_STILL
        is_stuck = moment.time_s - self._waiting_s >= _LENIENT_S
        return Instruction.RAISE_AGAIN if is_stuck else Instruction.CHANGE_POSE

    def _follow(self, presentation: Presentation, moment: Moment) -> list[Event]:
        if moment.starts_over:
            self._waiting = BestLooks(_MOST_WAITING)
            self._is_recognized = False
        if moment.look and moment.belongs and moment.look.is_open:
            self._recognize(moment.look)
            if not self._is_repeat(moment.look):
                self._waiting.offer(moment.look)
        if self._has_enough:
            self._waiting_s = moment.time_s
        waited_s = moment.time_s - self._waiting_s
        if waited_s < _CHOOSING_S or presentation.parted_s is not None:
            return []
        look = next((it for it in self._waiting if self._is_good_enough(it, waited_s)), None)
        events = self._take(look) if look else []
        if events:
            self._waiting_s = moment.time_s
            presentation.is_settled = True
        return events

    def _recognize(self, look: Look) -> None:
        self._is_recognized = self._is_recognized or fits_any(usable_template(look.probe), self._taken)

    def _is_repeat(self, look: Look) -> bool:
        return look.template is not None and any(map(look.template.repeats, self._taken))

    def _is_good_enough(self, look: Look, waited_s: float) -> bool:
        if look.detection.is_poor:  # it would stop the visit with a question
            return waited_s >= _LENIENT_S
        if waited_s >= _PICKY_S:
            return True
        template = usable_template(look.probe)
        is_new_pose = all(template.sameness(it) < _NEW_POSE_SAMENESS for it in self._taken)
        return is_new_pose and look.is_still

    def _take(self, look: Look, *, is_last_chance: bool = False) -> list[Event]:
        self._waiting.remove(look)
        taken = self._taken if self._is_recognized else []
        sample = None if self._has_enough else sample_beside(look, taken, self._parameters)
        if sample is None:
            return []
        if sample.detection.is_poor and not (look.detection.is_poor or is_last_chance):
            # The crop has doubts that the frame had not, so it waits as a poor look does.
            as_stored = replace(look.detection, doubts=sample.detection.doubts)
            self._waiting.offer(replace(look, detection=as_stored))
            return []
        self._taken = [*taken, usable_template(sample)][-_MOST_REMEMBERED:]
        self._is_recognized = True
        self._wanted -= 1
        return [Taken(self._number, sample)]

    def _end(self, *, is_last_chance: bool) -> list[Event]:
        """A hand that was shown only briefly gives what clear samples it can: poor ones only at the end."""
        if self._presentation is None:
            return []
        clear = [it for it in self._waiting if it.is_telling and (is_last_chance or not it.detection.is_poor)]
        events = [event for look in clear for event in self._take(look, is_last_chance=is_last_chance)]
        self._presentation = None
        self._waiting = BestLooks(_MOST_WAITING)
        self._is_recognized = False
        return [*events, Left(self._number)]
