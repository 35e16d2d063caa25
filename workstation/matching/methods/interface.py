"""What every method offers: describe a detection, fit on the enrolled, score, and explain itself."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Generic, Protocol, TypeVar

from workstation.detection.constants import ConstantError, Constants, choice, parameter
from workstation.detection.geometry import Array
from workstation.detection.names import CreaseName, FingerName
from workstation.detection.papers.steps import Step
from workstation.detection.quality import assess
from workstation.detection.records import Detection, Finger
from workstation.matching.elastic import Probe
from workstation.matching.methods.explanation import Explanation, Sample
from workstation.matching.template import Template
from workstation.support.progress import Progress
from workstation.support.translation import tr

__all__ = ["ALL_ROIS", "Matcher", "Method", "MethodError", "Selection", "choice", "parameter"]

Described = TypeVar("Described")
Scored = TypeVar("Scored", contravariant=True)


MethodError = ConstantError


@dataclass(frozen=True)
class Selection:
    """All of a method's ROIs, one finger's two, or one. Only like selections can be compared."""

    finger: FingerName | None = None
    crease: CreaseName | None = None

    def fingers_of(self, detection: Detection) -> list[Finger]:
        """A picture of one finger may show any finger, so it is always selected."""
        return [it for it in detection.fingers if self.finger in (None, it.name) or it.name == "single"]


ALL_ROIS = Selection()


class Matcher(Protocol[Scored]):
    """Scores are finite float32, and higher is more alike. 0 is the least: nothing could be compared."""

    def score(
        self, probes: Sequence[Scored], gallery: Sequence[Scored], progress: Progress | None = None, /
    ) -> Array:
        """Probes x gallery."""

    def score_all_pairs(self, descriptions: Sequence[Scored], progress: Progress | None = None, /) -> Array:
        """Symmetric. The diagonal means nothing."""


@dataclass(frozen=True)
class Method(Constants, ABC, Generic[Described]):
    """A frozen record whose fields are the method's parameters. Everything is pure and thread-safe."""

    # Whether a score s means that one stranger in 10^s does as well. Only then is there a verdict.
    is_calibrated: ClassVar[bool] = False
    # Whether its descriptions are the stored templates. Then the index searches them, with `probe`.
    uses_stored_templates: ClassVar[bool] = False
    is_fitted: ClassVar[bool] = False  # whether scores depend on who is enrolled
    uses_palm: ClassVar[bool] = False  # whether it matches the palm, and so needs no finger

    def refusal(self, detection: Detection) -> str:
        """Why it has nothing to go by in a usable detection. Empty if it has."""
        if self.uses_palm or detection.fingers:
            return ""
        return tr("Only a palm shows, and {method} needs fingers. Take another, or use elastic.").format(
            method=self.name
        )

    def judged(self, detection: Detection) -> Detection:
        """With the doubts that bear on its verdict: a clear palm is no help if it leaves that out."""
        if self.uses_palm or not self.is_calibrated or detection.palm is None:
            return detection
        return assess(replace(detection, placed_palm=None))

    @abstractmethod
    def describe(self, detection: Detection, selection: Selection = ALL_ROIS) -> Described:
        """At most 20 kB, with no hold on the picture. The detection must not have failed."""

    @abstractmethod
    def fit(
        self, enrolled: Sequence[Described], hands: Sequence[Hashable] | None = None
    ) -> Matcher[Described]:
        """`hands` tells, where that is known, which enrolled descriptions show the same hand."""

    def explain(self, probe: Sample, stored: Sample | None) -> Explanation:
        """Pictures of what it computes for a usable probe and, if there is one, a candidate. Optional."""
        return Explanation(caption=tr("This method shows no pictures of its work."))

    def steps(self, detection: Detection, finger: Finger, others: Sequence[Described] = ()) -> list[Step]:
        """What it computes for one finger, to study. A fitted step is fitted on `others`. Optional."""
        return []

    def probe(self, template: Template) -> Probe:
        """The template, ready to be scored against stored ones. Needed only with `uses_stored_templates`."""
        raise NotImplementedError(f"{self.name} does not use the stored templates.")
