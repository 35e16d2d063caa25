"""The `doctor` command."""

import sys
from functools import partial
from pathlib import Path

import click

from workstation.cli.options import database_path, db_option
from workstation.cli.output import say
from workstation.ui.startup.qt_check import check_qt
from workstation.workflows.maintenance import doctor


@click.command("doctor")
@db_option
def doctor_command(db_path: Path | None) -> None:
    """Check Qt, SANE, the hand model and the database. Exits 1 on a problem."""
    path = database_path(db_path)
    has_problem = False
    for part, check in doctor.checks(check_qt, partial(doctor.check_database, path)).items():
        health = doctor.examine(check)
        say(health.line(part))
        has_problem |= health.state == "problem"
    sys.exit(1 if has_problem else 0)
