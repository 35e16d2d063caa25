"""Brings corrections, decisions and COCO keypoints back to the samples with the same original."""

import json
from collections import Counter
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Literal

from workstation.capture.metadata.photo_place import without_place
from workstation.detection.corrections import Corrections
from workstation.detection.names import FINDER_NAMES
from workstation.storage.database import Connection
from workstation.storage.hands import samples
from workstation.storage.records import JUDGED, Sample
from workstation.support.progress import Progress
from workstation.support.translation import QT_TR_NOOP, tr
from workstation.workflows.batch import Failure, in_order
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.existing_records import existing_sample
from workstation.workflows.exports.annotation_export import GEOMETRY_FILE
from workstation.workflows.exports.geometry_formats import FORMAT, Json
from workstation.workflows.exports.training_pictures import DIGEST_IN_NAME
from workstation.workflows.imports.coco.moves import Labels, corrections_for, overwrites
from workstation.workflows.imports.coco.reading import LabelledImage, is_coco, labelled_images
from workstation.workflows.samples import review
from workstation.workflows.samples.analysis import detect_original, reanalyse
from workstation.workflows.samples.roi_pictures import in_full
from workstation.workflows.typed_text import clean_text

MAX_MEGABYTES = 1000
Kind = Literal["applied", "unchanged", "conflict"]
Entry = Json | LabelledImage  # of a geometry file, or of a COCO file

_CONFLICT = QT_TR_NOOP("It is corrected or judged otherwise here, and stays so.")
_UNKNOWN = QT_TR_NOOP("No sample here has this very image. Import the original first.")


@dataclass
class CorrectionsReport:
    counts: Counter[str] = field(default_factory=Counter)  # by Kind, and "skipped"
    problems: list[tuple[str, str]] = field(default_factory=list)  # the sample and the reason


def read_corrections(source: Path) -> Sequence[Entry]:
    """An export's corrected or judged samples, or a COCO file's labelled images. Raises RefusedError."""
    path = source / GEOMETRY_FILE if source.is_dir() else source
    try:
        if path.stat().st_size > MAX_MEGABYTES * 10**6:
            raise RefusedError(
                tr("{path} holds more than {limit} MB. Split its list of samples.").format(
                    path=path, limit=MAX_MEGABYTES
                )
            )
        document = json.loads(path.read_bytes())
    except OSError as error:
        raise RefusedError(
            tr("Cannot read {path}: {cause}. Check its name.").format(path=path, cause=error.strerror)
        ) from error
    except (ValueError, RecursionError) as error:
        raise RefusedError(
            tr("{path} is not JSON, or is cut short. Export it again.").format(path=path)
        ) from error
    if is_coco(document):
        return labelled_images(document)
    records = document.get("samples") if isinstance(document, dict) else None
    is_listed = isinstance(records, list) and all(isinstance(record, dict) for record in records)
    if not is_listed or document.get("format") != FORMAT:
        raise RefusedError(
            tr(
                "{path} is not geometry exported by Crease, or COCO keypoints. Choose an export's {file}."
            ).format(path=path, file=GEOMETRY_FILE)
        )
    return [record for record in document["samples"] if record.get("corrections") or _judgement(record)]


def import_corrections(
    desk: Desk, records: Sequence[Entry], progress: Progress | None = None, *, replace: bool = False
) -> CorrectionsReport:
    """A sample that has other corrections or another decision keeps them, unless `replace` is set."""
    report = CorrectionsReport()
    with closing(in_order(partial(_apply, desk, replace), records)) as results:
        for done, (record, result) in enumerate(results, 1):
            entry = record.entry if isinstance(record, LabelledImage) else record
            name = ", ".join(str(entry[key]) for key in ("subject", "file_name") if entry.get(key))
            report.counts["skipped" if isinstance(result, Failure) else result] += 1
            if isinstance(result, Failure) or result == "conflict":
                reason = result.reason if isinstance(result, Failure) else tr(_CONFLICT)
                report.problems.append((name or tr("Entry {number}").format(number=done), reason))
            if progress:
                progress(done, len(records))
    return report


def _apply(desk: Desk, replace: bool, entry: Entry) -> Kind:
    if isinstance(entry, LabelledImage):
        return _apply_keypoints(desk, replace, entry)
    return _apply_record(desk, replace, entry)


def _apply_keypoints(desk: Desk, replace: bool, image: LabelledImage) -> Kind:
    points = image.points()
    with desk.database.reading() as connection:
        stored = _sample_of_image(connection, image.entry)
    stored, analysis = review.reanalyse(desk, stored.key, stored.finder)
    current = analysis.detection
    automatic = detect_original(analysis.original, analysis.parameters) if stored.corrections else current
    height, width = in_full(analysis).picture.pixels.shape[:2]
    labels = Labels.placed(points, image.parts, image.entry, (width, height))
    corrections = corrections_for(labels, current, automatic)
    if corrections == stored.corrections:
        return "unchanged"
    _check_on_image(corrections, (width, height))
    if not replace and overwrites(corrections, stored.corrections):
        return "conflict"
    review.store_reanalysed(desk, stored, reanalyse(analysis, corrections))
    return "applied"


def _sample_of_image(connection: Connection, image: Json) -> Sample:
    """Never by an id or a name alone: in another database those are other people's."""
    digests = []
    with suppress(ValueError):
        digests = [bytes.fromhex(str(image[key])) for key in ("sha256", "file_sha256") if key in image]
    stored = _sample_of(connection, digests, str(image.get("subject"))) if digests else None
    marks = DIGEST_IN_NAME.findall(str(image.get("file_name")))
    if marks and not stored:
        stored = samples.with_digest_start(connection, bytes.fromhex(marks[-1]))
    if stored:
        return stored
    if digests or marks:
        raise RefusedError(tr(_UNKNOWN))
    raise RefusedError(
        tr("Its name does not tell which sample it is. Keep the names of the exported images.")
    )


def _apply_record(desk: Desk, replace: bool, record: Json) -> Kind:
    digests, corrections = _validated(record)
    with desk.database.reading() as connection:
        stored = _sample_of(connection, digests, str(record.get("subject")))
    if stored is None:
        raise RefusedError(tr(_UNKNOWN))
    judgement = _judgement(record)
    corrects = bool(corrections) and corrections != stored.corrections
    judges = judgement not in (None, stored.review_state)
    if not replace and ((corrects and stored.corrections) or (judges and stored.review_state in JUDGED)):
        return "conflict"
    if corrects:
        # Corrections are sparse, so they give the exported result only over the same finder.
        _, analysis = review.reanalyse(desk, stored.key, record["finder"], corrections)
        _check_on_image(corrections, analysis.detection.picture.size_px)
        review.store_reanalysed(desk, stored, analysis)
    if judges and judgement == "rejected":
        review.reject(desk, stored.key, str(record.get("review_reason") or tr("Rejected in the export")))
    elif judges and _is_beyond_doubt(desk, stored.key):
        review.accept(desk, stored.key)
    else:
        judges = False  # a flag raised here concerns people whom the other reviewer may never have seen
    return "applied" if corrects or judges else "unchanged"


def _sample_of(connection: Connection, digests: list[bytes], subject_id: str) -> Sample | None:
    """The corrections may have been made on an exported picture, which has lost its place."""
    if stored := samples.with_any_digest(connection, digests):
        return stored
    for sample in samples.of_subject(connection, clean_text(subject_id)):
        original = samples.original(connection, sample.key)
        if original and samples.digest_of(without_place(original)) in digests:
            return sample
    return None


def _is_beyond_doubt(desk: Desk, sample_key: int) -> bool:
    """Read anew, since the imported correction may have raised a flag. `accept` refuses a failed one."""
    with desk.database.reading() as connection:
        sample = existing_sample(connection, sample_key)
    return sample.status == "failed" or not sample.subject_id or (sample.is_vouched and not sample.flags)


def _judgement(record: Json) -> str | None:
    return next((state for state in JUDGED if state == record.get("review_state")), None)


def _validated(record: dict[str, Any]) -> tuple[list[bytes], Corrections]:
    try:
        if record.get("finder") not in FINDER_NAMES:
            raise RefusedError(
                tr("The entry is not valid: it names no known finder. Mend it, or export it again.")
            )
        digests = [bytes.fromhex(record.get(key, "")) for key in ("sha256", "file_sha256")]
        return digests, Corrections.from_json(record.get("corrections") or {})
    except (ValueError, TypeError, OverflowError) as error:
        raise RefusedError(
            tr("The entry is not valid: {cause}. Mend it, or export it again.").format(cause=error)
        ) from error


def _check_on_image(corrections: Corrections, size_px: tuple[float, float]) -> None:
    """A finger may reach out of the frame, though not by more than the image's own size."""
    points = [corrections.palm, corrections.palm_box.centre if corrections.palm_box else None]
    for finger in corrections.fingers.values():
        points += [finger.at, *finger.peaks.values(), *(box.centre for box in finger.boxes.values())]
        points += [finger.axis.base, finger.axis.tip] if finger.axis else []
    reach_px = max(size_px)
    if any(not -reach_px <= value <= 2 * reach_px for point in filter(None, points) for value in point):
        raise RefusedError(tr("A corrected point lies far outside the image. Mend it, or export it again."))
