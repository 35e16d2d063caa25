"""The index codes of a gallery, in memory only. Adding or removing a sample touches that sample alone."""

from collections.abc import Sequence

import numpy as np

from workstation.detection.geometry import Array
from workstation.matching.search import shortlist
from workstation.matching.template import Template
from workstation.support.cores import spread

_BLOCK = 512  # codes whose words lie side by side
_BLOCKS_A_TURN = 8  # a few milliseconds of one core


Owners = dict[int, int]  # subject keys by sample key


def load_kernel() -> None:
    """Takes most of a second, which otherwise falls on the first `likeness`."""
    from workstation.matching.search.code_scan import agreement

    no_shifts = np.zeros((0, 0, 2), np.uint64)
    agreement(
        np.zeros((0, shortlist.CODE_WORDS, _BLOCK), np.uint64), 0, no_shifts, no_shifts, np.zeros(0, np.int32)
    )


class CodeIndex:
    def __init__(self) -> None:
        self._count = 0
        self._keys = np.zeros((0, 2), np.int64)  # sample, subject
        self._blocks = np.zeros((0, shortlist.CODE_WORDS, _BLOCK), np.uint64)

    @property
    def sample_keys(self) -> Array:
        return self._keys[: self._count, 0]

    @property
    def subject_keys(self) -> Array:
        return self._keys[: self._count, 1]

    def owners(self, rows: Array) -> Owners:
        return dict(self._keys[rows].tolist())

    def add(self, sample_keys: Sequence[int], subject_keys: Sequence[int], codes: bytes) -> None:
        """The codes stand one after another. A sample that is there already is replaced."""
        if min(sample_keys, default=0) <= self.sample_keys.max(initial=-1):
            self.remove(sample_keys)
        rows = np.arange(self._count, self._count + len(sample_keys))
        self._make_room(self._count + len(sample_keys))
        self._keys[rows] = np.c_[sample_keys, subject_keys]
        words = np.frombuffer(codes, "<u8").reshape(-1, shortlist.CODE_WORDS)
        self._blocks[rows // _BLOCK, :, rows % _BLOCK] = words
        self._count += len(sample_keys)

    def remove(self, sample_keys: Sequence[int]) -> None:
        """The last samples move into the gaps, and nothing of the removed ones stays behind."""
        gone = np.flatnonzero(np.isin(self.sample_keys, sample_keys))
        tail = np.arange(self._count - len(gone), self._count)
        gaps = np.setdiff1d(gone, tail)
        movers = np.setdiff1d(tail, gone)
        self._keys[gaps] = self._keys[movers]
        self._blocks[gaps // _BLOCK, :, gaps % _BLOCK] = self._blocks[movers // _BLOCK, :, movers % _BLOCK]
        self._blocks[tail // _BLOCK, :, tail % _BLOCK] = 0
        self._count -= len(gone)

    def likeness(self, probe: Template) -> Array:
        """A rough score of a probe against every sample, in the order of `sample_keys`."""
        likeness = self._likeness(probe.as_right_hand)
        # A lone finger has no side, so its code may be that of a left hand as it was seen.
        if probe.is_single:
            return np.maximum(likeness, self._likeness(probe.mirrored()))
        if probe.side == "left" and (is_lone := self._lone_fingers()).any():
            return np.where(is_lone, self._likeness(probe), likeness)
        return likeness

    def _likeness(self, probe: Template) -> Array:
        from workstation.matching.search.code_scan import agreement

        queries = shortlist.queries(probe.maps, probe.palm)

        def of_part(blocks: Array) -> Array:
            return sum((agreement(blocks, *it) for it in queries), np.zeros(len(blocks) * _BLOCK, np.int32))

        used = self._blocks[: -(-self._count // _BLOCK)]
        parts = np.array_split(used, -(-len(used) // _BLOCKS_A_TURN) or 1)
        return np.concatenate(spread(of_part, parts))[: self._count]

    def _lone_fingers(self) -> Array:
        """Their codes are the same in the first two fingers' places."""
        first = self._blocks[:, 2]
        second = self._blocks[:, 2 + shortlist.FINGER_WORDS // 4]
        return ((first == second) & (first != 0)).ravel()[: self._count]

    def _make_room(self, count: int) -> None:
        if count <= len(self._keys):
            return
        blocks = count * 3 // 2 // _BLOCK + 1
        old_keys = self._keys
        old_blocks = self._blocks
        self._keys = np.zeros((blocks * _BLOCK, 2), np.int64)
        self._blocks = np.zeros((blocks, shortlist.CODE_WORDS, _BLOCK), np.uint64)
        self._keys[: len(old_keys)] = old_keys
        self._blocks[: len(old_blocks)] = old_blocks
