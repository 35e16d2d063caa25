"""Results go to standard output; problems and progress go to standard error."""

import errno
import json
import os
import select
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import click

from workstation.support.progress import Pace

Item = TypeVar("Item")

SOME_INPUT_FAILED = 1
NOT_VERIFIED = 3
_REDRAW_INTERVAL_S = 0.05
_LOG_INTERVAL_S = 5.0
_shown_s = time.monotonic()
_pace = Pace()


class CannotRunError(click.ClickException):
    exit_code = 2


def silence_native_libraries() -> None:
    """LiteRT, libjpeg and drivers print to descriptor 2 and have no switch, so Python moves to a copy."""
    original = sys.__stderr__
    if os.environ.get("CREASE_DEBUG") or original is None or sys.stderr is not original:
        return
    sys.stderr = os.fdopen(os.dup(2), "w", 1, original.encoding, original.errors)
    with Path(os.devnull).open("w") as nowhere:
        os.dup2(nowhere.fileno(), 2)


def say(line: str, *, err: bool = False) -> None:
    """Control characters in a file name must not reach the terminal."""
    shown = "".join(c if c.isprintable() or c == "\t" else ascii(c)[1:-1] for c in line)
    clear_progress()
    click.echo(shown, err=err)


def say_json(record: Mapping[str, object]) -> None:
    say(json.dumps(record, allow_nan=False))


def check_output_is_read() -> None:
    """Raises what the next line of output would, if the reader of a pipe has gone. Windows cannot tell."""
    output = sys.__stdout__
    if sys.platform != "win32" and output is not None and output is sys.stdout:
        pipe = select.poll()
        pipe.register(output, select.POLLERR)
        if any(event & (select.POLLERR | select.POLLHUP) for _, event in pipe.poll(0)):
            raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE))


def warn(name: str, reason: str) -> None:
    say(f"{name}: {reason}", err=True)


def show_progress(label: str, done: int, total: int) -> None:
    """Redraws one line on a terminal. Elsewhere it adds a line now and then."""
    global _shown_s
    if done >= total:
        clear_progress()
    elif time.monotonic() - _shown_s >= (_REDRAW_INTERVAL_S if sys.stderr.isatty() else _LOG_INTERVAL_S):
        _shown_s = time.monotonic()
        left_s = _pace.seconds_left(done, total)
        line = f"{label} {done} of {total}" + ("" if left_s is None else f", {left_s:.0f} s left")
        clear_progress()
        click.echo(line, err=True, nl=not sys.stderr.isatty())


def counted(items: Iterable[Item], total: int, label: str) -> Iterator[Item]:
    for done, item in enumerate(items, 1):
        yield item
        show_progress(f"{label}:", done, total)


def check_replaceable(path: Path, kind: str, is_that_kind: Callable[[Path], bool]) -> None:
    """Before the work, not after it. A command replaces only an empty file, or one that it wrote itself."""
    with writing_to(path):
        if path.is_file() and path.stat().st_size and not is_that_kind(path):
            raise CannotRunError(f"{path} exists, and is not {kind}. Choose a new name.")
        if path.is_file() and not os.access(path, os.W_OK):
            raise CannotRunError(f"{path} is read-only, so it is not replaced. Choose a new name.")
        if path.is_file() or not path.exists():
            tempfile.TemporaryFile(dir=path.resolve().parent).close()


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise CannotRunError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error


def clear_progress() -> None:
    if sys.stderr.isatty():
        click.echo("\r\x1b[K", err=True, nl=False)
