"""The enrolled templates, searched by a shortlist and then by the full matcher."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from workstation.detection.geometry import Array
from workstation.matching import elastic
from workstation.matching.code_index import CodeIndex
from workstation.matching.template import Template

MOST_CANDIDATES = 10
_ALWAYS_IN_FULL = 256  # a gallery this small is scored sooner than the shortlist's kernel is loaded
_MOST_FUSED, _FUSED_LEADERS = 4, 3
_SAMPLE_AGREEMENT = 0.8  # the correlation of a stranger's scores against two samples of one hand, rounded up


@dataclass(frozen=True)
class Candidate:
    subject_key: int
    sample_key: int  # the subject's sample most like the probe
    score: float


@dataclass(frozen=True)
class Ranking:
    candidates: tuple[Candidate, ...]  # best first, one a subject
    comparisons: int  # the chances that a stranger had


def fuse(scores: Array) -> float:
    """One score for a subject, from those of its samples.

    Samples of one hand that all agree say more than the best alone, though far less than their sum: a
    stranger who resembles one resembles the others. Those of the other hand score 0 and take no part.
    """
    same_hand = np.sort(scores[scores > 0])[::-1][:_MOST_FUSED]
    if len(same_hand) == 0:
        return 0.0
    counts = np.arange(1, len(same_hand) + 1)
    return float((same_hand.cumsum() / np.sqrt(counts * (1 + (counts - 1) * _SAMPLE_AGREEMENT))).max())


def rank(scores: Array, sample_keys: Array, subject_keys: Array, comparisons: int) -> Ranking:
    """The best subjects, from a probe's score against each sample."""
    # Fusing adds under a tenth, so subjects far down cannot reach the top.
    leading = list(dict.fromkeys(subject_keys[np.argsort(-scores, kind="stable")].tolist()))[
        : 3 * MOST_CANDIDATES
    ]
    candidates = []
    for subject in leading:
        own = np.flatnonzero(subject_keys == subject)
        candidates.append(Candidate(subject, int(sample_keys[own[scores[own].argmax()]]), fuse(scores[own])))
    return Ranking(tuple(sorted(candidates, key=lambda it: -it.score)[:MOST_CANDIDATES]), comparisons)


class Gallery:
    """Holds index codes only, and loads the templates that a search needs. Not thread-safe."""

    def __init__(self, load_templates: Callable[[Sequence[int]], Mapping[int, Template]]) -> None:
        self._load_templates = load_templates
        self._index = CodeIndex()

    def __len__(self) -> int:
        return len(self._index.sample_keys)

    def add(
        self, sample_keys: Sequence[int], subject_keys: Sequence[int], index_codes: Sequence[bytes]
    ) -> None:
        self._index.add(sample_keys, subject_keys, index_codes)

    def remove(self, sample_keys: Sequence[int]) -> None:
        self._index.remove(sample_keys)

    def search(
        self, probe: Template, *, only_subject: int | None = None, except_subject: int | None = None
    ) -> Ranking:
        subjects = self._index.subject_keys
        # Keys are never negative, and NumPy compares with None one object at a time.
        skipped = -1 if except_subject is None else except_subject
        eligible = subjects != skipped if only_subject is None else subjects == only_subject
        rows = np.flatnonzero(eligible)
        comparisons, wanted = len(rows), shortlist_size(len(rows))
        if len(rows) > wanted:
            rows = rows[np.argpartition(-self._index.likeness(probe.maps)[rows], wanted)[:wanted]]
        scores = self._score(probe, rows)
        if len(rows) < comparisons:  # the leaders' other samples, for fusing
            leaders = subjects[rows[np.argsort(-scores)[:_FUSED_LEADERS]]]
            more = np.setdiff1d(np.flatnonzero(np.isin(subjects, leaders)), rows)[:wanted]
            rows, scores = np.r_[rows, more], np.r_[scores, self._score(probe, more)]
        rows, scores = rows[scores >= 0], scores[scores >= 0]
        return rank(scores, self._index.sample_keys[rows], subjects[rows], comparisons)

    def _score(self, probe: Template, rows: Array) -> Array:
        """−1 where another program has removed the sample meanwhile."""
        keys = self._index.sample_keys[rows].tolist()
        templates = self._load_templates(keys) if keys else {}
        scores = np.full(len(keys), -1.0)
        loaded = [templates[key] for key in keys if key in templates]
        scores[[key in templates for key in keys]] = elastic.score([probe], loaded)[0]
        return scores


def shortlist_size(samples: int) -> int:
    """How many samples the full matcher sees. The larger the gallery, the more look-alikes come first."""
    return samples if samples <= _ALWAYS_IN_FULL else max(64, round(0.8 * samples**0.5))
