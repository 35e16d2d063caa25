"""From the parts' correlations to a score: −log10 of the chance that a different hand does as well.

A witness is a choice of parts: the whole hand, the fingers, the palm, or one finger alone. The constants lie
in `resources/calibration.json`, which `crease calibrate` fits.
"""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cache
from importlib.resources import files
from typing import Literal, NamedTuple, get_args

import numpy as np

from workstation.detection.geometry import Array
from workstation.matching.parts import PALM_PART, Fit

Witness = Literal["hand", "fingers", "palm", "finger"]
WITNESSES: tuple[Witness, ...] = get_args(Witness)

WORTH_CHECKING = 2.5  # a lower score leads to no verdict but "no match", so it is not checked for patterns
LEAST_COVERAGE = 0.08  # of a part: with less, it is not shared
# These are fitted, and are properties of the matcher more than of any people or camera.
_CHANCE_GROWTH = 0.75  # the power of the coverage: fewer patches fit more easily
_STEADY_COVERAGE = 0.3  # below it, the spread of chance shrinks no further
_FINGER_AGREEMENT = 0.07  # the correlation between two fingers of one pair of different hands
_FINGERS_WEIGHT = 0.75  # of all four, where the palm has 1
_DECOY_WEIGHT = 1.4  # a pattern fits a decoy less well than it fits itself
# Where a part is bent or covered, the others speak alone. The three tries share the risk.
_HAND_SHARE = 0.8
_PART_SHARE = 0.1


@dataclass(frozen=True)
class Chance:
    """Of one part's correlation between different hands."""

    mean: float
    spread: float


@dataclass(frozen=True)
class Tail:
    """It is logistic, so it falls off slower than a normal one."""

    slope: float
    offset: float

    def scores(self, evidence: Array) -> Array:
        return np.logaddexp(0, self.slope * evidence + self.offset) / math.log(10)

    def evidence(self, scores: Array) -> Array:
        """The inverse of `scores`."""
        nats = np.maximum(scores * math.log(10), 1e-30)
        return (nats + np.log(-np.expm1(-nats)) - self.offset) / self.slope


@dataclass(frozen=True)
class Calibration:
    finger: Chance
    palm: Chance
    tails: Mapping[Witness, Tail]

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=2) + "\n"

    @classmethod
    def from_json(cls, text: str) -> "Calibration":
        stored = json.loads(text)
        tails = {witness: Tail(**stored["tails"][witness]) for witness in WITNESSES}
        return cls(Chance(**stored["finger"]), Chance(**stored["palm"]), tails)


@cache
def shipped() -> Calibration:
    return Calibration.from_json((files("workstation.resources") / "calibration.json").read_text("utf-8"))


class Evidence(NamedTuple):
    """For each pair, how far each witness lies above chance, in spreads. Minus infinity if it is absent."""

    hand: Array
    fingers: Array
    palm: Array
    finger: Array  # the best of them

    def less_pattern(self, of_decoys: "Evidence") -> "Evidence":
        """What is left once a shared pattern is allowed for. Without one, decoys lie below chance."""
        pairs = zip(self, of_decoys, strict=True)
        return Evidence(*(found - _DECOY_WEIGHT * np.maximum(decoy, 0) for found, decoy in pairs))


def evidence(fit: Fit, calibration: Calibration) -> Evidence:
    chances = [calibration.finger] * PALM_PART + [calibration.palm]
    means = np.array([it.mean for it in chances]) * fit.coverage**_CHANCE_GROWTH
    is_shared = fit.coverage > LEAST_COVERAGE
    excess = is_shared * (fit.correlation - means) / np.array([it.spread for it in chances])
    variance = is_shared * np.maximum(fit.coverage, _STEADY_COVERAGE)

    finger_count = is_shared[:, :PALM_PART].sum(axis=1)
    fingers_excess = excess[:, :PALM_PART].sum(axis=1)
    fingers_variance = variance[:, :PALM_PART].sum(axis=1) * (1 + (finger_count - 1) * _FINGER_AGREEMENT)
    weight = _FINGERS_WEIGHT / math.sqrt(PALM_PART)
    hand_excess = excess[:, PALM_PART] + weight * fingers_excess
    hand_variance = variance[:, PALM_PART] + weight**2 * fingers_variance
    has_both = is_shared[:, PALM_PART] & (finger_count > 0)
    each = _in_spreads(excess, variance)
    return Evidence(
        hand=_in_spreads(hand_excess, hand_variance * has_both),
        fingers=_in_spreads(fingers_excess, fingers_variance),
        palm=each[:, PALM_PART],
        finger=each[:, :PALM_PART].max(axis=1),
    )


def _in_spreads(excess: Array, variance: Array) -> Array:
    return np.divide(excess, np.sqrt(variance), out=np.full(excess.shape, -np.inf), where=variance > 0)


def scores(found: Evidence, is_single: Array, calibration: Calibration) -> Array:
    """`is_single` marks the pairs in which one shows a lone finger, which may be any of the four."""
    hand, fingers, palm, finger = (
        calibration.tails[witness].scores(it) for witness, it in zip(WITNESSES, found, strict=True)
    )
    best_part = np.maximum(fingers, palm)
    shared_risk = np.maximum(after_tries(hand, 1 / _HAND_SHARE), after_tries(best_part, 1 / _PART_SHARE))
    return np.where(is_single, finger, np.where(np.isfinite(found.hand), shared_risk, best_part))


def after_tries(best: Array, tries: float | Array) -> Array:
    """The score of the best of so many tries. It stays above 0, and keeps the order."""
    surplus = np.expm1(np.minimum(best, 30) * math.log(10))
    return np.log1p(surplus / tries) / math.log(10) + np.maximum(best - 30, 0)
