"""The options of the commands that detect, and of those that match."""

import click

from workstation.detection.names import FINDER_NAMES, FinderName
from workstation.detection.records import Parameters
from workstation.matching.methods import DEFAULT_METHOD, METHOD_NAMES
from workstation.workflows.samples.analysis import default_parameters
from workstation.workflows.samples.finder_choice import check_finder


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
method_option = click.option(
    "--method",
    "method_name",
    type=click.Choice(METHOD_NAMES),
    default=DEFAULT_METHOD,
    show_default=True,
    help="How they are matched. A calibrated method, such as the default, gives verdicts; the others rank.",
)
