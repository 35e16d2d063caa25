"""The option of every command that detects."""

import click

from workstation.detection.records import FINDER_NAMES
from workstation.workflows.analysis import default_parameters

finder_option = click.option(
    "--finder",
    "parameters",
    type=click.Choice(FINDER_NAMES),
    default="auto",
    show_default=True,
    callback=lambda _context, _option, finder: default_parameters(finder),
    help="How the fingers are found.",
)
