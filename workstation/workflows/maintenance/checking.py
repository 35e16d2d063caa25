"""Verifying a database, from its pages up to its search index. Nothing is changed."""

from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from workstation.matching.template import TEMPLATE_VERSION, Template
from workstation.storage import integrity
from workstation.storage.database import Connection, Database
from workstation.storage.errors import StorageError
from workstation.storage.hands import samples
from workstation.storage.people import erasure, record_ids, subjects
from workstation.support.progress import Progress
from workstation.support.translation import tr
from workstation.workflows.desk import Desk

_READERS_WAIT_S = 3.0
_MOST_FLIPPED_SHARE = 0.02  # of a code's bits: processors round values near zero differently


@dataclass
class CheckReport:
    problems: list[str]  # empty if the file is sound
    subject_count: int = 0
    sample_count: int = 0


def check(desk: Desk, progress: Progress | None = None) -> CheckReport:
    """On a connection of its own, so the desk stays in use."""
    with desk.database.reader() as reader:
        # HMACs are read from the main file, which has gaps while the WAL is only partly copied to it.
        with suppress(StorageError):
            desk.database.empty_wal(_READERS_WAIT_S)
        report = _check(reader, progress, with_caches=True)
    erasure.wipe(desk.database)  # one that this check held up
    return report


def check_copy(path: Path, passphrase: str, progress: Progress | None = None) -> CheckReport:
    """Leaves out templates and index: a flaw in a cache is no reason to refuse a copy of the originals."""
    with closing(Database(path, passphrase, "as_stored")) as copy:
        return _check(copy, progress, with_caches=False)


def _check(database: Database, progress: Progress | None, *, with_caches: bool) -> CheckReport:
    report = CheckReport([])
    try:
        with database.reading() as connection:
            report.problems += integrity.file_problems(connection)
            if report.problems:
                return report
            report.subject_count = subjects.count(connection)
            report.sample_count = total = integrity.sample_count(connection)
            for done, (key, digest, image) in enumerate(integrity.originals(connection), 1):
                if digest != (None if image is None else samples.digest_of(image)):
                    wording = tr("Sample {key} of {subject}: its image is missing or altered.")
                    report.problems.append(_about(connection, key, wording))
                if progress:
                    progress(done, total)
            if with_caches:
                report.problems += (_about(connection, *flaw) for flaw in _cache_flaws(connection))
    except StorageError as error:
        report.problems.append(str(error))
    return report


def _cache_flaws(connection: Connection) -> Iterator[tuple[int, str]]:
    for key, has_failed, is_rejected, stored, code in integrity.caches(connection, TEMPLATE_VERSION):
        try:
            template = None if stored is None else Template.from_bytes(stored)
        except (ValueError, IndexError):
            yield key, tr("Sample {key} of {subject}: its template cannot be read.")
            continue
        if template is None and not has_failed:
            yield key, tr("Sample {key} of {subject}: it has no template.")
        elif template is None or is_rejected:
            if code is not None:
                yield key, tr("Sample {key} of {subject}: it is searched, though it failed or was rejected.")
        elif code is None:
            yield key, tr("Sample {key} of {subject}: it is missing from the search index.")
        elif not _agree(code, template.index_code()):
            yield key, tr("Sample {key} of {subject}: its entry in the search index is wrong.")


def _agree(code: bytes, expected: bytes) -> bool:
    flipped = (int.from_bytes(code) ^ int.from_bytes(expected)).bit_count()
    return len(code) == len(expected) and flipped <= _MOST_FLIPPED_SHARE * 8 * len(code)


def _about(connection: Connection, key: int, wording: str) -> str:
    return wording.format(key=key, subject=record_ids.owner_id(connection, key) or tr("no subject"))
