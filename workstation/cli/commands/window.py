"""The commands that open the window."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from workstation.cli.output import CannotRunError
from workstation.ui.startup.garbage import importing_for_good
from workstation.ui.startup.qt_advice import why_no_window


def open_window(db_path: Path | None) -> None:
    with _needing_qt(), importing_for_good():
        from workstation.ui.app import run_window
    sys.exit(run_window(db_path))


@click.command("demo")
def demo_command() -> None:
    """Open the window on drawn hands, in a throwaway database."""
    with _needing_qt(), importing_for_good():
        from workstation.ui.app import run_demo
    sys.exit(run_demo())


@contextmanager
def _needing_qt() -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise CannotRunError(why_no_window(error)) from error
