"""Writes people's data in open formats: the originals, a JSON file a subject, and a labels file."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from workstation.capture.formats import format_of
from workstation.capture.metadata.photo_place import without_place
from workstation.storage.check_ins import transfer as check_ins
from workstation.storage.database import Connection
from workstation.storage.hands import samples
from workstation.storage.people import record_ids, subjects, transfer
from workstation.storage.records import Sample, Subject
from workstation.support.private_files import make_private_folder, write_private
from workstation.support.progress import Progress
from workstation.workflows.access.roles import Duty, require
from workstation.workflows.desk import Desk
from workstation.workflows.existing_records import existing_subject
from workstation.workflows.exports.copies import recording
from workstation.workflows.exports.export_files import new_folder, write_table
from workstation.workflows.exports.file_names import safe_name
from workstation.workflows.imports.exported_samples import SUBJECT_FILE
from workstation.workflows.samples.flags import review_record

LABELS_FILE = "labels.csv"
_OWN_COLUMNS = ("file", "subject", "name")


@dataclass
class Export:
    subject_count: int = 0
    image_count: int = 0


def export(
    desk: Desk, folder: Path, subject_key: int | None = None, progress: Progress | None = None
) -> Export:
    """One subject or all, to a new folder that only its owner can read. Raises RefusedError."""
    require(desk, Duty.EXPORT)
    with desk.database.reading() as connection:
        one = None if subject_key is None else existing_subject(connection, subject_key)
        keys = [one.key] if one else transfer.all_subject_keys(connection)
    report = Export()
    rows = []
    with recording(desk, "export", folder, subject_key), new_folder(folder) as draft:
        for done, key in enumerate(keys, 1):
            with desk.database.reading() as connection:
                subject = subjects.with_key(connection, key)
                described = _describe(connection, subject) if subject else None
            if subject and described:
                rows += _write_subject(desk, subject, described, draft, report)
            if progress:
                progress(done, len(keys))
        write_table(draft / LABELS_FILE, _OWN_COLUMNS, rows, "utf-8-sig")
    return report


def _describe(connection: Connection, subject: Subject) -> dict[str, object]:
    return {
        "subject": subject.id,
        "name": subject.name,
        "notes": subject.notes,
        "fields": dict(subject.fields),
        "alert": subject.alert,
        "record_ids": record_ids.of_subject(connection, subject.key),
        "created_at": subject.created_at,
        "consents": [asdict(it) for it in subjects.consents(connection, subject.key)],
        "check_ins": check_ins.of_subject(connection, subject.key),
    }


def _write_subject(
    desk: Desk, subject: Subject, described: dict[str, object], root: Path, report: Export
) -> list[dict[str, str]]:
    # Keys lead: they keep names apart, and none can be a name that Windows reserves.
    folder = f"{subject.key:06}_{safe_name(subject.id)}"
    make_private_folder(root / folder)
    records = []
    rows = []
    for sample in desk.samples(subject.id):
        with desk.database.reading() as connection:
            original = samples.original(connection, sample.key)
        name = written = None
        if original is not None:
            name = f"{sample.key:06}_{safe_name(Path(sample.file_name).stem)}.{format_of(original)}"
            written = without_place(original)
            write_private(root / folder / name, written)
            report.image_count += 1
            if sample.review_state != "rejected":  # importing it again would make it searchable
                labels = {f"label_{k}" if k in _OWN_COLUMNS else k: v for k, v in sample.labels.items()}
                rows.append(
                    {"file": f"{folder}/{name}", "subject": subject.id, "name": subject.name, **labels}
                )
        records.append(_sample_record(sample, name, original, written))
    document = json.dumps({**described, "samples": records}, indent=1, ensure_ascii=False)
    write_private(root / folder / SUBJECT_FILE, document.encode(errors="backslashreplace"))
    report.subject_count += 1
    return rows


def _sample_record(
    sample: Sample, name: str | None, original: bytes | None, written: bytes | None
) -> dict[str, object]:
    plain = ("file_name", "created_at", "finder", "status", "quality", "side")
    return {
        "file": name,
        "sha256": None if original is None else samples.digest_of(original).hex(),
        "file_sha256": None if written is None else samples.digest_of(written).hex(),
        **{field: getattr(sample, field) for field in plain},
        **review_record(sample),
        "doubts": [doubt.name.lower() for doubt in sample.doubts],
        "labels": sample.labels,
        "corrections": sample.corrections.to_json() if sample.corrections else None,
    }
