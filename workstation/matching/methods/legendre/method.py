"""The paper's steps, behind the interface of a method."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from workstation.detection.geometry import Array
from workstation.detection.papers.steps import Step
from workstation.detection.records import Detection, Finger
from workstation.matching.methods import drawing
from workstation.matching.methods.explanation import Explanation, Heading, Sample, Steps, rows_by_finger
from workstation.matching.methods.fingerwise import Description, distances, fingerwise
from workstation.matching.methods.interface import ALL_ROIS, Matcher, Method, Selection
from workstation.matching.methods.legendre.constants import MOST_ORDERS, LegendreConstants
from workstation.matching.methods.legendre.features import fit_feature_space
from workstation.matching.methods.legendre.moments import legendre_moments, project
from workstation.matching.methods.legendre.rectangle import cut_rectangle, normalise_light, place_rectangle
from workstation.matching.methods.legendre.steps import finger_steps
from workstation.support.translation import tr

_MOMENTS_GAMMA = 0.6  # lifts the small moments in their picture
_MOMENTS_HEIGHT = 4  # of that picture, in heights of the rectangle's


@dataclass(frozen=True)
class Legendre(LegendreConstants, Method[Description]):
    is_fitted = True

    def rectangle(self, detection: Detection, finger: Finger, selection: Selection = ALL_ROIS) -> Array:
        """Where one crease is selected, its ROI is the rectangle."""
        if selection.crease:
            box = next(it.box for it in finger.creases if it.name == selection.crease)
        else:
            box = place_rectangle(finger, self)
        return cut_rectangle(detection.picture, box, self)

    def moments(self, rectangle: Array) -> Array:
        """MOST_ORDERS x angles."""
        return legendre_moments(project(normalise_light(rectangle, self), self.angles_deg), MOST_ORDERS)

    def refusal(self, detection: Detection) -> str:
        if detection.fingers and not self._fingers(detection):
            text = tr('{method} is set to the finger "{finger}", which does not show. Take another picture.')
            return text.format(method=self.name, finger=self.finger)
        return super().refusal(detection)

    def describe(self, detection: Detection, selection: Selection = ALL_ROIS) -> Description:
        return {
            finger.name: self.moments(self.rectangle(detection, finger, selection))[None]
            for finger in self._fingers(detection, selection)
        }

    def fit(
        self, enrolled: Sequence[Description], hands: Sequence[Hashable] | None = None
    ) -> Matcher[Description]:
        return fingerwise(distances, fit_feature_space(self, enrolled, hands).features)

    def steps(self, detection: Detection, finger: Finger, others: Sequence[Description] = ()) -> list[Step]:
        return finger_steps(self, detection.picture, finger, others)

    def explain(self, probe: Sample, stored: Sample | None) -> Explanation:
        title = tr("Moments\n{orders} × {angles}").format(
            orders=self.moment_order, angles=len(self.angles_deg)
        )

        def draw(detection: Detection, finger: Finger) -> Steps:
            rectangle = self.rectangle(detection, finger)
            matrix = self.moments(rectangle)[: self.moment_order]
            lifted = np.sign(matrix) * abs(matrix) ** _MOMENTS_GAMMA
            return {
                Heading(step=tr("ROI")): drawing.grey(rectangle),
                Heading(step=title, height=_MOMENTS_HEIGHT): drawing.tiled(drawing.signed(lifted)),
            }

        caption = tr("Orders 0 to {last} from the top; Radon angles 0° to 180° from the left.")
        legend = [(drawing.BLUE, tr("Above zero")), (drawing.ORANGE, tr("Below zero"))]
        every_finger = rows_by_finger(probe, stored, draw)
        rows = {name: it for name, it in every_finger.items() if self.is_chosen(name)}
        return Explanation(rows, caption.format(last=self.moment_order - 1), legend)

    def _fingers(self, detection: Detection, selection: Selection = ALL_ROIS) -> list[Finger]:
        """A selection that names a finger overrules the chosen one."""
        return [it for it in selection.fingers_of(detection) if selection.finger or self.is_chosen(it.name)]
