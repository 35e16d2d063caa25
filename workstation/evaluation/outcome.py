"""A finished evaluation: what the report and the page are made from."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace

from workstation.evaluation import comparison
from workstation.evaluation.cohort import Cohort
from workstation.evaluation.comparison import Comparison, Difference, Run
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
    remarks: Sequence[str] = ()  # on how files of scores were read
    own_comparisons: Sequence[Comparison] = ()  # among its own systems
    earlier_comparisons: Sequence[Comparison] = ()  # with another run, as is the next
    differences: Sequence[Difference] = ()

    @property
    def comparisons(self) -> list[Comparison]:
        return [*self.earlier_comparisons, *self.own_comparisons]

    def as_run(self) -> Run:
        return Run(self.figures.systems, asdict(self.settings), self.versions)

    def beside(self, earlier: Run) -> "Outcome":
        return replace(
            self,
            earlier_comparisons=comparison.across_runs(earlier, self.as_run()),
            differences=comparison.differences(earlier, self.as_run()),
        )

    def as_toml(self) -> str:
        """The settings that repeat the run, under the versions that it used."""
        versions = "".join(f"# {name} {version}\n" for name, version in self.versions.items())
        return f"{versions}\n{as_toml(self.settings)}"
