"""What the commands share that read a folder or a labels file."""

from pathlib import Path

import click

from workstation.cli.output import say
from workstation.workflows.import_sources import NAMINGS, unlisted_count

subject_from_option = click.option(
    "--subject-from",
    type=click.Choice(NAMINGS),
    help="The labels file, the first subfolder, the image's own folder, or its name.",
)


def say_unlisted(source: Path, naming: str | None) -> None:
    if naming in (None, "", "labels") and (count := unlisted_count(source)):
        say(
            f"Images in {source} that its labels file does not list, and that are not used: {count}.",
            err=True,
        )
