"""What the published methods share: features a finger, and the way from fingers' scores to a hand's."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from workstation.detection.geometry import Array
from workstation.detection.names import FINGER_NAMES, FingerName
from workstation.detection.records import Crease, Detection
from workstation.matching.blockwise import BlockScorer, Blockwise
from workstation.matching.methods.interface import Selection

Description = Mapping[FingerName, Array]  # each is ROIs x the method's features
Distance = Callable[[Array, Array], Array]  # one ROI of many probes, and of the gallery: probes x gallery
# For each finger: which descriptions have it, and their features, an array for each ROI.
_Stacks = Mapping[FingerName, tuple[list[int], list[Array]]]

_PROBE_BLOCK = 64  # probes scored at once, which bounds the memory
_GALLERY_BLOCK = 1024  # enrolled samples that they meet at once


def describe_rois(
    detection: Detection, selection: Selection, extract: Callable[[Crease], Array]
) -> Description:
    return {
        finger.name: np.array([extract(it) for it in finger.creases if selection.crease in (None, it.name)])
        for finger in selection.fingers_of(detection)
    }


def distances(probes: Array, gallery: Array) -> Array:
    """Euclidean, between rows."""
    squares = (probes**2).sum(axis=1)[:, None] + (gallery**2).sum(axis=1) - 2 * probes @ gallery.T
    return np.sqrt(np.maximum(squares, 0))


def best_products(shifted: Array, gallery: Array) -> Array:
    """Probes x shifts x values against gallery x values: each pair's greatest dot product."""
    products = shifted.reshape(-1, shifted.shape[-1]) @ gallery.T
    return products.reshape(*shifted.shape[:2], -1).max(axis=1)


def _as_floats(features: Array) -> Array:
    return features.astype(np.float32)


def fingerwise(distance: Distance, prepare: Callable[[Array], Array] = _as_floats) -> Blockwise[Description]:
    """A score is 1 / (1 + the mean distance over the ROIs that both have).

    `prepare` turns stored features into what `distance` takes.
    """

    def scorer_of(block: Sequence[Description]) -> BlockScorer[Description]:
        enrolled = _by_finger(block, prepare)

        def scores(probes: Sequence[Description], count: int) -> Array:
            shape = len(probes), len(block)
            apart = _distances(distance, _by_finger(probes, prepare), enrolled, shape)
            return 1 / (1 + apart[:, :count])

        return scores

    return Blockwise(scorer_of, _PROBE_BLOCK, _GALLERY_BLOCK)


def _by_finger(descriptions: Sequence[Description], prepare: Callable[[Array], Array]) -> _Stacks:
    stacks = {}
    for name in FINGER_NAMES:
        if having := [place for place, it in enumerate(descriptions) if name in it]:
            features = np.stack([descriptions[place][name] for place in having], axis=1)
            stacks[name] = having, [prepare(roi) for roi in features]
    return stacks


def _distances(distance: Distance, probes: _Stacks, gallery: _Stacks, shape: tuple[int, int]) -> Array:
    total = np.zeros(shape)
    count = np.zeros(shape)
    least = np.full(shape, np.inf)
    for name, (rows, probe_rois) in probes.items():
        for other, (columns, gallery_rois) in gallery.items():
            if name != other and "single" not in (name, other):
                continue
            pairs = np.ix_(rows, columns)
            apart = np.mean(list(map(distance, probe_rois, gallery_rois)), axis=0)
            if name == other:
                total[pairs] += apart
                count[pairs] += 1
            else:  # a finger of unknown name is whichever of the hand's fits best
                least[pairs] = np.minimum(least[pairs], apart)
    return np.divide(total, count, out=least, where=count > 0)
