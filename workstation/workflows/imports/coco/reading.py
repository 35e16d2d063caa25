"""Reads a COCO document by its names, since tools renumber and reorder all that is in it."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from workstation.detection.corrections import MAX_COORDINATE_PX
from workstation.detection.geometry import Array
from workstation.support.translation import tr
from workstation.workflows.errors import RefusedError
from workstation.workflows.exports.geometry_formats import KEYPOINTS, Json, Part

_LISTS = ("images", "annotations", "categories")


@dataclass(frozen=True)
class _Category:
    part: Part
    order: list[int]  # where each of our keypoints stands among the file's
    count: int  # of the file's keypoints


@dataclass(frozen=True)
class LabelledImage:
    entry: Json  # of the file's images
    annotations: list[tuple[_Category, Any]] = field(default_factory=list)  # each with its keypoints
    parts: frozenset[Part] = frozenset()  # of which the file has categories

    def points(self) -> dict[Part, Array]:
        """For each part 4 × 2, in COCO's coordinates, and NaN where unlabelled. Raises RefusedError."""
        points = {}
        for category, keypoints in self.annotations:
            if category.part in points:
                text = tr("It has two annotations named {name}. Delete or rename one.")
                raise RefusedError(text.format(name=category.part))
            points[category.part] = _points(category, keypoints)
        return points


def is_coco(document: Any) -> bool:
    return isinstance(document, dict) and all(
        isinstance(document.get(name), list) and all(isinstance(it, dict) for it in document[name])
        for name in _LISTS
    )


def labelled_images(document: Json) -> list[LabelledImage]:
    """Those with an annotation of ours: one with none may just not be labelled yet. Raises RefusedError."""
    categories = {str(it.get("id")): found for it in document["categories"] if (found := _category(it))}
    if not categories:
        text = tr("This COCO file has no keypoints of ours. Its categories must be named {names}.")
        raise RefusedError(text.format(names=", ".join(KEYPOINTS)))
    ids = [str(it.get("id")) for it in document["images"]]
    if len(set(ids)) < len(ids):
        raise RefusedError(tr("Two images in this COCO file have one id. Export it again."))
    by_image = defaultdict(list)
    for annotation in document["annotations"]:
        if category := categories.get(str(annotation.get("category_id"))):
            by_image[str(annotation.get("image_id"))].append((category, annotation.get("keypoints")))
    parts = frozenset(it.part for it in categories.values())
    images = zip(ids, document["images"], strict=True)
    return [LabelledImage(entry, by_image[key], parts) for key, entry in images if key in by_image]


def _category(entry: Json) -> _Category | None:
    part = next((it for it in KEYPOINTS if it == _plain(entry.get("name"))), None)
    if part is None:
        return None
    ours = KEYPOINTS[part]
    listed = entry.get("keypoints")
    theirs = [_plain(it) for it in listed] if isinstance(listed, list) else []
    if set(ours) <= set(theirs):
        return _Category(part, [theirs.index(it) for it in ours], len(theirs))
    if len(theirs) in (0, len(ours)) and set(ours).isdisjoint(theirs):  # some tools only number them
        return _Category(part, list(range(len(ours))), len(ours))
    text = tr("The keypoints of {name} must be {names}. Rename them in the file.")
    raise RefusedError(text.format(name=part, names=", ".join(ours)))


def _plain(name: object) -> str:
    return str(name).strip().lower().replace(" ", "_").replace("-", "_")


def _points(category: _Category, keypoints: Any) -> Array:
    if keypoints in (None, []):
        return np.full((len(category.order), 2), np.nan)
    text = tr("The keypoints of {name} are not {count} times x, y and visibility. Mend them.")
    refusal = RefusedError(text.format(name=category.part, count=category.count))
    try:
        triples = np.array(keypoints, float).reshape(category.count, 3)[category.order]
    except (ValueError, TypeError, OverflowError) as error:
        raise refusal from error
    is_labelled = triples[:, 2:] != 0
    if not (abs(triples[is_labelled[:, 0]]) <= MAX_COORDINATE_PX).all():
        raise refusal
    return np.where(is_labelled, triples[:, :2], np.nan)
