"""Keeping track of people's data that leaves the database, so that an erasure can say where it is."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from workstation.storage import copies
from workstation.storage.errors import StorageError
from workstation.storage.records import CopyKind
from workstation.workflows import audit
from workstation.workflows.desk import Desk


@contextmanager
def recording(desk: Desk, kind: CopyKind, path: Path, subject_key: int | None = None) -> Iterator[None]:
    """The copy is noted before it is written: an erasure or a crash meanwhile must not hide it."""
    with desk.database.writing() as connection:
        key = copies.add(connection, kind, path, subject_key)
    try:
        yield
    except BaseException:
        with suppress(StorageError), desk.database.writing() as connection:
            copies.remove(connection, key)
        raise
    with desk.database.writing() as connection:
        copies.settle(connection, key)
        audit.record(desk, connection, "backup" if kind == "backup" else "export", subject_key)
