"""Writes every sample for training: its pictures, its geometry as JSON and COCO keypoints, and a split."""

import json
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from workstation.capture.metadata.photo_place import without_place
from workstation.storage.hands.samples import digest_of
from workstation.storage.records import Sample
from workstation.support.private_files import make_private_folder, write_private
from workstation.support.progress import Progress
from workstation.workflows.batch import Failure, in_order
from workstation.workflows.desk import Desk
from workstation.workflows.exports.copies import recording
from workstation.workflows.exports.export_files import new_folder
from workstation.workflows.exports.geometry_formats import (
    FORMAT,
    Json,
    coco_annotations,
    coco_document,
    geometry_of,
)
from workstation.workflows.exports.manifest import manifest_row, write_manifest
from workstation.workflows.exports.person_split import PARTS, Split
from workstation.workflows.exports.training_pictures import FOLDERS, Pictures, pictures_of
from workstation.workflows.recognition.duplicates import find_duplicates
from workstation.workflows.samples import review
from workstation.workflows.samples.analysis import detect_original
from workstation.workflows.samples.flags import review_record
from workstation.workflows.samples.roi_pictures import RoiFormat, in_full

GEOMETRY_FILE = "geometry.json"
VERSIONS = ("automatic", "corrected")
_IN_COCO = ("id", "width", "height", "subject", "sha256", "file_sha256")


@dataclass(frozen=True)
class ExportOptions:
    rois: RoiFormat = field(default_factory=RoiFormat)
    split: Split = field(default_factory=Split)


@dataclass
class ExportReport:
    samples: int = 0
    rois: int = 0
    subjects: dict[str, int] = field(default_factory=dict)  # in each part of the split
    problems: list[tuple[str, str]] = field(default_factory=list)  # the sample and the reason


@dataclass(frozen=True)
class _Exported:
    record: Json
    annotations: dict[str, list[Json]]  # by version
    row: dict[str, str]  # of the manifest; empty for a rejected sample


def export_annotations(
    desk: Desk, folder: Path, progress: Progress | None = None, options: ExportOptions | None = None
) -> ExportReport:
    """The folder appears whole or not at all, and only its owner can read it. Raises RefusedError."""
    options = options or ExportOptions()
    report = ExportReport()
    with recording(desk, "annotations", folder), new_folder(folder) as draft:
        exported = _write_pictures(desk, draft, options.rois, progress, report)
        kept = [it for it in exported if it.row]
        alike = [(pair.first.id, pair.second.id) for pair in find_duplicates(desk, progress)]
        parts = options.split.parts(filter(None, (it.row["subject"] for it in kept)), alike)
        split = {"shares": dict(zip(PARTS, options.split.shares, strict=True)), "seed": options.split.seed}
        records = [it.record for it in exported]
        _write_json(draft / GEOMETRY_FILE, {"format": FORMAT, "split": split, "samples": records})
        _write_coco(draft, kept, parts)
        write_manifest(draft, [it.row | {"split": parts.get(it.row["subject"], "")} for it in kept])
    report.samples = len(exported)
    report.subjects = {part: list(parts.values()).count(part) for part in PARTS}
    return report


def _write_pictures(
    desk: Desk, folder: Path, form: RoiFormat, progress: Progress | None, report: ExportReport
) -> list[_Exported]:
    stored = review.describe(desk, sorted(review.queue(desk, "all")))
    exported = []
    for name in FOLDERS:
        make_private_folder(folder / name)
    with closing(in_order(partial(_export, desk, form), stored.values())) as results:
        for done, (sample, result) in enumerate(results, 1):
            if isinstance(result, Failure):
                place = ", ".join(filter(None, (sample.subject_id, sample.file_name)))
                report.problems.append((place, result.reason))
            else:
                entry, pictures = result
                exported.append(entry)
                if pictures:
                    for name, content in pictures.files.items():
                        write_private(folder / name, content)
                    report.rois += len(pictures.rois) + bool(pictures.palm)
            if progress:
                progress(done, len(stored))
    return exported


def _export(desk: Desk, form: RoiFormat, sample: Sample) -> tuple[_Exported, Pictures | None]:
    analysis = desk.load_sample(sample.key)
    corrected = in_full(analysis)
    automatic = detect_original(analysis.original, analysis.parameters) if analysis.corrections else corrected
    detections = dict(zip(VERSIONS, (automatic, corrected), strict=True))
    height, width = corrected.picture.pixels.shape[:2]
    is_rejected = sample.review_state == "rejected"
    pictures = None if is_rejected else pictures_of(sample, analysis.original, corrected, form)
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
        "image": pictures.image if pictures else None,
        "mask": pictures.mask if pictures else None,
        "rois": list(pictures.rois.values()) if pictures else [],
        "palm_roi": pictures.palm if pictures else None,
    }
    annotations = {version: coco_annotations(it, (width, height)) for version, it in detections.items()}
    row = manifest_row(sample, corrected, pictures) if pictures else {}
    return _Exported(record, annotations, row), pictures


def _write_coco(folder: Path, kept: list[_Exported], parts: Mapping[str, str]) -> None:
    def write(name: str, version: str, chosen: list[_Exported]) -> None:
        images = [(_coco_image(it.record), it.annotations[version]) for it in chosen]
        _write_json(folder / f"coco-{name}.json", coco_document(f"Hand creases, {name}", images))

    for version in VERSIONS:
        write(version, version, kept)
    for part in PARTS:
        write(part, "corrected", [it for it in kept if parts.get(it.row["subject"]) == part])


def _coco_image(record: Json) -> Json:
    return {"file_name": record["image"], **{name: record[name] for name in _IN_COCO}}


def _write_json(path: Path, document: Json) -> None:
    write_private(path, json.dumps(document, default=float).encode())
