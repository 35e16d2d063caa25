"""The table of an export's samples: a row each, with the paths of its pictures."""

from pathlib import Path

from workstation.detection.names import CREASE_NAMES, FINGER_NAMES
from workstation.detection.records import Detection
from workstation.storage.records import Sample
from workstation.workflows.exports.export_files import write_table
from workstation.workflows.exports.training_pictures import Pictures

MANIFEST_FILE = "manifest.csv"
_COLUMNS = (
    *("file", "subject", "split", "id", "side", "status", "review_state", "corrected", "flags"),
    *("mask", "mask_source"),
    *(f"{finger}_{crease}" for finger in FINGER_NAMES for crease in CREASE_NAMES),
    "palm",
)


def manifest_row(sample: Sample, detection: Detection, pictures: Pictures) -> dict[str, str]:
    """Without its split, which depends on who else is exported."""
    return {
        "file": pictures.image,
        "subject": sample.subject_id,
        "id": str(sample.key),
        "side": detection.side or "",
        "status": detection.status,
        "review_state": sample.review_state,
        "corrected": "yes" if detection.corrections else "no",
        "flags": " ".join(sorted(sample.flags)),
        "mask": pictures.mask or "",
        "mask_source": pictures.mask_source or "",
        **pictures.rois,
        "palm": pictures.palm or "",
        **{f"label_{name}" if name in _COLUMNS else name: value for name, value in sample.labels.items()},
    }


def write_manifest(folder: Path, rows: list[dict[str, str]]) -> None:
    # With a byte order mark, Python's csv module would misread the first column's name.
    write_table(folder / MANIFEST_FILE, _COLUMNS, rows, "utf-8")
