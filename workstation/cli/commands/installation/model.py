"""The `model` commands."""

import click

from workstation.cli.output import clear_progress, say, show_progress
from workstation.detection.finders.model_files import default_folder
from workstation.workflows.samples.model_download import get_model


@click.group("model")
def model_command() -> None:
    """The hand model, which finds hands in cluttered photos."""


@model_command.command("get")
def get_command() -> None:
    """Download the hand model from its makers and check it.

    It goes into your data folder, or into the folder that CREASE_MODELS names.
    """
    folder = default_folder()
    try:
        fetched = get_model(folder, _show_kilobytes)
    finally:
        clear_progress()
    say(f"The hand model is {'now' if fetched else 'already'} in {folder}.", err=True)


def _show_kilobytes(name: str, done_bytes: int, size_bytes: int | None) -> None:
    show_progress(f"Downloading {name}, kB:", done_bytes // 1000, (size_bytes or 0) // 1000)
