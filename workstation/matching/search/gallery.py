"""The enrolled templates, searched by a shortlist and then by the full matcher."""

import heapq
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from workstation.matching import elastic
from workstation.matching.search.code_index import CodeIndex, Owners
from workstation.matching.search.fusion import fuse
from workstation.matching.template import Template
from workstation.support.cores import spread

MOST_CANDIDATES = 10
_ALWAYS_IN_FULL = 256  # a gallery this small is scored sooner than the shortlist's kernel is loaded
_LONGEST_SHORTLIST = 400  # among a million simulated hands, no real probe's own came later than 90th
_FUSED_LEADERS = 3


@dataclass(frozen=True)
class Candidate:
    subject_key: int
    sample_key: int  # the subject's sample most like the probe
    score: float


@dataclass(frozen=True)
class Ranking:
    candidates: tuple[Candidate, ...]  # best first, one a subject
    comparisons: int  # the chances that a stranger had


def scores_by_key(probe: elastic.Probe, templates: Mapping[int, Template]) -> dict[int, float]:
    return dict(zip(templates, probe.scores(list(templates.values())).tolist(), strict=True))


def rank(probe: elastic.Probe, templates: Mapping[int, Template], owners: Owners) -> Ranking:
    """The best subjects among these few samples. Both mappings are by sample key."""
    return _ranking(scores_by_key(probe, templates), templates, owners, len(owners))


def rank_one(probe: elastic.Probe, templates: Mapping[int, Template], subject_key: int = 0) -> Ranking:
    """Of samples that are all one subject's."""
    return rank(probe, templates, dict.fromkeys(templates, subject_key))


def _ranking(
    scores: Mapping[int, float], templates: Mapping[int, Template], owners: Owners, comparisons: int
) -> Ranking:
    best_first: dict[int, list[int]] = {}
    for key in sorted(scores, key=lambda it: -scores[it]):
        best_first.setdefault(owners[key], []).append(key)
    # Fusing adds a part at most, so subjects far down cannot reach the top.
    candidates = [
        Candidate(subject, keys[0], fuse([scores[it] for it in keys], [templates[it] for it in keys]))
        for subject, keys in islice(best_first.items(), 3 * MOST_CANDIDATES)
    ]
    return Ranking(tuple(sorted(candidates, key=lambda it: -it.score)[:MOST_CANDIDATES]), comparisons)


class Gallery:
    """Holds index codes only, and loads the templates that a search needs. Searches may run side by side."""

    def __init__(self, load_templates: Callable[[Sequence[int]], Mapping[int, Template]]) -> None:
        self._load_templates = load_templates
        self._index = CodeIndex()
        self._index_lock = threading.Lock()

    def add(self, sample_keys: Sequence[int], subject_keys: Sequence[int], index_codes: bytes) -> None:
        with self._index_lock:
            self._index.add(sample_keys, subject_keys, index_codes)

    def remove(self, sample_keys: Sequence[int]) -> None:
        with self._index_lock:
            self._index.remove(sample_keys)

    def search(
        self, probe: elastic.Probe, *, only_subject: int | None = None, except_subject: int | None = None
    ) -> Ranking:
        owners, comparisons = self._shortlist(probe.template, only_subject, except_subject)
        templates: dict[int, Template] = {}
        scores = self._load_and_score(probe, owners, templates)
        if len(owners) < comparisons:  # the leaders' other samples, for fusing
            leaders = [owners[key] for key in heapq.nlargest(_FUSED_LEADERS, scores, key=scores.__getitem__)]
            more_owners = self._other_samples(leaders, owners)
            owners |= more_owners
            scores |= self._load_and_score(probe, more_owners, templates)
        return _ranking(scores, templates, owners, comparisons)

    def _shortlist(
        self, probe: Template, only_subject: int | None, except_subject: int | None
    ) -> tuple[Owners, int]:
        """And the number of samples that it was chosen from."""
        with self._index_lock:
            subjects = self._index.subject_keys
            # Keys are never negative, and NumPy compares with None one object at a time.
            skipped = -1 if except_subject is None else except_subject
            rows = np.flatnonzero(subjects != skipped if only_subject is None else subjects == only_subject)
            comparisons = len(rows)
            wanted = shortlist_size(len(rows))
            if comparisons > wanted:
                rows = rows[np.argpartition(-self._index.likeness(probe)[rows], wanted)[:wanted]]
            return self._index.owners(rows), comparisons

    def _other_samples(self, subject_keys: Sequence[int], known: Owners) -> Owners:
        with self._index_lock:
            theirs = self._index.owners(np.flatnonzero(np.isin(self._index.subject_keys, subject_keys)))
        return dict([it for it in theirs.items() if it[0] not in known][: len(known)])

    def _load_and_score(
        self, probe: elastic.Probe, owners: Owners, loaded: dict[int, Template]
    ) -> dict[int, float]:
        """Adds to `loaded`, and leaves out what another program has removed meanwhile.

        It goes block by block, so that one is scored while the next is read from disk.
        """

        def of_block(sample_keys: Sequence[int]) -> dict[int, float]:
            templates = self._load_templates(sample_keys)
            loaded.update(templates)
            return scores_by_key(probe, templates)

        scored = spread(of_block, elastic.in_blocks(sorted(owners)))
        return {key: score for block in scored for key, score in block.items()}


def shortlist_size(samples: int) -> int:
    """How many samples the full matcher sees. The larger the gallery, the more look-alikes come first."""
    if samples <= _ALWAYS_IN_FULL:
        return samples
    return min(max(64, round(0.8 * samples**0.5)), _LONGEST_SHORTLIST)
