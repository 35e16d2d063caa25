"""A whole calibration: split the people, read their pictures, fit on one half and check on the other."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from workstation.evaluation import calibrating
from workstation.evaluation.calibrating import Check, Hands
from workstation.evaluation.settings import Settings
from workstation.matching.calibration import Calibration, shipped
from workstation.matching.methods import ALL_ROIS, method_named
from workstation.matching.parts import Fit
from workstation.support.progress import Progress
from workstation.workflows.errors import RefusedError
from workstation.workflows.evaluating.refusals import refusing
from workstation.workflows.evaluating.sources import LabelledSample, collect
from workstation.workflows.samples.describing import Request, read_pictures

GROUP_COLUMN = "group"
NO_GROUP = "(no group)"
MOST_GROUPS = 30

Groups = Mapping[str, Sequence[LabelledSample]]


@dataclass(frozen=True)
class Outcome:
    constants: Calibration
    fitted_pairs: dict[str, int]  # by group, as the next two
    checks: dict[str, Check]  # on the other people
    shipped_checks: dict[str, Check]
    problems: list[tuple[str, str]]  # where and why


@refusing()
def calibrate(labels: Path, progress: Progress) -> Outcome:
    """Raises RefusedError."""
    found = collect(Settings(source=str(labels)), None)
    people = sorted({it.subject_id for it in found.samples})
    fitting = _grouped(found.samples, people[::2])
    checking = _grouped(found.samples, people[1::2])
    if len({*fitting, *checking}) > MOST_GROUPS:
        raise RefusedError(f'The column "{GROUP_COLUMN}" has over {MOST_GROUPS} values. Join similar ones.')
    # Before the pictures are read, which takes long.
    calibrating.require_pairs(calibrating.stranger_pairs(_people(it)) for it in fitting.values())

    reader = _Reader(sum(map(len, [*fitting.values(), *checking.values()])), progress)
    fitted = {name: reader.strangers_fits(samples) for name, samples in fitting.items()}
    constants = calibrating.fit_calibration(list(fitted.values()))
    others = {name: reader.strangers_fits(samples) for name, samples in checking.items()}
    counts = {name: len(fit.correlation) for name, fit in fitted.items()}
    return Outcome(
        constants,
        {name: count for name, count in counts.items() if count >= calibrating.LEAST_PAIRS},
        calibrating.check(others, constants),
        calibrating.check(others, shipped()),
        found.left_out + reader.failures,
    )


def _people(samples: Iterable[LabelledSample]) -> list[str]:
    return [it.subject_id for it in samples]


def _grouped(samples: Sequence[LabelledSample], people: Iterable[str]) -> Groups:
    """These people's samples, and of a large group only a part."""
    wanted = set(people)
    groups: defaultdict[str, list[LabelledSample]] = defaultdict(list)
    for sample in samples:
        if sample.subject_id in wanted:
            groups[sample.labels.get(GROUP_COLUMN) or NO_GROUP].append(sample)
    return {
        name: [group[place] for place in calibrating.chosen_pictures(_people(group))]
        for name, group in sorted(groups.items())
    }


class _Reader:
    """Keeps one group's templates at a time."""

    def __init__(self, total: int, progress: Progress) -> None:
        self.failures: list[tuple[str, str]] = []
        self._done = 0
        self._total = total
        self._progress = progress

    def strangers_fits(self, samples: Sequence[LabelledSample]) -> Fit:
        method = method_named("elastic")
        need = method.name, ALL_ROIS

        def request_of(sample: LabelledSample) -> Request:
            return Request(sample.read(), sample.parameters, {need: method})

        people = []
        templates = []
        with closing(read_pictures(samples, request_of)) as results:
            for sample, reading in results:
                if reading.failure:
                    self.failures.append((sample.name, reading.failure))
                else:
                    people.append(sample.subject_id)
                    templates.append(reading.descriptions[need])
                self._done += 1
                self._progress(self._done, self._total)
        return calibrating.strangers_fits(Hands(people, templates))
