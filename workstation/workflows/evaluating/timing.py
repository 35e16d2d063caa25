"""How long each method takes, as in the tables of Xu et al. One step runs at a time."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from statistics import median
from time import perf_counter
from typing import Any, TypeVar, TypeVarTuple

from workstation.capture.decoding.refusals import PhotoError
from workstation.evaluation.measures.figures import Times
from workstation.evaluation.papers import USUAL_FINGER, XU_METHODS
from workstation.evaluation.settings import Settings
from workstation.matching.methods import ALL_ROIS, Selection
from workstation.support.progress import Progress
from workstation.workflows.errors import RefusedError
from workstation.workflows.evaluating.sources import LabelledSample
from workstation.workflows.samples.analysis import detect_original
from workstation.workflows.samples.describing import Need

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

TIMED_SAMPLES = 9
_ONE_ROI = Selection(USUAL_FINGER, "proximal")


def time_methods(usable: Sequence[LabelledSample], settings: Settings, tick: Progress) -> list[Times]:
    """The papers' methods and the run's own, on a few samples from all over the list."""
    names = dict.fromkeys((*XU_METHODS, "legendre", *settings.methods))
    needs = [*((name, _ONE_ROI) for name in XU_METHODS), *((name, ALL_ROIS) for name in names)]
    methods = {need: settings.method(need[0]) for need in needs}
    chosen = usable[:: max(1, len(usable) // TIMED_SAMPLES)][:TIMED_SAMPLES]
    extracting_ms: list[float] = []
    describing_ms: dict[Need, list[float]] = defaultdict(list)
    descriptions: dict[Need, list[Any]] = defaultdict(list)
    for done, sample in enumerate(chosen):
        tick(done, len(chosen))
        try:
            original = sample.read()
            detection = _timed(
                extracting_ms, detect_original, original, sample.parameters, sample.corrections
            )
        except (PhotoError, RefusedError):  # it has gone since it was measured
            continue
        for need, method in methods.items():
            selection = need[1]
            has_roi = selection == ALL_ROIS or selection.fingers_of(detection)
            if detection.is_usable and has_roi and not method.refusal(detection):
                descriptions[need].append(_timed(describing_ms[need], method.describe, detection, selection))
    times = []
    for need, method in methods.items():
        if described := descriptions[need]:
            matcher = method.fit(described)
            matching_ms: list[float] = []
            for place, probe in enumerate(described):
                _timed(matching_ms, matcher.score, [probe], [described[place - 1]])
            medians_ms = map(median, (extracting_ms, describing_ms[need], matching_ms))
            times.append(Times(need[0], need[1] == _ONE_ROI, len(described), *medians_ms))
    return times


def _timed(taken_ms: list[float], step: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
    began_s = perf_counter()
    result = step(*arguments)
    taken_ms.append(1000 * (perf_counter() - began_s))
    return result
