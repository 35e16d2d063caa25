"""What the commands share that read a folder or a labels file."""

import click

from workstation.cli.output import say, warn
from workstation.workflows.imports.import_sources import NAMINGS, Listing

_SUBJECT_FROM_HELP = (
    "The labels file, the first subfolder, the image's own folder, a guess from the file's name, "
    "its whole name, or its name before the number."
)
subject_from_option = click.option("--subject-from", type=click.Choice(NAMINGS), help=_SUBJECT_FROM_HELP)
subject_from_or_none_option = click.option(
    "--subject-from",
    type=click.Choice((*NAMINGS, "none")),
    help=f"{_SUBJECT_FROM_HELP} With none, every picture is stored with no subject, to be annotated.",
)


def say_unused(source: str, listing: Listing) -> None:
    for place, reason in (*listing.companions, *listing.unlisted):
        warn(place, f"skipped. {reason}")
    if count := len(listing.unlisted):
        say(
            f"Images in {source} that its labels file does not list, and that are not used: {count}.",
            err=True,
        )
