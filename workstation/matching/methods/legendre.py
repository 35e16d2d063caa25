"""`legendre`, of Luo and Lin (2007): Legendre moments of Radon projections, PCA and a weighted distance."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.polynomial.legendre import legvander

from workstation.detection.geometry import Array, Box, as_point
from workstation.detection.records import Detection, Finger
from workstation.matching.methods import drawing
from workstation.matching.methods.explanation import Explanation, Heading, Sample, Steps, rows_by_finger
from workstation.matching.methods.fingerwise import Description, distances, fingerwise
from workstation.matching.methods.interface import ALL_ROIS, Matcher, Method, Selection, parameter
from workstation.matching.methods.subspace import fit_subspace
from workstation.support.translation import tr

ROWS = 80
COLUMNS = 320
ANGLES_DEG = (0, 30, 60, 90, 120, 150, 180)
MOST_ORDERS = 30  # described, so that `moment_order` can be chosen afterwards
_LEAST_CONTRAST = 1e-3  # in grey levels: a blank rectangle stays blank
_LEAST_SPREAD = 1e-3  # of a component, so that one that never varies cannot decide alone
_MOMENTS_GAMMA = 0.6  # lifts the small moments in their picture
_MOMENTS_HEIGHT = 4  # of that picture, in heights of the rectangle's


@cache
def _kernels() -> Array:
    """Orders x angles x pixels. A moment of a projection is a sum over pixels (equation 4 put into 5).

    Each projection is spread over −1 to 1.
    """
    y, x = np.indices((ROWS, COLUMNS)).reshape(2, -1) - np.array([[ROWS - 1], [COLUMNS - 1]]) / 2
    cos, sin = (turn(np.radians(ANGLES_DEG))[:, None] for turn in (np.cos, np.sin))
    t = (x * cos - y * sin) / (abs(cos) * COLUMNS / 2 + abs(sin) * ROWS / 2)
    polynomials = legvander(t.astype(np.float32), MOST_ORDERS - 1) * np.sqrt(np.arange(MOST_ORDERS) + 0.5)
    return np.ascontiguousarray(polynomials.transpose(2, 0, 1) / x.size, np.float32)


def moments(rectangle: Array) -> Array:
    """Orders x angles, of the rectangle at one brightness and contrast."""
    grey = rectangle.astype(np.float32).ravel()
    return _kernels() @ ((grey - grey.mean()) / (grey.std() + _LEAST_CONTRAST))


def _spread(features: Array, fingers: Sequence[Hashable]) -> Array:
    """Equation 13's σ: of each component among the samples of one finger, pooled over all fingers.

    The spread among all samples counts as one more observation, and so decides where none is repeated.
    """
    numbers: dict[Hashable, int] = {}
    groups = np.array([numbers.setdefault(it, len(numbers)) for it in fingers])
    means = np.zeros((len(numbers), features.shape[1]))
    np.add.at(means, groups, features / np.bincount(groups)[groups, None])
    squares = ((features - means[groups]) ** 2).sum(axis=0) + features.var(axis=0)
    return np.sqrt(squares / (len(groups) - len(numbers) + 1)) + _LEAST_SPREAD


@dataclass(frozen=True)
class Legendre(Method[Description]):
    name = "legendre"
    is_fitted = True

    feature_length: int = parameter(15, 1, MOST_ORDERS * len(ANGLES_DEG))
    moment_order: int = parameter(11, 1, MOST_ORDERS)
    start: float = parameter(0.15, 0.0, 0.35)  # of the rectangle, in finger lengths from the base
    end: float = parameter(0.95, 0.65, 1.0)
    width: float = parameter(1.0, 0.2, 1.5)  # in finger widths

    def rectangle(self, detection: Detection, finger: Finger, selection: Selection = ALL_ROIS) -> Array:
        centre = as_point(finger.axis.at((self.start + self.end) / 2))
        length_px = (self.end - self.start) * finger.axis.length_px
        box = Box(centre, length_px, self.width * finger.width_px, finger.axis.angle_deg)
        if selection.crease:
            box = next(it.box for it in finger.creases if it.name == selection.crease)
        return cv2.cvtColor(
            detection.picture.cut(box.frame(COLUMNS, ROWS), COLUMNS, ROWS), cv2.COLOR_RGB2GRAY
        )

    def describe(self, detection: Detection, selection: Selection = ALL_ROIS) -> Description:
        return {
            finger.name: moments(self.rectangle(detection, finger, selection))[None]
            for finger in selection.fingers_of(detection)
        }

    def fit(
        self, enrolled: Sequence[Description], hands: Sequence[Hashable] | None = None
    ) -> Matcher[Description]:
        vectors = self._vectors(np.array([finger[0] for it in enrolled for finger in it.values()]))
        subspace = fit_subspace([vectors], vectors.shape[1], self.feature_length)
        owners = zip(range(len(enrolled)) if hands is None else hands, enrolled, strict=True)
        fingers = [(hand, name) for hand, it in owners for name in it]
        spread = _spread(subspace.project(vectors), fingers) if len(vectors) > 1 else 1
        return fingerwise(distances, lambda matrices: subspace.project(self._vectors(matrices)) / spread)

    def explain(self, probe: Sample, stored: Sample | None) -> Explanation:
        title = tr("Moments\n{orders} × {angles}").format(orders=self.moment_order, angles=len(ANGLES_DEG))

        def draw(detection: Detection, finger: Finger) -> Steps:
            rectangle = self.rectangle(detection, finger)
            matrix = moments(rectangle)[: self.moment_order]
            lifted = np.sign(matrix) * abs(matrix) ** _MOMENTS_GAMMA
            return {
                Heading(step=tr("ROI")): drawing.grey(rectangle),
                Heading(step=title, height=_MOMENTS_HEIGHT): drawing.tiled(drawing.signed(lifted)),
            }

        caption = tr("Orders 0 to {last} from the top; Radon angles 0° to 180° from the left.")
        legend = [(drawing.BLUE, tr("Above zero")), (drawing.ORANGE, tr("Below zero"))]
        rows = rows_by_finger(probe, stored, draw)
        return Explanation(rows, caption.format(last=self.moment_order - 1), legend)

    def _vectors(self, matrices: Array) -> Array:
        return matrices.reshape(-1, MOST_ORDERS * len(ANGLES_DEG))[:, : self.moment_order * len(ANGLES_DEG)]
