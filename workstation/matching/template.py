"""A template: what is kept of a detection in order to match it."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from workstation.detection.geometry import Array
from workstation.detection.names import HAND_FINGERS, Side, are_opposite
from workstation.detection.records import Detection
from workstation.matching import features
from workstation.matching.search import shortlist

TEMPLATE_VERSION = 7  # raise it when detection or features change, so that stored templates are rebuilt
_FINGERS_SHAPE = (len(HAND_FINGERS), features.CHANNELS, features.ROWS, features.COLUMNS)
_PALM_SHAPE = (features.CHANNELS, features.PALM_CELLS, features.PALM_CELLS)
_SIDES: tuple[Side | None, ...] = (None, "left", "right")
_MIRRORED_SIDE: dict[Side | None, Side | None] = {None: None, "left": "right", "right": "left"}
# A stored byte holds two cells.
_CELLS_OF_BYTE = ((np.column_stack(np.divmod(np.arange(256), 16)) - 8) * features.LEVEL).astype(np.int8)
_SAME_PICTURE = 0.8  # fitted: the sameness that a hand left lying reaches, and a lifted one rarely


def _no_palm() -> Array:
    return np.zeros(_PALM_SHAPE, np.int8)


@dataclass(frozen=True, eq=False)
class Template:
    """Its maps show the hand as the picture does. A missing part is all zero."""

    maps: Array  # a feature map for each of HAND_FINGERS
    side: Side | None
    is_single: bool = False  # one finger of unknown name, repeated in every place
    palm: Array = field(default_factory=_no_palm)

    @cached_property
    def _mirror_image(self) -> "Template":
        return self.mirrored()

    @property
    def as_right_hand(self) -> "Template":
        return self._mirror_image if self.side == "left" else self

    def mirrored(self) -> "Template":
        maps = features.mirrored(self.maps)
        return Template(maps, _MIRRORED_SIDE[self.side], self.is_single, features.mirrored(self.palm))

    def without_palm(self) -> "Template":
        return replace(self, palm=_no_palm())

    def is_other_side(self, other: "Template") -> bool:
        """Whether one shows a left hand and the other a right one: two hands, or one and its mirror image."""
        return are_opposite(self.side, other.side)

    def repeats(self, other: "Template") -> bool:
        """Whether the hand did not move between the two, so that the second adds nothing."""
        return self.sameness(other) > _SAME_PICTURE

    def sameness(self, other: "Template") -> float:
        """The correlation of the two with nothing shifted: near 1 only if the hand lay alike."""
        one, two = (it.as_right_hand._cells().astype(np.float32) for it in (self, other))
        return float(one @ two / (np.sqrt((one @ one) * (two @ two)) + 1))

    def to_bytes(self) -> bytes:
        levels = (self._cells() // features.LEVEL + 8).astype(np.uint8)
        return bytes([_SIDES.index(self.side), self.is_single]) + (levels[::2] << 4 | levels[1::2]).tobytes()

    @classmethod
    def from_bytes(cls, stored: bytes) -> "Template":
        cells = _CELLS_OF_BYTE.view(np.int16).take(np.frombuffer(stored, np.uint8, offset=2)).view(np.int8)
        fingers, palm = np.split(cells, [np.prod(_FINGERS_SHAPE)])
        return cls(
            fingers.reshape(_FINGERS_SHAPE), _SIDES[stored[0]], bool(stored[1]), palm.reshape(_PALM_SHAPE)
        )

    def index_code(self) -> bytes:
        return shortlist.index_code(self.as_right_hand.maps, self.as_right_hand.palm)

    def _cells(self) -> Array:
        return np.concatenate([self.maps, self.palm], axis=None)


def make_template(detection: Detection) -> Template:
    maps = np.zeros(_FINGERS_SHAPE, np.int8)
    named = [finger for finger in detection.fingers if finger.name != "single"]
    for finger in named:
        maps[HAND_FINGERS.index(finger.name)] = features.extract(finger, detection)
    if detection.palm:
        return Template(
            maps,
            detection.side,
            palm=features.extract_palm(detection.palm, detection),
        )
    if named:
        return Template(maps, detection.side)
    maps[:] = features.extract(detection.fingers[0], detection)
    return Template(maps, None, is_single=True)
