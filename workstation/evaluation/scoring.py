"""Scores for pairs of samples, in pieces that fill the cores and can be cancelled."""

import itertools
import os
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from workstation.detection.geometry import Array
from workstation.evaluation.cohort import Cohort
from workstation.matching.methods import Method
from workstation.progress import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")
Descriptions = Sequence[Any]  # one a sample; None for a failure to acquire
DescriptionSets = dict[Hashable, Descriptions]

_TILE, _PROBE_BLOCK, _RING_BLOCK = 128, 64, 16  # in samples
_MOST_THREADS = 8


def in_parallel(work: Callable[[Item], Result], items: Sequence[Item], tick: Progress) -> Iterator[Result]:
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
    try:
        for done, result in enumerate(pool.map(work, items), 1):
            tick(done, len(items))
            yield result
    finally:
        pool.shutdown(cancel_futures=True)


def pieces(items: Array, size: int) -> list[Array]:
    return np.array_split(items, -(-len(items) // size)) if len(items) else []


@dataclass(frozen=True, eq=False)
class Pairs:
    first: Array
    second: Array
    scores: Array

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, chosen: Array) -> "Pairs":
        return Pairs(self.first[chosen], self.second[chosen], self.scores[chosen])

    @staticmethod
    def joined(parts: Sequence["Pairs"]) -> "Pairs":
        return Pairs(
            *map(np.concatenate, zip(*((it.first, it.second, it.scores) for it in parts), strict=True))
        )


class Scorer:
    """One method, fitted on the samples `fitted_on` and on nothing else. A failed sample scores −inf."""

    def __init__(
        self,
        method: Method[Any],
        descriptions: Descriptions,
        cohort: Cohort,
        fitted_on: Array,
        tick: Progress,
    ) -> None:
        self._descriptions, self._cohort, self._tick = descriptions, cohort, tick
        self.acquired = np.array([it is not None for it in descriptions], bool)
        if method.is_fitted and not self.acquired[fitted_on].any():
            self.acquired[:] = False  # nothing to learn from, so nothing can be compared
            return
        hands = cohort.hands[fitted_on[self.acquired[fitted_on]]].tolist()
        self._matcher = method.fit(self._described(fitted_on), hands)

    def _described(self, samples: Array) -> list[Any]:
        return [self._descriptions[it] for it in samples[self.acquired[samples]]]

    def _block(self, rows: Array, columns: Array | None = None) -> Array:
        """Without columns, all pairs of the rows."""
        have = self.acquired[rows], self.acquired[rows if columns is None else columns]
        scores = np.full([len(it) for it in have], -np.inf, np.float32)
        if all(it.any() for it in have):
            scores[np.ix_(*have)] = (
                self._matcher.score_all_pairs(self._described(rows))
                if columns is None
                else self._matcher.score(self._described(rows), self._described(columns))
            )
        return scores

    def table(self, probes: Array, gallery: Array) -> Array:
        blocks = in_parallel(
            lambda rows: self._block(rows, gallery), pieces(probes, _PROBE_BLOCK), self._tick
        )
        return np.vstack([np.empty((0, len(gallery)), np.float32), *blocks])

    def all_pairs(self, samples: Array, tick: Progress | None = None) -> Array:
        """Two tiles at a time, through the same call as `crease compare`, which gives the same scores."""
        tiles = pieces(np.arange(len(samples)), _TILE)
        unions = [np.concatenate(it) for it in itertools.combinations(tiles, 2)] or tiles
        scores = np.empty((len(samples), len(samples)), np.float32)
        blocks = in_parallel(lambda places: self._block(samples[places]), unions, tick or self._tick)
        for places, block in zip(unions, blocks, strict=True):
            scores[np.ix_(places, places)] = block
        return scores

    def sampled_pairs(self, samples: Array, most_different: int, seed: int) -> Pairs:
        """Every same-hand pair, and different-hand pairs that all had the same chance.

        The samples stand in a shuffled ring, and each meets as many of its followers as the limit allows.
        """
        ring = np.random.default_rng(seed).permutation(samples)
        followers = min(max(1, most_different // len(ring)), (len(ring) - 1) // 2)
        hands = self._cohort.hands

        def different(places: Array) -> Pairs:
            reach = np.arange(places[0] + 1, places[-1] + followers + 1)
            steps, rows, columns = reach - places[:, None], ring[places], ring[reach % len(ring)]
            kept = (steps > 0) & (steps <= followers) & (hands[rows, None] != hands[columns])
            first, second = np.nonzero(kept)
            return Pairs(rows[first], columns[second], self._block(rows, columns)[kept])

        parts = list(in_parallel(different, pieces(np.arange(len(ring)), _RING_BLOCK), self._tick))
        groups = [it for it in self._cohort.by_hand(samples) if len(it) > 1]
        for done, hand in enumerate(groups):
            parts.append(
                pairs_of(hand, self.all_pairs(hand, lambda *_, at=done: self._tick(at, len(groups))))
            )
        return Pairs.joined(parts)


def pairs_of(samples: Array, matrix: Array) -> Pairs:
    first, second = np.triu_indices(len(samples), 1)
    return Pairs(samples[first], samples[second], matrix[first, second])


def different_pair_count(cohort: Cohort, samples: Array) -> int:
    return (len(samples) ** 2 - int((np.bincount(cohort.hands[samples]) ** 2).sum())) // 2
