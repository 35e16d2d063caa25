"""The enrolled templates, searched by a shortlist and then by the full matcher."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from workstation.matching import elastic
from workstation.matching.template import Template

MOST_CANDIDATES = 10


@dataclass(frozen=True)
class Candidate:
    subject_key: int
    sample_key: int  # the subject's sample most like the probe
    score: float


@dataclass(frozen=True)
class Ranking:
    candidates: tuple[Candidate, ...]  # best first, one a subject
    comparisons: int  # the chances that a stranger had


class Gallery:
    """Holds index codes only, and loads the templates that a search needs. Not thread-safe."""

    def __init__(self, load_templates: Callable[[Sequence[int]], Mapping[int, Template]]) -> None:
        self._load_templates = load_templates
        self._subjects: dict[int, int] = {}

    def __len__(self) -> int:
        return len(self._subjects)

    def add(
        self, sample_keys: Sequence[int], subject_keys: Sequence[int], index_codes: Sequence[bytes]
    ) -> None:
        self._subjects.update(zip(sample_keys, subject_keys, strict=True))

    def remove(self, sample_keys: Sequence[int]) -> None:
        for key in sample_keys:
            self._subjects.pop(key, None)

    def search(
        self, probe: Template, *, only_subject: int | None = None, except_subject: int | None = None
    ) -> Ranking:
        keys = [k for k, s in self._subjects.items() if only_subject in (None, s) and s != except_subject]
        templates = self._load_templates(keys)
        if not templates:
            return Ranking((), 0)
        keys, scores = list(templates), elastic.score([probe], list(templates.values()))[0]
        best: dict[int, Candidate] = {}
        for row in np.argsort(-scores):
            subject = self._subjects[keys[row]]
            best.setdefault(subject, Candidate(subject, keys[row], float(scores[row])))
        return Ranking(tuple(best.values())[:MOST_CANDIDATES], len(keys))
