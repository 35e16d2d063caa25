"""`elastic` behind the shared interface. Its description is the template."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from workstation.detection.names import HAND_FINGERS
from workstation.detection.records import Detection
from workstation.matching import elastic, features
from workstation.matching.methods.interface import ALL_ROIS, Matcher, Method, Selection
from workstation.matching.template import Template, make_template


@dataclass(frozen=True)
class Elastic(Method[Template]):
    name = "elastic"
    is_calibrated = True

    def describe(self, detection: Detection, selection: Selection = ALL_ROIS) -> Template:
        template = make_template(detection)
        if selection == ALL_ROIS:
            return template
        maps = np.zeros_like(template.maps)
        for finger in selection.fingers_of(detection):
            creases = features.cell_frame(finger).from_original([it.point for it in finger.creases])
            middle = max(0, round(creases[:, 0].mean()))
            kept = {None: np.s_[:], "proximal": np.s_[:middle], "distal": np.s_[middle:]}[selection.crease]
            place = np.s_[:] if template.is_single else HAND_FINGERS.index(finger.name)
            maps[place, ..., kept] = template.maps[place, ..., kept]
        return replace(template, maps=maps)

    def fit(self, enrolled: Sequence[Template], hands: Sequence[Hashable] | None = None) -> Matcher[Template]:
        return elastic
