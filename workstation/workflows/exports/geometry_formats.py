"""A detection's geometry as plain JSON values, and as COCO keypoints."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, Literal

import cv2
import numpy as np

from workstation.detection.geometry import Array, normal
from workstation.detection.names import CREASE_NAMES, FINGER_NAMES, FingerName
from workstation.detection.records import Detection

Json = dict[str, Any]
Part = FingerName | Literal["palm"]

FORMAT = "crease-geometry-1"
COCO_OFFSET_PX = 0.5  # it puts (0, 0) at the top left corner of the image, not at a pixel's centre
KEYPOINTS: dict[Part, tuple[str, ...]] = {
    **dict.fromkeys(FINGER_NAMES, ("base", *CREASE_NAMES, "tip")),
    "palm": ("wrist_left", "fingers_left", "fingers_right", "wrist_right"),  # as seen with the fingers up
}
_CHAIN = [[1, 2], [2, 3], [3, 4]]
COCO_CATEGORIES = [
    {
        "id": number,
        "name": part,
        "supercategory": "palm" if part == "palm" else "finger",
        "keypoints": names,
        "skeleton": [*_CHAIN, [4, 1]] if part == "palm" else _CHAIN,
    }
    for number, (part, names) in enumerate(KEYPOINTS.items(), 1)
]
_VISIBLE = 2
_HIDDEN = 1


def geometry_of(detection: Detection) -> Json:
    return {
        "status": detection.status,
        "reasons": [doubt.value for doubt in detection.doubts],
        "side": detection.side,
        "fingers": [
            {
                "name": finger.name,
                "axis": asdict(finger.axis),
                "width_px": finger.width_px,
                "creases": {it.name: {"point": it.point, "box": asdict(it.box)} for it in finger.creases},
            }
            for finger in detection.fingers
        ],
        "palm": asdict(detection.palm) if detection.palm else None,
    }


def keypoints_of(detection: Detection) -> dict[Part, Array]:
    """For each part in use 4 × 2, in the order of KEYPOINTS."""
    points: dict[Part, Array] = {
        it.name: np.array([it.axis.base, *(crease.point for crease in it.creases), it.axis.tip])
        for it in detection.fingers
    }
    if detection.palm:
        points["palm"] = detection.palm.box.corners
    return points


def coco_annotations(detection: Detection, size_px: tuple[int, int]) -> list[Json]:
    """Without their ids."""
    points = {part: it + COCO_OFFSET_PX for part, it in keypoints_of(detection).items()}
    annotations = []
    for finger in detection.fingers:
        line = points[finger.name]
        across = normal(finger.axis.direction) * finger.width_px / 2
        outline = np.array([line[0] - across, line[-1] - across, line[-1] + across, line[0] + across])
        annotations.append(_annotation(finger.name, line, outline, size_px))
    if detection.palm:
        annotations.append(_annotation("palm", points["palm"], points["palm"], size_px))
    return annotations


def coco_document(description: str, images: Sequence[tuple[Json, list[Json]]]) -> Json:
    """From each image's entry with its annotations."""
    listed = [{"image_id": image["id"], **it} for image, annotations in images for it in annotations]
    return {
        "info": {"description": description},
        "licenses": [],
        "images": [image for image, _ in images],
        "annotations": [{"id": number, **it} for number, it in enumerate(listed, 1)],
        "categories": COCO_CATEGORIES,
    }


def _annotation(part: Part, points: Array, outline: Array, size_px: tuple[int, int]) -> Json:
    low = outline.clip(0, size_px).min(axis=0)
    high = outline.clip(0, size_px).max(axis=0)
    inside = np.asarray(((points >= 0) & (points <= size_px)).all(axis=1))
    return {
        "category_id": list(KEYPOINTS).index(part) + 1,
        "keypoints": [
            number
            for point, is_inside in zip(points.round(2).tolist(), inside, strict=True)
            for number in (*point, _VISIBLE if is_inside else _HIDDEN)
        ],
        "num_keypoints": len(points),
        "bbox": np.concatenate([low, high - low]).round(2).tolist(),
        "area": round(cv2.contourArea(outline.astype(np.float32)), 2),
        "iscrowd": 0,
    }
