"""`elastic` behind the shared interface. Its description is the template."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import cv2
import numpy as np

from workstation.detection.geometry import Array, Frame
from workstation.detection.names import HAND_FINGERS, FingerName
from workstation.detection.picture import Picture
from workstation.detection.records import Detection, Finger
from workstation.matching import elastic, features
from workstation.matching.methods import drawing
from workstation.matching.methods.explanation import Explanation, Heading, Row, Sample
from workstation.matching.methods.interface import ALL_ROIS, Matcher, Method, Selection
from workstation.matching.methods.palm_alignment import align_palm
from workstation.matching.template import Template, make_template
from workstation.support.translation import tr

# These shape only the explanation's pictures, and were chosen by eye.
_ZOOM = 6  # picture pixels to a cell of a map
_PALM_HEIGHT = 3  # of its row, against a finger's
_SKIN_FLOOR = 8  # in grey levels, so that black has a logarithm
_LIGHT_SIGMA = 3  # in cells: what is broader is lighting
_SKIN_GREY = 200  # the level of skin with no line
_SKIN_CONTRAST = 420  # grey levels to a unit of log brightness
_DARKEST_GREY = 20
_AGREEMENT_SIGMA = 2.5  # in cells
_AGREEMENT_LEVELS = (0.15, 0.45)  # local correlations: chance, and what the same skin reaches
_EDGE_SIGMA = 1  # in cells: rounds the outline of what was compared
_LEAST_COMPARED = 0.4  # the share of nearby cells that both maps must have, for a tint
_TINT_STRENGTH = 0.8  # the share of the skin's grey that takes the colour
_CLEAR_TINT = 245  # the level of a colour's channel that leaves the skin as it is


@dataclass(frozen=True)
class Elastic(Method[Template]):
    name = "elastic"
    is_calibrated = True
    uses_stored_templates = True
    uses_palm: ClassVar[bool] = True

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
        return replace(template.without_palm(), maps=maps)

    def fit(self, enrolled: Sequence[Template], hands: Sequence[Hashable] | None = None) -> Matcher[Template]:
        return elastic

    def probe(self, template: Template) -> elastic.Probe:
        return elastic.Probe(template)

    def explain(self, probe: Sample, stored: Sample | None) -> Explanation:
        if stored is None:
            return Explanation()
        rows = [Row(Heading(name), (picture,)) for name, picture in _agreement(probe, stored).items()]
        if self.uses_palm and (palm := _palm_agreement(probe, stored)) is not None:
            rows.append(Row(Heading("palm", height=_PALM_HEIGHT), (palm,)))
        legend = [
            (drawing.BLUE, tr("Agree")),
            (drawing.ORANGE, tr("Differ")),
            (drawing.NEUTRAL, tr("Unsure or not compared")),
        ]
        return Explanation({None: rows}, tr("The probe’s lines against the stored ones."), legend)


@dataclass(frozen=True)
class ElasticFingers(Elastic):
    """As the papers' methods do, it leaves the palm out."""

    name = "elastic-fingers"
    uses_palm = False

    def describe(self, detection: Detection, selection: Selection = ALL_ROIS) -> Template:
        return super().describe(detection, selection).without_palm()

    def probe(self, template: Template) -> elastic.Probe:
        return elastic.Probe(template.without_palm())


def _agreement(probe: Sample, stored: Sample) -> dict[FingerName, Array]:
    """The probe's fingers, blue where the stored sample's lines are found and orange where not."""
    if probe.template is None or stored.template is None:
        return {}
    aligned = elastic.align(probe.template, stored.template)
    pictures = {}
    for name, own, other in zip(HAND_FINGERS, probe.template.maps, aligned, strict=True):
        if finger := probe.detection.finger(name) or probe.detection.finger("single"):
            shown = "single" if probe.template.is_single and stored.template.is_single else name
            pictures[shown] = _tinted(_finger_skin(probe.detection.picture, finger), own, other)
    return pictures


def _palm_agreement(probe: Sample, stored: Sample) -> Array | None:
    """Tinted as the fingers are, and turned so that they would be at the top."""
    palm = probe.detection.palm
    if palm is None or probe.template is None or stored.template is None:
        return None
    side_px = features.PALM_CELLS * _ZOOM
    skin = _evenly_lit(probe.detection.picture.cut(palm.box.frame(side_px, side_px), side_px, side_px))
    return np.rot90(_tinted(skin, probe.template.palm, align_palm(probe.template, stored.template)))


def _finger_skin(picture: Picture, finger: Finger) -> Array:
    """The finger under its map."""
    cells = features.cell_frame(finger)
    cell_middle_px = (_ZOOM - 1) / 2
    frame = Frame.along(
        finger.axis.direction, cells.step_px / _ZOOM, cells.origin, (cell_middle_px, cell_middle_px)
    )
    return _evenly_lit(picture.cut(frame, features.COLUMNS * _ZOOM, features.ROWS * _ZOOM))


def _evenly_lit(pixels: Array) -> Array:
    green = pixels[..., 1].astype(np.float32) + _SKIN_FLOOR
    light = cv2.GaussianBlur(green, (0, 0), _LIGHT_SIGMA * _ZOOM)
    return np.clip(_SKIN_GREY + _SKIN_CONTRAST * np.log(green / light), _DARKEST_GREY, drawing.WHITE)


def _tinted(skin: Array, own: Array, other: Array) -> Array:
    both = np.asarray(own.any(axis=0) & other.any(axis=0), np.float32)

    def nearby(values: Array, sigma: float) -> Array:
        return cv2.resize(cv2.GaussianBlur(values, (0, 0), sigma), skin.shape[::-1])

    def product(first: Array, second: Array) -> Array:
        return nearby((first.astype(np.float32) * second).sum(axis=0) * both, _AGREEMENT_SIGMA)

    correlation = product(own, other) / np.sqrt(product(own, own) * product(other, other) + 1)
    colours = drawing.signed(np.interp(correlation, _AGREEMENT_LEVELS, (-1, 1)), most=1)
    is_compared = nearby(both, _EDGE_SIGMA) > _LEAST_COMPARED
    strength = _TINT_STRENGTH * is_compared[..., None]
    tint = 1 - strength + strength * colours / _CLEAR_TINT
    return (skin[..., None] * tint).clip(0, drawing.WHITE).astype(np.uint8)
