"""Rates with 95% intervals. Whole subjects are resampled: one person's samples are not independent."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from workstation.detection.geometry import Array

_INTERVAL_QUANTILES = (0.025, 0.975)


@dataclass(frozen=True)
class Rate:
    """Shares from 0 to 1; None where there was nothing to count."""

    value: float | None
    low: float | None = None
    high: float | None = None
    needs: int = 0  # if there were too few strangers' pairs or searches to measure it: how many it takes


@dataclass(frozen=True)
class Share:
    count: int
    total: int
    rate: Rate


class Resampler:
    def __init__(self, subjects: int, resamples: int, seed: int, pause: Callable[[], object]) -> None:
        """`pause` is called often, and cancels by raising."""
        chances = np.full(subjects, 1 / subjects)
        self._draws = np.random.default_rng(seed).multinomial(subjects, chances, resamples).astype(np.float32)
        self._subjects = subjects
        self._pause = pause

    def rates(self, statistic: Callable[[Array], Sequence[float]]) -> list[Rate]:
        """`statistic` takes how often each subject was drawn, and gives NaN for what it cannot tell."""
        values = statistic(np.ones(self._subjects, np.float32))
        drawn = np.empty((len(self._draws), len(values)))
        for row, times_drawn in enumerate(self._draws):
            self._pause()
            drawn[row] = statistic(times_drawn)
        return [
            _rate(value, column[~np.isnan(column)]) for value, column in zip(values, drawn.T, strict=True)
        ]

    def share(self, flags: Array, subjects: Array) -> Share:
        """How many flags are set. `subjects` says whose each is."""
        counts, totals = (np.bincount(subjects, it, self._subjects) for it in (flags, None))
        (rate,) = self.rates(lambda times: [float(times @ counts / (times @ totals or np.nan))])
        return Share(int(flags.sum()), len(flags), rate)


def pair_weights(times_drawn: Array, first: Array, second: Array) -> Array:
    """A pair of two subjects occurs once for each two of their copies; one within a subject, once a copy."""
    return times_drawn[first] * np.where(first == second, 1, times_drawn[second])


def _rate(value: float, drawn: Array) -> Rate:
    if np.isnan(value):
        return Rate(None)
    return Rate(float(value), *(np.quantile(drawn, _INTERVAL_QUANTILES).tolist() if len(drawn) else ()))
