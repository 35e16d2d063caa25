"""The `outline` finder: tries masks in order of cost and keeps the one that looks most like a hand."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from workstation.detection.finders import single_finger
from workstation.detection.geometry import Array, Point
from workstation.detection.masks import finger_naming, hidden_finger, seams, segmentation, skin_likeness
from workstation.detection.masks.segmentation import Scene
from workstation.detection.masks.silhouette import Palm, find_palm
from workstation.detection.names import HAND_FINGERS
from workstation.detection.records import Evidence, Hand, Segmentation

# Chosen, in points of a reading's score.
_GOOD_ENOUGH_SCORE = 27.0  # the search stops here
_LEAST_SCORE_TO_LEARN_FROM = 8

# Chosen: how many masks each part of the search takes.
_SINGLE_FINGER_MASKS = 3
_MASKS_TO_MEND = 2
_LENIENT_MASKS_TO_MEND = 4
_PALMS_TO_LEARN_FROM = 2
_LEARNING_ROUNDS = 2

# Chosen: confidences, from 0 to 1.
_SURE_SINGLE_FINGER = 0.5
_MOST_WITH_HIDDEN_FINGER = 0.45
_LEARNT_CHANNEL_DISCOUNT = 0.8  # a factor: the last of many tries may fit by luck


@dataclass(frozen=True, eq=False)
class _Attempt:
    """One region of one thresholded channel, and what it reads as."""

    stage: Segmentation
    palm: Palm
    reading: finger_naming.Reading | None

    @property
    def score(self) -> float:
        return self.reading.score if self.reading else 0.0

    @property
    def is_good_enough(self) -> bool:
        is_whole = self.reading is not None and len(self.reading.fingers) == len(HAND_FINGERS)
        return is_whole and self.score >= _GOOD_ENOUGH_SCORE


class _Search:
    """Later attempts build on the best of the earlier ones."""

    def __init__(self, scene: Scene, palm: Point | None) -> None:
        self._scene = scene
        self._seed = None if palm is None else scene.frame.from_original(palm)
        self._tried: list[_Attempt] = []
        self._mended: set[tuple[int, int]] = set()

    def run(self, attempts: Iterable[_Attempt], fallback: Callable[[], Segmentation]) -> Hand:
        for attempt in attempts:
            self._tried.append(attempt)
            if attempt.is_good_enough:
                break
            # One finger comes on a plain ground, so the first masks show it; later ones find look-alikes.
            if len(self._tried) <= _SINGLE_FINGER_MASKS and self._best_score() < finger_naming.LEAST_SCORE:
                finger = single_finger.find("outline", attempt.stage)
                if finger.confidence >= _SURE_SINGLE_FINGER:
                    return finger
        if self._best_score() >= finger_naming.LEAST_SCORE:
            return _to_hand(self._scene, self._leaders()[0])
        return single_finger.find("outline", fallback())

    def quick(self) -> Iterator[_Attempt]:
        """What a plain ground needs."""
        yield from self._plain(("redness",))
        if self._best_score() < finger_naming.SURE_SCORE and not self._scene.has_bright_border:
            yield from self._plain(("grey",))

    def thorough(self) -> Iterator[_Attempt]:
        yield from self._plain(segmentation.CHANNELS)
        yield from self._mend_leaders(_MASKS_TO_MEND)
        yield from self._plain(("redness", "darkness", "grey"), segmentation.lenient_level)
        yield from self._mend_leaders(_LENIENT_MASKS_TO_MEND)
        leaders = self._leaders()[:_PALMS_TO_LEARN_FROM]
        palms = [leader.palm for leader in leaders if leader.score > _LEAST_SCORE_TO_LEARN_FROM]
        for palm in palms + skin_likeness.likely_palms(self._scene, self._seed):
            yield from self._learnt(skin_likeness.likeness(self._scene, palm), skin_likeness.LEVELS, palm)
        for _ in range(_LEARNING_ROUNDS):
            for leader in self._leaders()[:1]:
                values = skin_likeness.likeness_against_ground(self._scene, leader.stage.mask, leader.palm)
                yield from self._learnt(values, skin_likeness.ODDS_LEVELS, leader.palm)
            yield from self._mend_leaders(_MASKS_TO_MEND)

    def at_level(self, name: str, values: Array, level: int) -> Iterator[_Attempt]:
        yield from self._read(name, values, level, self._seed)
        yield from self._mend_leaders(1)

    def _best_score(self) -> float:
        return max((attempt.score for attempt in self._tried), default=0)

    def _leaders(self) -> list[_Attempt]:
        return sorted(self._tried, key=lambda attempt: -attempt.score)

    def _plain(
        self, names: Iterable[str], level: Callable[[Array], int] = segmentation.otsu_level
    ) -> Iterator[_Attempt]:
        for name in names:
            values = self._scene.channel(name)
            yield from self._read(name, values, level(values), self._seed)

    def _learnt(self, values: Array, levels: Iterable[int], palm: Palm) -> Iterator[_Attempt]:
        for level in levels:
            yield from self._read(skin_likeness.CHANNEL, values, level, palm.centre)

    def _mend_leaders(self, count: int) -> Iterator[_Attempt]:
        for leader in self._leaders():
            stage = leader.stage
            palm = leader.palm
            key = (id(stage.values), stage.threshold)
            if count and key not in self._mended:
                self._mended.add(key)
                count -= 1
                for above in seams.cut(self._scene, stage, palm):
                    yield from self._read(stage.channel, stage.values, stage.threshold, palm.centre, above)

    def _read(
        self, name: str, values: Array, level: int, seed: Array | None, above: Array | None = None
    ) -> Iterator[_Attempt]:
        if above is None:
            above = (values > level).view(np.uint8)
        for outline in segmentation.regions(above, seed):
            mask = segmentation.filled(outline, values)
            palm = find_palm(mask)
            reading = finger_naming.read_outline(outline, palm)
            yield _Attempt(Segmentation(name, values, level, mask, self._scene.frame), palm, reading)


def _to_hand(scene: Scene, attempt: _Attempt) -> Hand:
    reading = attempt.reading
    frame = attempt.stage.frame
    assert reading is not None
    evidence = Evidence(tips=frame.to_original([digit.tip for digit in reading.fingers.values()]))
    is_learnt = attempt.stage.channel == skin_likeness.CHANNEL
    has_light_ground = scene.has_light_ground(attempt.stage.mask)
    length, spread = finger_naming.hand_length(
        reading, attempt.palm, may_have_shadows=has_light_ground, is_shrunk=is_learnt and has_light_ground
    )
    places = hidden_finger.complete(finger_naming.places(reading, length, frame), attempt.stage)
    confidence = finger_naming.confidence(reading)
    if len(places) > len(reading.fingers):
        confidence = min(confidence, _MOST_WITH_HIDDEN_FINGER)
    if is_learnt:
        confidence *= _LEARNT_CHANNEL_DISCOUNT
    return Hand("outline", attempt.stage, evidence, places, reading.side, confidence, spread)


def find(scene: Scene, palm: Point | None = None, *, quick: bool = False) -> Hand:
    search = _Search(scene, palm)
    attempts = search.quick() if quick else search.thorough()
    return search.run(attempts, lambda: segmentation.segment(scene, "grey", palm=palm))


def find_at_level(scene: Scene, name: str, values: Array, level: int, palm: Point | None = None) -> Hand:
    """The hand in the one mask that the operator chose."""
    search = _Search(scene, palm)
    attempts = search.at_level(name, values, level)
    return search.run(attempts, lambda: segmentation.segment(scene, name, level, palm, values))
