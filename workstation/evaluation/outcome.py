"""A finished evaluation: what the report and the page are made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from workstation.evaluation.cohort import Cohort
from workstation.evaluation.measures.figures import Figures
from workstation.evaluation.scoring import Pairs
from workstation.evaluation.settings import Settings, as_toml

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

    def as_toml(self) -> str:
        """The settings that repeat the run, under the versions that it used."""
        versions = "".join(f"# {name} {version}\n" for name, version in self.versions.items())
        return f"{versions}\n{as_toml(self.settings)}"
