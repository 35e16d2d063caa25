"""A template: what is kept of a detection in order to match it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workstation.detection.geometry import Array
from workstation.detection.names import HAND_FINGERS, Side
from workstation.detection.records import Detection
from workstation.matching import features
from workstation.matching.search import shortlist

TEMPLATE_VERSION = 3  # raise it when detection or features change, so that stored templates are rebuilt
_SHAPE = (len(HAND_FINGERS), features.CHANNELS, features.ROWS, features.COLUMNS)
_SIDES: tuple[Side | None, ...] = (None, "left", "right")
# A stored finger. Its two measures are stored too, since they take as long as scoring it.
_STORED = np.dtype(
    [
        ("coverage", "<f4"),
        ("spectrum", "<f2", features.SPECTRUM_SHAPE),
        ("cell_pairs", np.uint8, np.prod(_SHAPE[1:]) // 2),
    ]
)
_CELLS_OF_BYTE = ((np.column_stack(np.divmod(np.arange(256), 16)) - 8) * features.LEVEL).astype(np.int8)


@dataclass(frozen=True, eq=False)
class Template:
    maps: Array  # a feature map for each of HAND_FINGERS, all zero where the finger is missing
    side: Side | None
    is_single: bool = False  # one finger of unknown name, repeated in every place

    @cached_property
    def coverage(self) -> Array:
        """The share of each finger's length that can be matched."""
        return self.maps.any(axis=(1, 2)).mean(axis=1, dtype=np.float32)

    @cached_property
    def spectrum(self) -> Array:
        """What tells how well each finger fits others by chance. Smooth, straight lines fit anybody's."""
        return features.spectrum(self.maps).astype(np.float16)

    def is_other_hand(self, other: "Template") -> bool:
        """Whether one is known to be a left hand and the other a right one."""
        return {self.side, other.side} == {"left", "right"}

    def to_bytes(self) -> bytes:
        levels = (self.maps // features.LEVEL + 8).astype(np.uint8).reshape(len(self.maps), -1, 2)
        fingers = zip(self.coverage, self.spectrum, levels[..., 0] << 4 | levels[..., 1], strict=True)
        return bytes([_SIDES.index(self.side), self.is_single]) + np.array(list(fingers), _STORED).tobytes()

    @classmethod
    def from_bytes(cls, stored: bytes) -> "Template":
        fingers = np.frombuffer(stored, _STORED, offset=2)
        maps = _CELLS_OF_BYTE.view(np.int16).take(fingers["cell_pairs"]).view(np.int8).reshape(_SHAPE)
        template = cls(maps, _SIDES[stored[0]], bool(stored[1]))
        vars(template).update(coverage=fingers["coverage"], spectrum=fingers["spectrum"])
        return template

    def index_code(self) -> bytes:
        return shortlist.index_code(self.maps)


def make_template(detection: Detection) -> Template:
    maps = np.zeros(_SHAPE, np.int8)
    named = [finger for finger in detection.fingers if finger.name != "single"]
    for finger in named:
        maps[HAND_FINGERS.index(finger.name)] = features.extract(finger, detection.picture, detection.stripes)
    if not named:
        maps[:] = features.extract(detection.fingers[0], detection.picture, detection.stripes)
    return Template(maps, detection.side if named else None, is_single=not named)
