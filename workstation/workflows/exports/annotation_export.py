"""Writes the geometry of every sample as JSON and COCO keypoints, and its ROIs as PNG."""

import json
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from workstation.capture.metadata.photo_place import without_place
from workstation.capture.photos import decode, encode_png
from workstation.detection.fingers.rois import cut_roi
from workstation.detection.records import Detection
from workstation.storage.hands.samples import digest_of
from workstation.storage.records import Sample
from workstation.support.private_files import make_private_folder, write_private
from workstation.support.progress import Progress
from workstation.workflows.batch import Failure, in_order
from workstation.workflows.desk import Desk
from workstation.workflows.exports.copies import recording
from workstation.workflows.exports.export_files import new_folder
from workstation.workflows.exports.file_names import safe_name
from workstation.workflows.exports.geometry_formats import (
    COCO_CATEGORIES,
    FORMAT,
    Json,
    coco_annotation,
    geometry_of,
)
from workstation.workflows.samples import review
from workstation.workflows.samples.analysis import detect_original
from workstation.workflows.samples.flags import review_record
from workstation.workflows.samples.roi_pictures import cut_palm

GEOMETRY_FILE = "geometry.json"
VERSIONS = ("automatic", "corrected")
MAX_ROI_PX = 1024


@dataclass
class ExportReport:
    samples: int = 0
    rois: int = 0
    problems: list[tuple[str, str]] = field(default_factory=list)  # the sample and the reason


@dataclass(frozen=True)
class _Exported:
    record: Json
    annotations: dict[str, list[Json]]  # by version
    rois: dict[str, bytes]  # by path in the export


def export_annotations(desk: Desk, folder: Path, progress: Progress | None = None) -> ExportReport:
    """The folder appears whole or not at all, and only its owner can read it. Raises RefusedError."""
    with recording(desk, "annotations", folder), new_folder(folder) as draft:
        return _write_all(desk, draft, progress)


def _write_all(desk: Desk, folder: Path, progress: Progress | None) -> ExportReport:
    stored = review.describe(desk, sorted(review.queue(desk, "all")))
    report = ExportReport()
    records: list[Json] = []
    images: list[Json] = []
    annotations: dict[str, list[Json]] = {version: [] for version in VERSIONS}
    make_private_folder(folder / "rois")
    make_private_folder(folder / "palms")
    with closing(in_order(partial(_export, desk), stored.values())) as results:
        for done, (sample, result) in enumerate(results, 1):
            if isinstance(result, Failure):
                report.problems.append((f"{sample.subject_id}, {sample.file_name}", result.reason))
            else:
                records.append(result.record)
                for name, png in result.rois.items():
                    write_private(folder / name, png)
                report.rois += len(result.rois)
                if sample.review_state != "rejected":
                    shared = ("id", "file_name", "width", "height", "subject", "sha256")
                    images.append({name: result.record[name] for name in shared})
                    for version, listed in annotations.items():
                        for annotation in result.annotations[version]:
                            listed.append({"id": len(listed) + 1, "image_id": sample.key, **annotation})
            if progress:
                progress(done, len(stored))
    _write_json(folder / GEOMETRY_FILE, {"format": FORMAT, "samples": records})
    for version, listed in annotations.items():
        info = {"description": f"Finger creases, {version}"}
        coco = {"info": info, "images": images, "annotations": listed, "categories": COCO_CATEGORIES}
        _write_json(folder / f"coco-{version}.json", coco)
    report.samples = len(records)
    return report


def _export(desk: Desk, sample: Sample) -> _Exported:
    analysis = desk.load_sample(sample.key)
    corrected = analysis.detection
    automatic = detect_original(analysis.original, analysis.parameters) if analysis.corrections else corrected
    detections = dict(zip(VERSIONS, (automatic, corrected), strict=True))
    whole = corrected.picture if corrected.picture.scale == 1 else decode(analysis.original, max_scale=1)
    height, width = whole.pixels.shape[:2]
    is_rejected = sample.review_state == "rejected"
    in_full = replace(corrected, picture=whole)
    rois = {} if is_rejected else _rois(sample, in_full)
    palm = {} if is_rejected else _palm_roi(sample, in_full)
    record = {
        "id": sample.key,
        "sha256": digest_of(analysis.original).hex(),
        "file_sha256": digest_of(without_place(analysis.original)).hex(),
        "subject": sample.subject_id,
        "file_name": sample.file_name,
        "width": width,
        "height": height,
        "labels": sample.labels,
        **review_record(sample),
        "finder": analysis.parameters.finder,
        "corrections": analysis.corrections.to_json() if analysis.corrections else None,
        **{version: geometry_of(detection) for version, detection in detections.items()},
        "rois": list(rois),
        "palm_roi": next(iter(palm), None),
    }
    annotations = {
        version: [coco_annotation(finger, (width, height)) for finger in detection.fingers]
        for version, detection in detections.items()
    }
    return _Exported(record, annotations, rois | palm)


def _stem(sample: Sample) -> str:
    # The key leads: it keeps names apart, and none can be a name that Windows reserves.
    return "_".join(
        [f"{sample.key:06}", safe_name(sample.subject_id), safe_name(Path(sample.file_name).stem)]
    )


def _palm_roi(sample: Sample, detection: Detection) -> dict[str, bytes]:
    if (palm := detection.palm) is None:
        return {}
    side_px = min(round(max(palm.box.length_px, palm.box.width_px)), MAX_ROI_PX)
    return {f"palms/{_stem(sample)}_palm.png": encode_png(cut_palm(detection.picture, palm, side_px))}


def _rois(sample: Sample, detection: Detection) -> dict[str, bytes]:
    rois = {}
    for finger in detection.fingers:
        for crease in finger.creases:
            sides_px = crease.box.length_px, crease.box.width_px
            shrink = min(1.0, MAX_ROI_PX / max(sides_px))
            columns, rows = (max(1, round(side * shrink)) for side in sides_px)
            png = encode_png(cut_roi(detection, crease, columns, rows))
            rois[f"rois/{_stem(sample)}_{finger.name}_{crease.name}.png"] = png
    return rois


def _write_json(path: Path, document: Json) -> None:
    write_private(path, json.dumps(document, default=float).encode())
