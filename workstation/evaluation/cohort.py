"""The samples under evaluation: whose hand each shows, and its labels."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from workstation.detection.geometry import Array

_SIDE_SPELLINGS = {
    spelling: side
    for side in ("left", "right")
    for spelling in (side, side[0], f"{side[0]}h", f"{side} hand")
}


@dataclass(frozen=True)
class Member:
    name: str
    subject_id: str
    labels: Mapping[str, str]
    detected_side: str | None = None

    @property
    def labelled_side(self) -> str | None:
        """Any other word, such as "n/a" or a slip of the finger, must not become a third hand."""
        return _SIDE_SPELLINGS.get(self.labels.get("side", "").casefold())


class Cohort:
    """Everything else refers to a sample by its place in `members`."""

    def __init__(self, members: Sequence[Member]) -> None:
        self.members = members
        self.subjects = _numbered([it.subject_id for it in members])
        self.hands = _numbered(list(zip(self.subjects.tolist(), _sides(members), strict=True)))

    def __len__(self) -> int:
        return len(self.members)

    def column(self, name: str) -> Array:
        return np.array([it.labels.get(name, "") for it in self.members], object)

    def by_hand(self, samples: Array) -> list[Array]:
        """These samples, a hand at a time, each hand's in their given order."""
        ordered = samples[np.argsort(self.hands[samples], kind="stable")]
        return np.split(ordered, np.flatnonzero(np.diff(self.hands[ordered])) + 1) if len(samples) else []


def _numbered(keys: Sequence[object]) -> Array:
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int32)


def _sides(members: Sequence[Member]) -> list[str]:
    """A sample of unknown side joins its subject's usual hand, or a failure would have no mates to miss."""
    sides = [it.labelled_side or it.detected_side for it in members]
    seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for member, side in zip(members, sides, strict=True):
        if side:
            seen[member.subject_id][side] += 1
    usual = {subject_id: counts.most_common(1)[0][0] for subject_id, counts in seen.items()}
    return [side or usual.get(it.subject_id, "") for it, side in zip(members, sides, strict=True)]
