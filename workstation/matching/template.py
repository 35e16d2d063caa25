"""A template: what is kept of a detection in order to match it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workstation.detection.geometry import Array
from workstation.detection.records import HAND_FINGERS, Detection, Side
from workstation.matching import features, shortlist

TEMPLATE_VERSION = 1  # raise it when detection or features change, so that stored templates are rebuilt
_SHAPE = (len(HAND_FINGERS), features.CHANNELS, features.ROWS, features.COLUMNS)
_SIDES: tuple[Side | None, ...] = (None, "left", "right")
# The two cells that each stored byte stands for, as one 16-bit item.
_UNPACKED = (
    ((np.column_stack(np.divmod(np.arange(256), 16)) - 8) * features.LEVEL)
    .astype(np.int8)
    .view(np.int16)
    .ravel()
)


@dataclass(frozen=True, eq=False)
class Template:
    maps: Array  # a feature map for each of HAND_FINGERS, all zero where the finger is missing
    side: Side | None
    is_single: bool = False  # one finger of unknown name, repeated in every place

    @cached_property
    def coverage(self) -> Array:
        """The share of each finger's length that can be matched."""
        return self.maps.any(axis=(1, 2)).mean(axis=1)

    @cached_property
    def plainness(self) -> Array:
        """The correlation that each finger reaches by chance. Smooth, straight lines fit anybody's."""
        return features.plainness(self.maps)

    def to_bytes(self) -> bytes:
        first, second = (self.maps // features.LEVEL + 8).astype(np.uint8).reshape(-1, 2).T
        return bytes([_SIDES.index(self.side), self.is_single]) + (first << 4 | second).tobytes()

    @classmethod
    def from_bytes(cls, stored: bytes) -> "Template":
        maps = _UNPACKED.take(np.frombuffer(stored, np.uint8, offset=2)).view(np.int8).reshape(_SHAPE)
        return cls(maps, _SIDES[stored[0]], bool(stored[1]))

    def index_code(self) -> bytes:
        return shortlist.index_code(self.maps)


def make_template(detection: Detection) -> Template:
    maps = np.zeros(_SHAPE, np.int8)
    named = [finger for finger in detection.fingers if finger.name != "single"]
    for finger in named:
        maps[HAND_FINGERS.index(finger.name)] = features.extract(finger, detection.picture)
    if not named:
        maps[:] = features.extract(detection.fingers[0], detection.picture)
    return Template(maps, detection.side if named else None, is_single=not named)
