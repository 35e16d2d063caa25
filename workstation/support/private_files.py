"""Files and folders that only their owner can read, and that appear whole or not at all.

Each is written as a draft. A note in the state folder says where that lies, and its writer holds a lock,
which the system releases however the program ends. So a draft whose note is not locked is abandoned.
"""

import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from platformdirs import user_state_path

DRAFT_MARK = ".unfinished-"  # not hidden: what a crash leaves behind may not be encrypted
DRAFT_ENDINGS = ("", "-wal", "-shm", "-journal")  # SQLite keeps such files beside the draft of a database
TOKEN_CHARS = 8
# The groups are the name of the output, the token and the ending.
DRAFT_NAME = re.compile(
    rf"(.*){re.escape(DRAFT_MARK)}([a-z0-9_]{{{TOKEN_CHARS}}})({'|'.join(DRAFT_ENDINGS)})", re.S
)

_own_drafts: set[Path] = set()


def state_folder() -> Path:
    return user_state_path("crease", appauthor=False)


def make_private_folder(folder: Path) -> None:
    """One that exists keeps its mode."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)


@contextmanager
def private_draft(path: Path) -> Iterator[Path]:
    """An empty file beside the path, or beside the target of a link. It is removed unless it was renamed."""
    with _draft_name(path.resolve(), DRAFT_MARK) as draft:
        draft.touch(mode=0o600, exist_ok=False)
        yield draft


@contextmanager
def scratch_folder(beside: Path, mark: str = DRAFT_MARK) -> Iterator[Path]:
    """An empty folder whose name begins as the path's does. It is removed with all that it holds."""
    with _draft_name(beside.parent.resolve() / beside.name, mark) as folder:
        folder.mkdir(mode=0o700)
        yield folder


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


def remove_abandoned_drafts() -> None:
    """Those of this user's programs that were killed. Never raises: what resists is tried again next time."""
    with suppress(OSError):
        for note in list(_notes_folder().glob("*.draft")):
            with suppress(OSError), holding_lock(note):
                _remove_noted(note)


def remove_own_drafts() -> None:
    """For a program that is about to end without finishing them."""
    for draft in _own_drafts.copy():
        with suppress(OSError):
            _remove_with_companions(draft)


def is_noted(token: str) -> bool:
    """Whether the draft whose name ends so is one that `remove_abandoned_drafts` looks after."""
    return _note_of(token).exists()


def remove_draft(draft: Path) -> None:
    if not os.path.lexists(draft):
        return
    if draft.is_dir() and not draft.is_symlink():
        shutil.rmtree(draft)
    else:
        draft.unlink(missing_ok=True)


@contextmanager
def _draft_name(beside: Path, mark: str) -> Iterator[Path]:
    token = secrets.token_hex(TOKEN_CHARS // 2)
    draft = beside.parent / f"{beside.name}{mark}{token}"
    with ExitStack() as stack:
        note = _note_of(token)
        if _own_drafts.isdisjoint(draft.parents):  # else it goes with the folder around it
            with suppress(OSError):  # a full home must not stop a backup to another disk
                make_private_folder(note.parent)
                stack.enter_context(holding_lock(note))
                note.touch(mode=0o600)
                # Without the output's own name, which is often a person's.
                note.write_bytes(os.fsencode(draft.parent / f"{mark}{token}"))
        _own_drafts.add(draft)
        try:
            yield draft
        finally:
            _remove_with_companions(draft)
            _own_drafts.discard(draft)
            with suppress(OSError):
                note.unlink()


def _remove_with_companions(draft: Path) -> None:
    for ending in DRAFT_ENDINGS:
        remove_draft(Path(f"{draft}{ending}"))


def _remove_noted(note: Path) -> None:
    noted = Path(os.fsdecode(note.read_bytes()))
    if noted.name.endswith(note.stem) and noted.parent.is_dir():  # a kill may have cut the note short
        endings = tuple(noted.name + ending for ending in DRAFT_ENDINGS)
        for path in list(noted.parent.iterdir()):
            if path.name.endswith(endings):
                remove_draft(path)
    note.unlink()


def _notes_folder() -> Path:
    return state_folder() / "drafts"


def _note_of(token: str) -> Path:
    return _notes_folder() / f"{token}.draft"


@contextmanager
def holding_lock(note: Path) -> Iterator[None]:
    """Shows that the note's writer lives. Raises TimeoutError, a kind of OSError, while another holds it."""
    from filelock import FileLock  # slow to import

    path = note.with_suffix(".lock")
    try:
        with FileLock(path, blocking=False, mode=0o600, thread_local=False):
            yield
    finally:
        with suppress(OSError):
            if not note.exists():
                path.unlink()
