"""Results go to standard output; problems and progress go to standard error."""

import json
import os
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import click

Item = TypeVar("Item")

SOME_INPUT_FAILED = 1
NOT_VERIFIED = 3
LOG_INTERVAL_S = 5.0  # between progress lines where there is no terminal to redraw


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
    _clear_progress()
    click.echo(shown, err=err)


def say_json(record: Mapping[str, object]) -> None:
    say(json.dumps(record))


def warn(name: str, reason: str) -> None:
    say(f"{name}: {reason}", err=True)


def show_progress(label: str, done: int, total: int) -> None:
    """Redraws one line, on a terminal only."""
    if sys.stderr.isatty():
        click.echo(f"\r\x1b[K{label} {done} of {total}" if done < total else "\r\x1b[K", err=True, nl=False)


def counted(items: Iterable[Item], total: int, label: str) -> Iterator[Item]:
    started = logged = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        now = time.monotonic()
        if sys.stderr.isatty():
            show_progress(f"{label}, {(now - started) / done * (total - done):.0f} s left:", done, total)
        elif now - logged >= LOG_INTERVAL_S:
            say(f"{label}: {done} of {total}", err=True)
            logged = now


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise CannotRunError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error


def _clear_progress() -> None:
    show_progress("", 0, 0)
