"""Taking turns at a driver with this user's other scanner processes, which may still be finishing."""

import hashlib
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from workstation.capture.scanner.sane_link import Link
from workstation.support.private_files import make_private_folder, state_folder

_POLL_S = 0.1


@contextmanager
def turn_at(driver: str, link: Link) -> Iterator[None]:
    name = hashlib.sha256(os.fsencode(driver)).hexdigest()[:16]  # a typed name may hold anything
    with ExitStack() as stack:
        with suppress(OSError):  # a full or read-only home must not stop a scan
            make_private_folder(state_folder())
            make_private_folder(_folder())
            stack.callback(_acquire(_folder() / f"{name}.lock", link).release)
        yield


def await_all_drivers(link: Link) -> None:
    """A driver leaves out of its list a scanner that another process holds."""
    with suppress(OSError):
        for path in _folder().glob("*.lock"):
            _acquire(path, link).release()


def _folder() -> Path:
    return state_folder() / "scanners"


def _acquire(path: Path, link: Link) -> FileLock:
    lock = FileLock(path, blocking=False, mode=0o600)
    has_waited = False
    while not lock.is_locked:
        link.raise_if_left()
        try:
            lock.acquire()
        except Timeout:
            has_waited = True
            link.send("waiting")
            time.sleep(_POLL_S)
    if has_waited:
        link.send("progress")
    return lock
