"""Queries on samples: their originals, corrections and findings."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import fields
from typing import Any

from workstation.detection.corrections import Corrections
from workstation.detection.doubts import Doubt
from workstation.detection.names import FinderName
from workstation.storage.database import Connection
from workstation.storage.hands import review, unassigned
from workstation.storage.people import subjects
from workstation.storage.records import HOLDING_FLAGS, Consent, Findings, NewSample, Sample

# The columns are in the order of the fields of Sample.
_SELECT = """SELECT samples.key, coalesce(subjects.id, ''), samples.created_at, file_name, finder, status,
    doubts, quality, side, review_state, review_reason, coalesce(overrides, '{}'), labels, flags, is_vouched
    FROM samples LEFT JOIN subjects ON subjects.key = subject_key
    LEFT JOIN corrections ON sample_key = samples.key"""


def digest_of(original: bytes) -> bytes:
    return hashlib.sha256(original).digest()


def add(connection: Connection, sample: NewSample, consent: Consent | None) -> int:
    """Stores a sample, and its subject if that is new. Returns the sample's key."""
    subject_key = subjects.ensure(connection, sample.subject_id) if sample.subject_id else None
    digest = None if sample.original is None else digest_of(sample.original)
    key = connection.execute(
        """INSERT INTO samples (subject_key, is_vouched, sha256, file_name, labels, finder)
        VALUES (?1, ?1 IS NOT NULL, ?2, ?3, ?4, ?5)""",
        (subject_key, digest, sample.file_name, json.dumps(dict(sample.labels)), sample.finder),
    ).lastrowid
    if consent and subject_key:
        subjects.add_consent(connection, subject_key, consent)
    elif consent:
        unassigned.set_consent(connection, key, consent)
    if sample.original is not None:
        _add_original(connection, key, sample.original)
    set_corrections(connection, key, sample.corrections)
    set_findings(connection, key, sample.findings)
    return key


def _add_original(connection: Connection, key: int, original: bytes) -> None:
    """Written in place: a bound value would be copied twice."""
    insert = "INSERT INTO originals (sample_key, image) VALUES (?, zeroblob(?))"
    connection.execute(insert, (key, len(original)))
    with connection.open_blob("originals", "image", key) as blob:
        blob.write(original)


def set_corrections(connection: Connection, key: int, corrections: Corrections) -> None:
    """Follow it with `set_findings` in the same transaction."""
    connection.execute("DELETE FROM corrections WHERE sample_key = ?", (key,))
    if corrections:
        insert = "INSERT INTO corrections SELECT key, ? FROM samples WHERE key = ?"
        connection.execute(insert, (json.dumps(corrections.to_json()), key))


def labels(connection: Connection, key: int) -> dict[str, str]:
    """It holds for every format."""
    return json.loads(connection.execute("SELECT labels FROM samples WHERE key = ?", (key,)).fetchone()[0])


def set_labels(connection: Connection, key: int, labels: dict[str, str]) -> None:
    connection.execute("UPDATE samples SET labels = ? WHERE key = ?", (json.dumps(labels), key))


def set_finder(connection: Connection, key: int, finder: FinderName) -> None:
    """Follow it with `set_findings` in the same transaction."""
    connection.execute("UPDATE samples SET finder = ? WHERE key = ?", (finder, key))


def set_findings(connection: Connection, key: int, findings: Findings) -> None:
    """Replaces the cache of one sample. Unless the operator has judged it, doubts queue it for review."""
    connection.execute(
        "UPDATE samples SET version = ?, status = ?, doubts = ?, quality = ?, side = ? WHERE key = ?",
        (
            findings.version,
            findings.status,
            _names(findings.doubts),
            float(findings.quality),
            findings.side,
            key,
        ),
    )
    if sample := find(connection, key):
        flags = sample.flags - {"not_rebuilt"}
        is_unvouched = bool(sample.subject_id) and not sample.is_vouched
        if findings.template and is_unvouched and flags.isdisjoint(HOLDING_FLAGS):
            flags |= {"unchecked"}  # it had no template to check when it was stored
        review.set_flags(connection, key, flags, is_vouched=sample.is_vouched)
    connection.execute("DELETE FROM templates WHERE sample_key = ?", (key,))
    connection.execute("DELETE FROM index_entries WHERE sample_key = ?", (key,))
    if findings.template is None:
        return
    connection.execute(
        "INSERT INTO templates SELECT key, ? FROM samples WHERE key = ?", (findings.template, key)
    )
    add_to_index(connection, key, findings.index_code)


def set_doubts(connection: Connection, key: int, doubts: tuple[Doubt, ...]) -> None:
    connection.execute("UPDATE samples SET doubts = ? WHERE key = ?", (_names(doubts), key))


def _names(doubts: tuple[Doubt, ...]) -> str:
    return " ".join(doubt.name for doubt in doubts)


def add_to_index(connection: Connection, key: int, index_code: bytes | None) -> None:
    """Unless the sample is rejected, or has no subject."""
    connection.execute(
        """INSERT INTO index_entries (sample_key, subject_key, version, code)
        SELECT key, subject_key, version, ? FROM samples
        WHERE key = ? AND review_state != 'rejected' AND subject_key IS NOT NULL""",
        (index_code, key),
    )


def find(connection: Connection, key: int) -> Sample | None:
    return next(iter(_select(connection, "samples.key = ?", key)), None)


def with_digest(connection: Connection, digest: bytes) -> Sample | None:
    return next(iter(_select(connection, "sha256 = ?", digest)), None)


def with_any_digest(connection: Connection, digests: Iterable[bytes]) -> Sample | None:
    return next(filter(None, (with_digest(connection, digest) for digest in digests)), None)


def with_digest_start(connection: Connection, start: bytes) -> Sample | None:
    """A range, so that the index finds it."""
    query = "SELECT sha256 FROM samples WHERE sha256 BETWEEN ? AND ?"
    rows = connection.execute(query, (start, start.ljust(hashlib.sha256().digest_size, b"\xff")))
    return with_any_digest(connection, [digest for (digest,) in rows])


def of_subject(connection: Connection, subject_id: str) -> list[Sample]:
    return _select(connection, "subjects.id = ?", subject_id)


def subject_key(connection: Connection, key: int) -> int | None:
    return connection.execute("SELECT subject_key FROM samples WHERE key = ?", (key,)).fetchone()[0]


def original(connection: Connection, key: int) -> bytes | None:
    row = connection.execute("SELECT image FROM originals WHERE sample_key = ?", (key,)).fetchone()
    return row[0] if row else None


def _select(connection: Connection, condition: str, value: object) -> list[Sample]:
    rows = connection.execute(f"{_SELECT} WHERE {condition} ORDER BY samples.key", (value,))
    return [_sample(row) for row in rows]


def _sample(row: tuple[Any, ...]) -> Sample:
    stored = dict(zip((field.name for field in fields(Sample)), row, strict=True))
    stored["doubts"] = tuple(Doubt[name] for name in stored["doubts"].split())
    stored["corrections"] = Corrections.from_json(json.loads(stored["corrections"]))
    stored["labels"] = json.loads(stored["labels"])
    stored["flags"] = frozenset(stored["flags"].split())
    stored["is_vouched"] = bool(stored["is_vouched"])
    return Sample(**stored)
