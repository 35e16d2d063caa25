"""Works out a paper's steps for one picture, with the constants that a researcher has chosen."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any, Literal, TypeVar

from workstation.detection.constants import Constants
from workstation.detection.corrections import NO_CORRECTIONS, Corrections
from workstation.detection.finders import luo_lin
from workstation.detection.names import FingerName
from workstation.detection.papers.finder_steps import finder_steps
from workstation.detection.papers.steps import CurveStep, Step
from workstation.detection.pipeline import detect
from workstation.detection.records import Detection, Finger
from workstation.matching.methods import Method
from workstation.support.translation import tr
from workstation.workflows.samples.analysis import Analysis, reasons_of, refined
from workstation.workflows.study.enrolled import Described
from workstation.workflows.study.papers import usual_finger

Part = Literal["finder", "method"]
Result = TypeVar("Result")


@dataclass(frozen=True)
class Wish:
    part: Part
    finder: Constants
    method: Method[Any]
    finger: FingerName | None = None
    with_corrections: bool = True
    others: Described | None = None  # to fit on, if they were described with these very constants


@dataclass(frozen=True)
class Worked:
    steps: list[Step]
    fingers: tuple[FingerName, ...] = ()  # that may be chosen
    finger: FingerName | None = None  # that the steps show
    notes: list[str] = field(default_factory=list)
    awaits_others: bool = False  # the fitted steps, which come last, are missing until then


class Study:
    """Of one picture, which it never changes. It blocks, and belongs to one thread at a time.

    It keeps the last result of each stage, so a change repeats only the stages that depend on it.
    """

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self._kept: dict[str, tuple[Hashable, Any]] = {}

    def work_out(self, wish: Wish) -> Worked:
        detection = self._once("detection", (wish.finder, wish.with_corrections), lambda: self._detect(wish))
        notes = reasons_of(detection)
        if wish.with_corrections and detection.corrections != self.analysis.corrections:
            notes.append(tr("The corrected threshold is left out, since it would replace this finder."))
        if wish.part == "method":
            return self._of_method(wish, detection, notes)
        finger = _finger(detection, wish.finger)
        key = detection, finger
        return _worked(self._once("finder", key, lambda: finder_steps(detection, finger)), *key, notes)

    def _of_method(self, wish: Wish, detection: Detection, notes: list[str]) -> Worked:
        if not detection.fingers and self.analysis.detection.fingers:
            detection = self.analysis.detection
            notes = [tr("The paper’s finder places no finger here, so these are the fingers of the page.")]
        finger = _finger(detection, wish.finger)
        if finger is None:
            return Worked([], notes=[tr("The method needs a finger, and none was found."), *notes])
        method = wish.method
        others = wish.others if wish.others and wish.others.method == method else None
        described = others.descriptions if others else []
        key = method, finger, others
        steps = self._once("method", key, lambda: method.steps(detection, finger, described))
        if others:
            return _worked(steps, detection, finger, [*notes, _fitting_note(others)])
        ready = list(takewhile(_has_data, steps))
        worked = _worked(ready, detection, finger, notes)
        if method.is_fitted and len(ready) < len(steps):
            return replace(worked, notes=[*notes, tr("Fitting on enrolled samples…")], awaits_others=True)
        return replace(worked, steps=steps)

    def _detect(self, wish: Wish) -> Detection:
        name = wish.finder.name
        chosen: dict[str, Any] = {"finder": name, name: wish.finder}
        parameters = replace(self.analysis.parameters, **chosen)
        corrections = (
            _applicable(self.analysis.corrections, name) if wish.with_corrections else NO_CORRECTIONS
        )
        first_pass = detect(self.analysis.first_pass.picture, parameters, corrections)
        return refined(self.analysis.original, first_pass)

    def _once(self, stage: str, inputs: Hashable, compute: Callable[[], Result]) -> Result:
        if stage not in self._kept or self._kept[stage][0] != inputs:
            self._kept[stage] = inputs, compute()
        result: Result = self._kept[stage][1]
        return result


def _applicable(corrections: Corrections, finder: str) -> Corrections:
    """Any threshold but Luo and Lin's own hands the picture to the outline finder."""
    if finder == "threshold" and corrections.threshold and corrections.threshold[0] in luo_lin.CHANNELS:
        return corrections
    return replace(corrections, threshold=None)


def _finger(detection: Detection, name: FingerName | None) -> Finger | None:
    return (detection.finger(name) if name else None) or usual_finger(detection)


def _worked(steps: list[Step], detection: Detection, finger: Finger | None, notes: list[str]) -> Worked:
    return Worked(steps, tuple(it.name for it in detection.fingers), finger.name if finger else None, notes)


def _has_data(step: Step) -> bool:
    """With nothing to fit on, a fitted step is an empty curve."""
    return not isinstance(step, CurveStep) or bool(step.lines)


def _fitting_note(others: Described) -> str:
    if not others.descriptions:
        return tr("Eigenvalues need enrolled samples, and there are none. Enroll or import some.")
    return tr("Fitted on %n enrolled samples.", "Fitted on %n enrolled sample.", len(others.descriptions))
