"""Files and folders that only their owner can read, and that appear whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

DRAFT_MARK = ".unfinished-"  # not hidden: what a crash leaves behind may not be encrypted


def make_private_folder(folder: Path) -> None:
    """One that exists keeps its mode."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)


@contextmanager
def private_draft(path: Path) -> Iterator[Path]:
    """An empty file beside the path, or beside the target of a link. It is removed unless it was renamed."""
    path = path.resolve()
    handle, name = tempfile.mkstemp(prefix=path.name + DRAFT_MARK, dir=path.parent)  # mode 0600
    os.close(handle)
    try:
        yield Path(name)
    finally:
        Path(name).unlink(missing_ok=True)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a draft, which takes the path's place at the end. A pipe or a device is yielded itself."""
    if path.exists() and not path.is_file():
        yield path
        return
    with private_draft(path) as draft:
        yield draft
        draft.replace(path.resolve())


def write_private(path: Path, content: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)
