"""The command `passphrase`."""

from functools import partial
from pathlib import Path

import click

from workstation.cli import unlocking
from workstation.cli.options import db_option
from workstation.cli.output import say, show_progress
from workstation.workflows.access.passphrase_change import change_passphrase
from workstation.workflows.access.roles import Duty, require


@click.command("passphrase")
@db_option
def passphrase_command(db_path: Path | None) -> None:
    """Change the passphrase. Earlier backups keep the old one."""
    with unlocking.unlocked(db_path) as desk:
        require(desk, Duty.PASSPHRASE)  # before any question
        # Whoever chose the passphrase would stay a supervisor after their account was removed.
        is_asked = desk.proof == "password"
        current = unlocking.ask_secret("Current passphrase") if is_asked else desk.database.passphrase
        new, repeated = unlocking.new_secret("passphrase", unlocking.NEW_VARIABLE)
        keyring = change_passphrase(desk, current, new, repeated, partial(show_progress, "Encrypting:"))
    say("The passphrase is changed. Earlier backups still need the old one.")
    if keyring == "outdated":
        say("The keyring refused the new passphrase. You will be asked for it each time.", err=True)
