"""Scores between samples, with no database."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workstation.api.samples import Sample, usable
from workstation.matching.methods import DEFAULT_METHOD, Method, method_named, offered_methods
from workstation.workflows.errors import RefusedError


def methods() -> list[str]:
    """The names that `method` takes, with those that installed packages add."""
    return list(offered_methods())


def score(sample: Sample, other: Sample, *, method: str = DEFAULT_METHOD) -> float:
    """As `crease compare` gives it: higher is more alike. Raises RefusedError for an unusable sample."""
    if method_named(method).is_fitted:
        raise RefusedError(
            f"{method} learns from the samples that it scores, and two are too few. Use score_all."
        )
    return float(score_all([sample, other], method=method)[0, 1])


def score_all(samples: Iterable[Sample], *, method: str = DEFAULT_METHOD) -> NDArray[np.float32]:
    """Every pair, as a symmetric matrix whose diagonal is NaN. A generator's pictures are not kept."""
    chosen = method_named(method)
    descriptions = [_described(chosen, sample) for sample in samples]
    if len(descriptions) < 2:
        raise ValueError("There is no pair to score. Give two samples or more.")
    scores = np.array(chosen.fit(descriptions).score_all_pairs(descriptions), np.float32)
    np.fill_diagonal(scores, np.nan)
    return scores


def _described(method: Method[Any], sample: Sample) -> Any:
    detection = usable(sample).detection
    if refusal := method.refusal(detection):
        raise RefusedError(refusal)
    return method.describe(detection)
