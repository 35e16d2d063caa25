"""Divides people, never pictures, between training, validation and test."""

import hashlib
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

from workstation.support.translation import tr
from workstation.workflows.errors import RefusedError

PARTS = ("train", "validation", "test")
USUAL_SHARES = "80/10/10"


@dataclass(frozen=True)
class Split:
    shares: tuple[int, ...] = (80, 10, 10)  # per cent of the people, for each of PARTS
    seed: int = 0

    @classmethod
    def parse(cls, text: str, seed: int = 0) -> "Split":
        """From 80/10/10, or from 80/20, which has no validation. Raises RefusedError."""
        words = re.split(r"\s*[/,:\s]\s*", text.replace("%", "").strip())
        shares = [int(it) for it in words] if all(re.fullmatch(r"\d{1,3}", it) for it in words) else []
        if len(shares) == len(PARTS) - 1:
            shares.insert(1, 0)
        if len(shares) != len(PARTS) or sum(shares) != 100:
            raise RefusedError(tr("Give shares that add up to 100, such as 80/10/10 or 80/20."))
        return cls(tuple(shares), seed)

    def parts(self, subject_ids: Iterable[str], alike: Iterable[tuple[str, str]] = ()) -> dict[str, str]:
        """Each subject's part. Those that are `alike` may be one person, and so share a part."""
        people = sorted(_people(subject_ids, alike), key=self._lot)
        counts = zip(PARTS, self._counts(len(people)), strict=True)
        dealt = [part for part, count in counts for _ in range(count)]
        return {subject: part for person, part in zip(people, dealt, strict=True) for subject in person}

    def _lot(self, person: frozenset[str]) -> bytes:
        """The same on every machine and in every database."""
        return hashlib.sha256(f"{self.seed}/{min(person)}".encode()).digest()

    def _counts(self, people: int) -> list[int]:
        """By largest remainder. While there are enough people, no part with a share stays empty."""
        exact = [people * share / 100 for share in self.shares]
        counts = [math.floor(it) for it in exact]
        while sum(counts) < people:
            counts[max(range(len(counts)), key=lambda place: exact[place] - counts[place])] += 1
        for place, share in enumerate(self.shares):
            if share and not counts[place] and max(counts) > 1:
                counts[counts.index(max(counts))] -= 1
                counts[place] = 1
        return counts


def _people(subject_ids: Iterable[str], alike: Iterable[tuple[str, str]]) -> set[frozenset[str]]:
    person_of = {subject: frozenset([subject]) for subject in subject_ids}
    for first, second in alike:
        if first in person_of and second in person_of:
            joined = person_of[first] | person_of[second]
            person_of.update(dict.fromkeys(joined, joined))
    return set(person_of.values())
