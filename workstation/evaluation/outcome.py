"""A finished evaluation: what the report and the page are made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from workstation.evaluation.cohort import Cohort
from workstation.evaluation.figures import Figures
from workstation.evaluation.scoring import Pairs
from workstation.evaluation.settings import Settings

WORST_PAIRS = 40  # of each kind


@dataclass(frozen=True, eq=False)
class Tails:
    same_hand: Pairs  # the lowest scores, worst first
    different_hand: Pairs  # the highest


@dataclass(frozen=True, eq=False)
class Outcome:
    settings: Settings
    versions: Mapping[str, str]
    cohort: Cohort
    figures: Figures
    pairs: Sequence[Pairs]  # for each system, and the same samples in each
    tails: Sequence[Tails]  # for each system
    failures: Sequence[tuple[str, str]]  # where and why; these are counted
    left_out: Sequence[tuple[str, str]]  # where and why; these have no identity, and cannot be
