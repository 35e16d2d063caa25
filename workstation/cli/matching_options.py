"""The options of the commands that detect, and of those that match."""

from typing import Any

import click

from workstation.cli.output import say
from workstation.detection.names import FINDER_NAMES, FinderName
from workstation.detection.records import Parameters
from workstation.matching.methods import (
    DEFAULT_METHOD,
    EVERY_METHOD,
    METHOD_NAMES,
    MethodError,
    faults_of_added_methods,
    method_named,
    offered_methods,
)
from workstation.workflows.samples.analysis import default_parameters
from workstation.workflows.samples.finder_choice import check_finder


def _parameters(_context: click.Context, _option: click.Parameter, finder: FinderName) -> Parameters:
    parameters = default_parameters(finder)
    check_finder(parameters)
    return parameters


class MethodName(click.types.StringParamType):
    """Other packages' methods are looked for only if one is asked for, or for the help."""

    def __init__(self, *, takes_all: bool = False) -> None:
        self._extra = (EVERY_METHOD,) if takes_all else ()

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return f"[{'|'.join([*offered_methods(), *self._extra])}]"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        if value not in (*METHOD_NAMES, *self._extra):
            try:
                method_named(value)
            except MethodError as error:
                self.fail(str(error), param, ctx)
        return value


def working_methods() -> tuple[str, ...]:
    """What `all` stands for. An added method that cannot be loaded is reported, and left out."""
    faults = faults_of_added_methods()
    for fault in faults.values():
        say(fault, err=True)
    return tuple(name for name in offered_methods() if name in METHOD_NAMES or name not in faults)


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
    type=MethodName(),
    default=DEFAULT_METHOD,
    show_default=True,
    help="How they are matched. A calibrated method, such as the default, gives verdicts; the others rank.",
)
