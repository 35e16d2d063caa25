"""A detection's geometry as plain JSON values, and as COCO keypoints."""

from dataclasses import asdict
from typing import Any

import numpy as np

from workstation.detection.geometry import normal
from workstation.detection.names import CREASE_NAMES, FINGER_NAMES
from workstation.detection.records import Detection, Finger

Json = dict[str, Any]

FORMAT = "crease-geometry-1"
KEYPOINTS = ("base", *CREASE_NAMES, "tip")
COCO_CATEGORIES = [
    {
        "id": number,
        "name": name,
        "supercategory": "finger",
        "keypoints": KEYPOINTS,
        "skeleton": [[1, 2], [2, 3], [3, 4]],
    }
    for number, name in enumerate(FINGER_NAMES, 1)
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


def coco_annotation(finger: Finger, size_px: tuple[int, int]) -> Json:
    """Without its ids. COCO puts (0, 0) at the top left corner of the image, not at a pixel's centre."""
    points = np.array([finger.axis.base, *(it.point for it in finger.creases), finger.axis.tip]) + 0.5
    across = normal(finger.axis.direction) * finger.width_px / 2
    outline = np.vstack([points + across, points - across]).clip(0, size_px)
    low = outline.min(axis=0)
    high = outline.max(axis=0)
    inside = ((points >= 0) & (points <= size_px)).all(axis=1)
    return {
        "category_id": FINGER_NAMES.index(finger.name) + 1,
        "keypoints": [
            number
            for point, is_inside in zip(points.round(2).tolist(), inside, strict=True)
            for number in (*point, _VISIBLE if is_inside else _HIDDEN)
        ],
        "num_keypoints": len(KEYPOINTS),
        "bbox": np.concatenate([low, high - low]).round(2).tolist(),
        "area": round(float(finger.axis.length_px * finger.width_px), 2),
        "iscrowd": 0,
    }
