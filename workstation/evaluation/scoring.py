"""Scores for pairs of samples, in pieces that fill the cores and can be cancelled."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from workstation.detection.geometry import Array
from workstation.evaluation.cohort import Cohort
from workstation.evaluation.given_scores import GivenScores
from workstation.matching.methods import Method
from workstation.support.cores import spread
from workstation.support.progress import Progress

Descriptions = Sequence[Any]  # one a sample; None for a failure to acquire
Matching = Method[Any] | GivenScores
DescriptionSets = dict[Hashable, Descriptions]

_RING_BLOCK = 16  # in samples


def _pieces(items: Array, size: int) -> list[Array]:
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

    def unreported_as_refused(self) -> "Pairs":
        return Pairs(self.first, self.second, np.where(np.isnan(self.scores), -np.inf, self.scores))

    @staticmethod
    def joined(parts: Sequence["Pairs"]) -> "Pairs":
        return Pairs(
            *map(np.concatenate, zip(*((it.first, it.second, it.scores) for it in parts), strict=True))
        )


class Scorer:
    """One method, fitted on the samples `fitted_on` and on nothing else. A failed sample scores −inf."""

    def __init__(
        self,
        method: Matching,
        descriptions: Descriptions,
        cohort: Cohort,
        fitted_on: Array,
        tick: Progress,
    ) -> None:
        self._descriptions = descriptions
        self._cohort = cohort
        self._tick = tick
        self.acquired = np.array([it is not None for it in descriptions], bool)
        if method.is_fitted and not self.acquired[fitted_on].any():
            self.acquired[:] = False  # nothing to learn from, so nothing can be compared
            return
        hands = cohort.hands[fitted_on[self.acquired[fitted_on]]].tolist()
        self._matcher = method.fit(self._described(fitted_on), hands)

    def _described(self, samples: Array) -> list[Any]:
        return [self._descriptions[it] for it in samples[self.acquired[samples]]]

    def table(self, probes: Array, gallery: Array) -> Array:
        return self._table(probes, gallery, self._tick)

    def all_pairs(self, samples: Array) -> Array:
        """Through the same call as `crease compare`, which gives the same scores."""
        return self._table(samples, None, self._tick)

    def _table(self, rows: Array, columns: Array | None, tick: Progress | None = None) -> Array:
        """Without columns, all pairs of the rows."""
        have = self.acquired[rows], self.acquired[rows if columns is None else columns]
        scores = np.full([len(it) for it in have], -np.inf)
        if all(it.any() for it in have):
            scores[np.ix_(*have)] = (
                self._matcher.score_all_pairs(self._described(rows), tick)
                if columns is None
                else self._matcher.score(self._described(rows), self._described(columns), tick)
            )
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
            steps = reach - places[:, None]
            rows = ring[places]
            columns = ring[reach % len(ring)]
            kept = (steps > 0) & (steps <= followers) & (hands[rows, None] != hands[columns])
            first, second = np.nonzero(kept)
            return Pairs(rows[first], columns[second], self._table(rows, columns)[kept])

        parts = spread(different, _pieces(np.arange(len(ring)), _RING_BLOCK), self._tick)
        groups = [it for it in self._cohort.by_hand(samples) if len(it) > 1]
        for done, hand in enumerate(groups):
            scores = self._table(hand, None, lambda *_, at=done: self._tick(at, len(groups)))
            parts.append(pairs_of(hand, scores))
        return Pairs.joined(parts)


def pairs_of(samples: Array, matrix: Array) -> Pairs:
    first, second = np.triu_indices(len(samples), 1)
    return Pairs(samples[first], samples[second], matrix[first, second])


def different_pair_count(cohort: Cohort, samples: Array) -> int:
    return (len(samples) ** 2 - int((np.bincount(cohort.hands[samples]) ** 2).sum())) // 2
