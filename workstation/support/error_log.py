"""The log of unexpected errors. It holds types and places only: an error's text may name a person."""

import io
import logging
import os
import platform
import threading
import time
import traceback
from collections.abc import Iterator
from logging.handlers import RotatingFileHandler
from pathlib import Path

from workstation.support.private_files import make_private_folder, state_folder
from workstation.support.translation import tr

MAX_BYTES = 256 * 1024
OLDER_FILES = 2
_MAX_CAUSES = 10
_MAX_FRAMES = 60
_one_writer = threading.Lock()


class _PrivateLog(RotatingFileHandler):
    def _open(self) -> io.TextIOWrapper:
        descriptor = os.open(self.baseFilename, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
        return os.fdopen(descriptor, "a", encoding="utf-8")

    def handleError(self, record: logging.LogRecord) -> None:
        raise  # logging would print the error that is being handled, text and all


def log_path() -> Path:
    return state_folder() / "crease.log"


def log_unexpected(error: BaseException) -> str:
    """Writes the entry, and returns the words for the user."""
    heading = f"{time.strftime('%Y-%m-%d %H:%M:%S%z')} Python {platform.python_version()}"
    cause = tr("Crease ran into an unexpected error ({kind}).").format(kind=type(error).__name__)
    try:
        _append("\n".join([heading, *_lines(error)]))
    except OSError as problem:
        advice = tr("Try again. The log {log} cannot be written: {cause}.").format(
            log=log_path(), cause=problem.strerror
        )
    else:
        advice = tr("Try again; if it recurs, report it with the log {log}.").format(log=log_path())
    return f"{cause} {advice}"


def _append(entry: str) -> None:
    with _one_writer:
        make_private_folder(log_path().parent)
        log = _PrivateLog(log_path(), maxBytes=MAX_BYTES, backupCount=OLDER_FILES)
        try:
            log.emit(logging.makeLogRecord({"msg": entry}))
        finally:
            log.close()


def _lines(error: BaseException) -> Iterator[str]:
    """Modules stand in for files, whose paths hold the login name."""
    for depth in range(_MAX_CAUSES):
        yield f"{'caused by ' if depth else ''}{type(error).__module__}.{type(error).__qualname__}"
        for frame, line in list(traceback.walk_tb(error.__traceback__))[-_MAX_FRAMES:]:
            yield f"  {frame.f_globals.get('__name__')}:{line} in {frame.f_code.co_qualname}"
        if (cause := error.__cause__ or error.__context__) is None:
            return
        error = cause
