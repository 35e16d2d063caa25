"""Tables of scores, filled a block at a time on all cores, so that memory stays bounded."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

import numpy as np

from workstation.detection.geometry import Array
from workstation.support.cores import spread
from workstation.support.progress import Progress

Scored = TypeVar("Scored")

# Some probes against so many of the first samples of one block of the gallery: probes x count.
BlockScorer = Callable[[Sequence[Scored], int], Array]


@dataclass(frozen=True)
class Blockwise(Generic[Scored]):
    prepare: Callable[[Sequence[Scored]], BlockScorer[Scored]]  # once for each block of the gallery
    probes_a_block: int
    gallery_a_block: int

    def score(
        self, probes: Sequence[Scored], gallery: Sequence[Scored], progress: Progress | None = None
    ) -> Array:
        return self._fill(probes, gallery, progress, lower_half=False)

    def score_all_pairs(self, descriptions: Sequence[Scored], progress: Progress | None = None) -> Array:
        """Each pair is scored once, with the later one as the probe. The diagonal means nothing."""
        scores = self._fill(descriptions, descriptions, progress, lower_half=True)
        for row in range(len(scores)):
            scores[row, row:] = scores[row:, row]
        return scores

    def _fill(
        self,
        probes: Sequence[Scored],
        gallery: Sequence[Scored],
        progress: Progress | None,
        *,
        lower_half: bool,
    ) -> Array:
        scores = np.zeros((len(probes), len(gallery)), np.float32)
        tops_by_left = {
            left: range(left + 1 if lower_half else 0, len(probes), self.probes_a_block)
            for left in range(0, len(gallery), self.gallery_a_block)
        }
        before = 0
        total = sum(map(len, tops_by_left.values()))

        def fill(scorer: BlockScorer[Scored], left: int, top: int) -> None:
            bottom = top + self.probes_a_block
            right = min(left + self.gallery_a_block, len(gallery))
            if lower_half:
                right = min(right, bottom - 1)
            scores[top:bottom, left:right] = scorer(probes[top:bottom], right - left)

        def report(done: int, _: int) -> None:
            if progress:
                progress(before + done, total)

        for left, tops in tops_by_left.items():
            scorer = self.prepare(gallery[left : left + self.gallery_a_block])
            spread(partial(fill, scorer, left), tops, report)
            del scorer  # or two blocks would be in memory while the next is prepared
            before += len(tops)
        return scores
