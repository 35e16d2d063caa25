"""What one of Crease's own exports says about a picture in it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workstation.storage.records import HOLDING_FLAGS, Flag
from workstation.support.translation import tr
from workstation.workflows.errors import RefusedError

SUBJECT_FILE = "subject.json"
MAX_SUBJECT_FILE_BYTES = 50 * 10**6


@dataclass(frozen=True)
class ExportedSample:
    stored_digest: bytes  # of the original, which may still tell where it was taken
    holding_flags: frozenset[Flag]
    is_accepted: bool


def exported_sample(picture: Path, digest: bytes) -> ExportedSample | None:
    """None unless the subject file beside the picture lists it. Raises RefusedError."""
    path = picture.parent / SUBJECT_FILE
    if not path.is_file():
        return None
    try:
        with path.open("rb") as file:
            document = json.loads(file.read(MAX_SUBJECT_FILE_BYTES))
        if not isinstance(document, dict) or "record_ids" not in document:
            return None  # another program's
        for record in document["samples"]:
            if digest.hex() in (record["sha256"], record.get("file_sha256")):
                is_accepted = record["review_state"] == "accepted"
                return ExportedSample(bytes.fromhex(record["sha256"]), _holding_flags(record), is_accepted)
    except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise RefusedError(
            tr("The {file} beside it, which says whose hand it is, cannot be read. Export it again.").format(
                file=SUBJECT_FILE
            )
        ) from error
    return None


def _holding_flags(record: dict[str, Any]) -> frozenset[Flag]:
    if flags := HOLDING_FLAGS.intersection(record.get("flags", ())):
        return flags
    # Crease 0.1 wrote no codes, and gave a reason only for a flagged or rejected sample.
    is_vouched = record.get("vouched", not record["review_reason"])
    return frozenset() if is_vouched and record["review_state"] != "rejected" else frozenset({"unchecked"})
