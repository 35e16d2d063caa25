"""The `demo` command."""

import sys

import click


@click.command("demo")
def demo_command() -> None:
    """Open the window on drawn hands, in a throwaway database."""
    from workstation.ui.app import run_demo

    sys.exit(run_demo())
