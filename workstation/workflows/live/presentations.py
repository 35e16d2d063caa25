"""Splits a stream into presentations: the time that one hand spends before the camera.

A presentation ends when its hand has gone, or when the creases say that another has taken its place.
"""

import math
from collections import Counter
from dataclasses import dataclass, field

from workstation.capture.camera.records import VideoFrame
from workstation.detection.doubts import Doubt
from workstation.detection.live.tracking import Sighting
from workstation.detection.records import Parameters
from workstation.matching.elastic import Probe
from workstation.matching.template import Template
from workstation.workflows.live.looks import Look
from workstation.workflows.live.watching import Glimpse, Watcher

# Fitted: two frames of one visit score more, and of different hands about one pair in 10,000 does.
_SAME_HAND_SCORE = 3.5
_UNLIKE_SCORE = 2.0  # a hand that tilts away from its earlier poses mostly stays above it

# Chosen.
GONE_S = 0.75
_AWAY_S = 0.4  # after which only the creases can say that it is the same hand
_LINGERING_S = 2.0  # for which skin in the place of a lost hand counts as that hand
_FLEETING_S = 0.3  # something that is never usable must stay so long to count as a hand
_LASTING_S = 0.25  # for which a hand that was followed all along must be unlike itself
_MOST_REFERENCES = 6


@dataclass(eq=False)
class Presentation:
    began_s: float
    is_hand: bool = False  # until then it may be a trick of the light, and gets no answer
    is_settled: bool = False  # set by whoever has acted on whose hand it is
    shown: Look | None = None  # the best of the looks that belong
    parted_s: float | None = None  # since when the hand in view may well be another
    _references: list[Template] = field(default_factory=list)
    _causes: Counter[tuple[Doubt, ...]] = field(default_factory=Counter)
    _has_rested: bool = False

    @property
    def cause(self) -> tuple[Doubt, ...]:
        """What was wrong with most of its looks."""
        return max(self._causes, key=self._causes.__getitem__, default=(Doubt.NO_HAND,))

    @property
    def is_told(self) -> bool:
        """Whether its hand is known well enough to tell another from it."""
        return self.shown is not None and (self.shown.is_telling or self.is_settled)

    @property
    def is_established(self) -> bool:
        return self.is_told or self._has_rested

    def score(self, look: Look) -> float:
        return _best_score(look.template, self._references) if look.template else 0.0

    def note_doubts(self, look: Look) -> None:
        if look.shows_hand and look.detection.doubts:
            self._causes[look.detection.doubts[:1]] += 1

    def add(self, look: Look) -> None:
        assert look.template is not None
        self.parted_s = None
        self._has_rested |= look.is_still and look.is_open
        is_best = self.shown is None or look.merit > self.shown.merit
        if is_best:
            self.shown = look
        if (look.is_open or is_best) and not any(map(look.template.repeats, self._references)):
            self._references.append(look.template)
            if len(self._references) > _MOST_REFERENCES:
                del self._references[_MOST_REFERENCES // 2]  # the first poses stay, and the latest

    def start_over(self) -> None:
        self.shown = None
        self._references = []


@dataclass(frozen=True, eq=False)
class Moment:
    """What one frame did."""

    time_s: float
    sighting: Sighting | None
    ended: Presentation | None  # before this frame
    current: Presentation | None
    look: Look | None = None  # whether it belongs or not
    belongs: bool = False  # the look is of the current hand, by its creases
    starts_over: bool = False  # the earlier looks were too poor to tell that they are of this hand


def fits_any(template: Template, others: list[Template]) -> bool:
    return _best_score(template, others) >= _SAME_HAND_SCORE


def _best_score(template: Template, others: list[Template]) -> float:
    return float(Probe(template).scores(others).max()) if others else 0.0


class Presenter:
    """For the frames of one stream, in order, on one thread."""

    def __init__(self, parameters: Parameters, *, gone_s: float = GONE_S) -> None:
        self._watcher = Watcher(parameters)
        self._gone_s = gone_s
        self._current: Presentation | None = None
        self._seen_s = -math.inf
        self._lingered_s = -math.inf
        self._away_s = 0.0  # if it has been, since the last look
        self._broke: Glimpse | None = None  # the first break since a look belonged
        self._unlike_s: float | None = None  # of the first resting palm since then

    @property
    def has_model(self) -> bool:
        return self._watcher.has_model

    def feed(self, frame: VideoFrame, *, is_eager: bool = True) -> Moment:
        """Without `is_eager`, it looks only to see whether the hand is still the same."""
        glimpse = self._watcher.glimpse(frame)
        if glimpse is None:
            if frame.time_s - self._seen_s < _LINGERING_S and self._watcher.lingers(frame):
                self._lingered_s = frame.time_s
            self._away_s = frame.time_s - max(self._seen_s, self._lingered_s)
            ended = self.finish() if self._away_s >= self._gone_s else None
            return Moment(frame.time_s, None, ended, self._current)
        self._seen_s = frame.time_s
        is_new = self._current is None
        current = self._current = self._current or Presentation(frame.time_s)
        if glimpse.is_break:
            self._broke = self._broke or glimpse
        if glimpse.is_parted and current.parted_s is None:
            current.parted_s = frame.time_s
        is_in_doubt = self._broke is not None or self._unlike_s is not None
        look = self._watcher.look(glimpse, is_eager=is_eager or is_new, is_in_doubt=is_in_doubt)
        if look is None:
            return Moment(frame.time_s, glimpse.sighting, None, current)
        return self._place(look, glimpse, current)

    def finish(self) -> Presentation | None:
        ended, self._current = self._current, None
        self._broke = self._unlike_s = None
        self._watcher.note_new_hand()
        return ended

    def _place(self, look: Look, glimpse: Glimpse, current: Presentation) -> Moment:
        time_s = glimpse.sighting.time_s
        ended = None
        score = current.score(look)
        belongs = score >= _SAME_HAND_SCORE
        if not belongs and self._is_another(look, score, glimpse, current):
            ended = self.finish()
            current = self._current = Presentation(time_s)
        self._away_s = 0.0
        is_better = current.shown is None or (not current.is_told and look.merit > current.shown.merit)
        starts_over = not belongs and look.template is not None and is_better
        if starts_over:
            current.start_over()
        if belongs or starts_over:
            current.add(look)
            self._broke = self._unlike_s = None
        elif look.is_open and look.is_still and self._unlike_s is None:
            self._unlike_s = time_s
        current.note_doubts(look)
        has_stayed = glimpse.is_new_scene or time_s - current.began_s >= _FLEETING_S
        current.is_hand |= look.is_open or (look.shows_hand and (has_stayed or glimpse.is_still))
        return Moment(time_s, glimpse.sighting, ended, current, look, belongs or starts_over, starts_over)

    def _is_another(self, look: Look, score: float, glimpse: Glimpse, current: Presentation) -> bool:
        """Of a look that does not fit. A fist, a back or a hand in motion often fits not even itself."""
        if self._away_s >= _AWAY_S and self._gone_s < math.inf:
            return current.is_hand and look.shows_hand
        if not (look.is_open and current.shown and current.shown.is_open):
            return False
        if look.is_still:
            return current.is_established and self._rests_as_another(look, score, current)
        return self._is_cut_to_another(look, score, glimpse, current)

    def _rests_as_another(self, look: Look, score: float, current: Presentation) -> bool:
        if self._broke and self._broke.is_strange:
            return True
        if not (look.is_telling and current.is_told):
            return False
        is_lasting = self._unlike_s is not None and look.time_s - self._unlike_s >= _LASTING_S
        return current.parted_s is not None or (is_lasting and score < _UNLIKE_SCORE)

    def _is_cut_to_another(self, look: Look, score: float, glimpse: Glimpse, current: Presentation) -> bool:
        """From one frame to the next, with no time to see whether it comes to rest."""
        if not glimpse.is_break:
            return False
        if glimpse.is_other_skin and glimpse.is_new_scene and Doubt.BLURRED not in look.detection.doubts:
            return True
        if not (look.is_telling and current.is_established):
            return False
        is_sudden = self._broke is glimpse and glimpse.is_strange
        return glimpse.is_other_skin or (is_sudden and score < _UNLIKE_SCORE)
