"""What the published methods share: features a finger, and the way from fingers' scores to a hand's."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from workstation.detection.geometry import Array
from workstation.detection.records import FINGER_NAMES, Crease, Detection, FingerName
from workstation.matching.methods.centroids import centred_creases
from workstation.matching.methods.interface import Selection

Description = Mapping[FingerName, Array]  # each is ROIs x the method's features
_PROBE_BLOCK, _GALLERY_BLOCK = 64, 1024  # scored at once, which bounds the memory


def describe_rois(
    detection: Detection, selection: Selection, extract: Callable[[Crease], Array]
) -> Description:
    return {
        finger.name: np.array(
            [extract(it) for it in centred_creases(finger) if selection.crease in (None, it.name)]
        )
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


@dataclass(frozen=True)
class FingerwiseMatcher:
    """A score is 1 / (1 + the mean distance over the ROIs that both have)."""

    distance: Callable[[Array, Array], Array]  # one ROI of many probes, and of the gallery: probes x gallery
    # From stored features to what `distance` takes.
    prepare: Callable[[Array], Array] = _as_floats

    def score(self, probes: Sequence[Description], gallery: Sequence[Description]) -> Array:
        return self._fill(probes, gallery, lower_half=False)

    def score_all_pairs(self, descriptions: Sequence[Description]) -> Array:
        scores = self._fill(descriptions, descriptions, lower_half=True)
        for row in range(len(scores)):
            scores[row, row:] = scores[row:, row]
        return scores

    def _fill(
        self, probes: Sequence[Description], gallery: Sequence[Description], *, lower_half: bool
    ) -> Array:
        scores = np.zeros((len(probes), len(gallery)), np.float32)
        for left in range(0, len(gallery), _GALLERY_BLOCK):
            columns = np.s_[left : left + _GALLERY_BLOCK]
            enrolled = self._by_finger(gallery[columns])
            for top in range(left if lower_half else 0, len(probes), _PROBE_BLOCK):
                rows = np.s_[top : top + _PROBE_BLOCK]
                self._fill_block(scores[rows, columns], self._by_finger(probes[rows]), enrolled)
        return scores

    def _by_finger(
        self, descriptions: Sequence[Description]
    ) -> dict[FingerName, tuple[list[int], list[Array]]]:
        """For each finger: which descriptions have it, and their features, an array for each ROI."""
        stacks = {}
        for name in FINGER_NAMES:
            if having := [place for place, it in enumerate(descriptions) if name in it]:
                features = np.stack([descriptions[place][name] for place in having], axis=1)
                stacks[name] = having, [self.prepare(roi) for roi in features]
        return stacks

    def _fill_block(
        self,
        scores: Array,
        probes: Mapping[FingerName, tuple[list[int], list[Array]]],
        gallery: Mapping[FingerName, tuple[list[int], list[Array]]],
    ) -> None:
        total, count, least = np.zeros(scores.shape), np.zeros(scores.shape), np.full(scores.shape, np.inf)
        for name, (rows, probe_rois) in probes.items():
            for other, (columns, gallery_rois) in gallery.items():
                if name != other and "single" not in (name, other):
                    continue
                pairs = np.ix_(rows, columns)
                distance = np.mean(list(map(self.distance, probe_rois, gallery_rois)), axis=0)
                if name == other:
                    total[pairs] += distance
                    count[pairs] += 1
                else:  # a finger of unknown name is whichever of the hand's fits best
                    least[pairs] = np.minimum(least[pairs], distance)
        scores[:] = 1 / (1 + np.divide(total, count, out=least, where=count > 0))
