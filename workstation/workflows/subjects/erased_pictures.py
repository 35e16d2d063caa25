"""Keeping an erased person's pictures from coming back. Only a one-way digest of each is kept."""

import hashlib
import json
import re
from pathlib import Path

from workstation.capture.metadata.photo_place import without_place
from workstation.storage.database import Connection
from workstation.storage.hands import samples
from workstation.storage.people import erasure, record_ids
from workstation.support.translation import tr
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.imports.exported_samples import MAX_SUBJECT_FILE_BYTES, SUBJECT_FILE

# Another finder or version takes other frames of a video, so its samples carry the digest of the file.
VIDEO_LABEL = "crease_video_sha256"


class ErasedPictureError(RefusedError):
    def __init__(self) -> None:
        super().__init__(
            tr(
                "Left out: this picture is of a person who was erased. To enroll them again, take a "
                "new picture, with a new consent."
            )
        )


def check_not_erased(connection: Connection, original: bytes, path: Path | None = None) -> None:
    """Raises RefusedError. `path` is where the picture was read, which may lie in an export."""
    if (stored := samples.with_digest(connection, samples.digest_of(original))) and stored.subject_id:
        return  # it is somebody's who is enrolled
    if is_erased_picture(connection, original) or (
        path and _is_exported_of_erased(connection, original, path)
    ):
        raise ErasedPictureError


def check_file_not_erased(desk: Desk, original: bytes, path: Path | None) -> None:
    """Call it before enrolling a file: `enroll` sees the picture, but not the export around it."""
    with desk.database.reading() as connection:
        check_not_erased(connection, original, path)


def video_labels(path: Path) -> dict[str, str]:
    """For a sample that was taken from this video. Raises OSError."""
    with path.open("rb") as file:
        return {VIDEO_LABEL: hashlib.file_digest(file, "sha256").hexdigest()}


def check_video_not_erased(desk: Desk, labels: dict[str, str]) -> None:
    with desk.database.reading() as connection:
        if erasure.is_erased(connection, _video_tombstones(labels)):
            raise ErasedPictureError


def is_erased_picture(connection: Connection, original: bytes | None) -> bool:
    return erasure.has_picture_tombstones(connection) and erasure.is_erased(
        connection, tombstones_of(original)
    )


def tombstones_of(original: bytes | None) -> set[str]:
    """For the picture as it is, and as an export holds it."""
    if original is None:
        return set()
    return {erasure.picture_tombstone(samples.digest_of(it)) for it in (original, without_place(original))}


def tombstones_of_sample(connection: Connection, sample: record_ids.StoredSample) -> set[str]:
    of_video = _video_tombstones(samples.labels(connection, sample.key))
    return {sample.record_id} | tombstones_of(samples.original(connection, sample.key)) | of_video


def _video_tombstones(labels: dict[str, str]) -> set[str]:
    digest = labels.get(VIDEO_LABEL, "")
    is_digest = re.fullmatch("[0-9a-f]{64}", digest)  # a labels file may hold anything
    return {erasure.picture_tombstone(bytes.fromhex(digest))} if is_digest else set()


def _is_exported_of_erased(connection: Connection, original: bytes, path: Path) -> bool:
    """An export also tells of those whom format 1 erased, and of pictures that this desk never had."""
    ids, digests = _exported_record(path.with_name(SUBJECT_FILE))
    if samples.digest_of(original) not in digests or record_ids.subject_keys(connection, ids):
        return False
    return erasure.is_erased(connection, [*ids, *map(erasure.picture_tombstone, digests)])


def _exported_record(path: Path) -> tuple[list[str], list[bytes]]:
    """The record ids, and the digests of the pictures. Both are empty if the file is not an export's."""
    try:
        if not path.is_file() or path.stat().st_size > MAX_SUBJECT_FILE_BYTES:
            return [], []
        document = json.loads(path.read_bytes())
        ids = [bytes.fromhex(it).hex() for it in document["record_ids"]]
        digests = (it.get(key) for it in document["samples"] for key in ("sha256", "file_sha256"))
        return ids, [bytes.fromhex(it) for it in digests if it]
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return [], []
