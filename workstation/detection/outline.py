"""The `outline` finder: tries masks in order of cost and keeps the one that looks most like a hand."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from workstation.detection import naming, seams, segmentation, skin
from workstation.detection.geometry import Array, Point
from workstation.detection.records import Evidence, Hand
from workstation.detection.segmentation import Scene
from workstation.detection.silhouette import Palm, find_digits, find_palm

GOOD_ENOUGH = 27.0  # a reading's score at which the search stops


@dataclass(frozen=True, eq=False)
class Attempt:
    """One region of one thresholded channel, and what it reads as."""

    name: str
    channel: Array
    level: int
    mask: Array
    palm: Palm
    reading: naming.Reading | None

    @property
    def score(self) -> float:
        return self.reading.score if self.reading else 0.0


def attempts(
    name: str, channel: Array, level: int, seed: Array | None, above: Array | None = None
) -> Iterator[Attempt]:
    above = (channel > level).view(np.uint8) if above is None else above
    for outline in segmentation.regions(above, seed):
        mask = segmentation.filled(outline, channel)
        palm = find_palm(mask)
        reading = naming.read_hand(find_digits(outline, palm), palm) if palm.radius > 8 else None
        yield Attempt(name, channel, level, mask, palm, reading)


def _parted(scene: Scene, attempt: Attempt) -> Iterator[Attempt]:
    """The same region with the seams between touching fingers cut out."""
    for above in seams.cut(
        scene, (attempt.channel > attempt.level).view(np.uint8), attempt.mask, attempt.palm
    ):
        yield from attempts(attempt.name, attempt.channel, attempt.level, attempt.palm.centre, above)


def _plain(
    scene: Scene,
    names: tuple[str, ...],
    seed: Array | None,
    level: Callable[[Array], int] = segmentation.otsu_level,
) -> Iterator[Attempt]:
    for name in names:
        channel = scene.channel(name)
        yield from attempts(name, channel, level(channel), seed)


def _search(scene: Scene, seed: Array | None, tried: list[Attempt]) -> Iterator[Attempt]:
    """Every attempt, cheapest first. Later ones build on the best of those `tried` so far."""

    def leaders(count: int) -> list[Attempt]:
        return sorted(tried, key=lambda attempt: -attempt.score)[:count]

    def part_leaders(count: int) -> Iterator[Attempt]:
        """Each mask is parted once."""
        ranked = {(id(it.channel), it.level): it for it in reversed(leaders(len(tried)))}
        for key in sorted(ranked.keys() - parted, key=lambda key: (-ranked[key].score, key[1]))[:count]:
            parted.add(key)
            yield from _parted(scene, ranked[key])

    parted: set[tuple[int, int]] = set()

    yield from _plain(scene, tuple(segmentation.CHANNELS), seed)
    yield from part_leaders(2)
    yield from _plain(scene, ("redness", "darkness", "grey"), seed, segmentation.lenient_level)
    yield from part_leaders(4)
    palms = [attempt.palm for attempt in leaders(2) if attempt.score > 8] + skin.likely_palms(scene, seed)
    for palm in palms:
        channel = skin.likeness(scene, palm)
        for level in skin.LEVELS:
            yield from attempts(skin.CHANNEL, channel, level, palm.centre)
    for _ in range(2):
        for attempt in leaders(1):
            channel = skin.likeness_against_ground(scene, attempt.mask, attempt.palm)
            for level in (128, 170, 90):
                yield from attempts(skin.CHANNEL, channel, level, attempt.palm.centre)
        yield from part_leaders(2)


def best_attempt(scene: Scene, palm: Point | None = None, *, quick: bool = False) -> Attempt | None:
    """`quick` tries only the masks that a plain ground needs."""
    seed = None if palm is None else scene.frame.from_original(palm)
    tried: list[Attempt] = []
    for attempt in _plain(scene, ("redness", "grey"), seed) if quick else _search(scene, seed, tried):
        tried.append(attempt)
        if attempt.reading and attempt.score >= GOOD_ENOUGH and len(attempt.reading.fingers) == 4:
            break
    return max(tried, key=lambda attempt: attempt.score, default=None)


def to_hand(scene: Scene, attempt: Attempt | None) -> Hand:
    if attempt is None:
        return Hand("outline", segmentation.segment(scene, "grey"))
    stage = segmentation.record(scene, attempt.name, attempt.channel, attempt.level, attempt.mask)
    reading = attempt.reading
    if reading is None or reading.score < naming.LEAST_SCORE:
        return Hand("outline", stage)
    digits = reading.fingers.values()
    evidence = Evidence(
        tips=scene.frame.to_original([digit.tip for digit in digits]),
        valleys=scene.frame.to_original(np.vstack([digit.valleys for digit in digits])),
    )
    places = naming.places(reading, attempt.palm, scene.frame)
    return Hand("outline", stage, evidence, places, reading.side, confidence=naming.confidence(reading))
