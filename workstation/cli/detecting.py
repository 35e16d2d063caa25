"""The option of every command that detects."""

import click

from workstation.detection.records import FINDER_NAMES, FinderName, Parameters
from workstation.workflows.analysis import default_parameters
from workstation.workflows.finders import check_finder


def _parameters(_context: click.Context, _option: click.Parameter, finder: FinderName) -> Parameters:
    parameters = default_parameters(finder)
    check_finder(parameters)
    return parameters


finder_option = click.option(
    "--finder",
    "parameters",
    type=click.Choice(FINDER_NAMES),
    default="auto",
    show_default=True,
    callback=_parameters,
    help="How the fingers are found.",
)
