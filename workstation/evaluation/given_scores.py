"""Scores that another program gave, in the place of a method. A sample's description is its place."""

from collections.abc import Hashable, Sequence
from typing import Self

import numpy as np

from workstation.detection.geometry import Array
from workstation.support.progress import Progress


class GivenScores:
    """A pair that has no score gets NaN."""

    is_fitted = False

    def __init__(self, name: str, samples: int, first: Array, second: Array, scores: Array) -> None:
        """Each pair occurs once, in either order."""
        self.name = name
        self._samples = samples
        keys = self._keys(first, second)
        order = np.argsort(keys)
        # One key above all others gives every search a place to end.
        self._known = np.r_[keys[order], samples**2]
        self._scores = np.r_[scores[order], np.nan]
        self._is_scored = np.isin(np.arange(samples), np.r_[first, second])

    def _keys(self, first: Array, second: Array) -> Array:
        return np.minimum(first, second).astype(np.int64) * self._samples + np.maximum(first, second)

    @property
    def descriptions(self) -> list[int | None]:
        """A sample with no score at all is one that the program failed to acquire."""
        return [place if is_scored else None for place, is_scored in enumerate(self._is_scored)]

    def fit(self, enrolled: Sequence[int], hands: Sequence[Hashable] | None = None) -> Self:
        return self

    def score(self, probes: Sequence[int], gallery: Sequence[int], progress: Progress | None = None) -> Array:
        keys = self._keys(np.array(probes)[:, None], np.array(gallery))
        places = np.searchsorted(self._known, keys)
        return np.where(self._known[places] == keys, self._scores[places], np.nan)

    def score_all_pairs(self, descriptions: Sequence[int], progress: Progress | None = None) -> Array:
        return self.score(descriptions, descriptions)
