"""Two runs side by side: which of their systems belong together, and which samples fared differently."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from workstation.evaluation.measures.figures import SampleFigures, SystemFigures
from workstation.evaluation.reporting.titles import system_title
from workstation.support.translation import tr

Direction = Literal["worse", "better", "even"]
_ORDER: tuple[Direction, ...] = ("worse", "better", "even")
_SHOWN_ONLY = ("pictures",)  # settings that change no figure


@dataclass(frozen=True)
class Run:
    """What is needed of an evaluation to set another beside it."""

    systems: Sequence[SystemFigures]
    settings: Mapping[str, Any]
    versions: Mapping[str, Any]

    def shares_samples(self, names: Collection[str]) -> bool:
        return not {it.name for it in self.systems[0].samples}.isdisjoint(names)


@dataclass(frozen=True)
class Change:
    place: int  # in the later run's cohort
    before: SampleFigures
    after: SampleFigures
    direction: Direction
    is_edited: bool  # between the two, by the operator


@dataclass(frozen=True)
class Comparison:
    before: SystemFigures  # each is named as it is to be shown
    after: SystemFigures
    common_samples: int
    changes: list[Change]


@dataclass(frozen=True)
class Difference:
    key: str
    before: Any
    after: Any


def within_run(systems: Sequence[SystemFigures], edited: Collection[int]) -> list[Comparison]:
    """Each method's automatic result against its corrected one or else, of just two systems, those two."""
    corrected = [it for it in systems if it.version == "corrected"]
    automatic = {it.method: it for it in systems if it.version == "automatic"}
    if corrected:
        return [_compare(automatic[it.method], it, edited) for it in corrected]
    return [_compare(systems[0], systems[1])] if len(systems) == 2 else []


def across_runs(earlier: Run, later: Run) -> list[Comparison]:
    """Each system against its namesake, or the same method's last. With no method shared, the first two."""
    by_name = {it.name: it for it in earlier.systems}
    by_method = {it.method: it for it in earlier.systems}
    pairs = [
        (by_name.get(it.name, by_method[it.method]), it) for it in later.systems if it.method in by_method
    ]
    return [
        _compare(
            replace(before, name=tr("Earlier: {method}").format(method=system_title(before)), version=""),
            replace(after, name=tr("Now: {method}").format(method=system_title(after)), version=""),
        )
        for before, after in pairs or [(earlier.systems[0], later.systems[0])]
    ]


def differences(earlier: Run, later: Run) -> list[Difference]:
    """Of settings and versions. Constants that only one run used are no difference."""
    before, after = (dict(_flat({**it.settings, **it.versions})) for it in (earlier, later))
    keys = [key for key in after if key in before and key not in _SHOWN_ONLY]
    return [Difference(key, before[key], after[key]) for key in keys if before[key] != after[key]]


def _flat(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, Mapping):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, list(value) if isinstance(value, tuple) else value


def _compare(before: SystemFigures, after: SystemFigures, edited: Collection[int] = ()) -> Comparison:
    """The changes are ordered: the operator's own, then the worse, then the better."""
    by_name = {it.name: it for it in before.samples}
    common = [
        Change(place, by_name[it.name], it, _direction(by_name[it.name], it), place in edited)
        for place, it in enumerate(after.samples)
        if it.name in by_name
    ]
    changes = [it for it in common if it.is_edited or it.direction != "even"]
    changes.sort(key=lambda it: (not it.is_edited, _ORDER.index(it.direction), *_gravest_first(it)))
    return Comparison(before, after, len(common), changes)


def _worsening(before: SampleFigures, after: SampleFigures) -> tuple[float, float, float]:
    """Of failing, of being missed at rank 1, and of the share of own pairs lost. Above 0 is worse."""
    is_searched = before.is_probe and after.is_probe
    has_mates = before.own_pairs and after.own_pairs
    return (
        after.failed - before.failed,
        (after.rank != 1) - (before.rank != 1) if is_searched else 0,
        after.own_pairs_lost / after.own_pairs - before.own_pairs_lost / before.own_pairs if has_mates else 0,
    )


def _direction(before: SampleFigures, after: SampleFigures) -> Direction:
    gravest = next(filter(None, _worsening(before, after)), 0)
    return "even" if not gravest else "worse" if gravest > 0 else "better"


def _gravest_first(change: Change) -> list[float]:
    return [-abs(it) for it in _worsening(change.before, change.after)]
