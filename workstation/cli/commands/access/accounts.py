"""The command `accounts`: who may sign in, and with which role."""

import sys
from pathlib import Path
from typing import get_args

import click

from workstation.cli.options import db_option, json_option
from workstation.cli.output import CannotRunError, say, say_json
from workstation.cli.unlocking import PASSWORD_VARIABLE, ask_operator, ask_secret, new_secret, unlocked
from workstation.storage.records import Role
from workstation.workflows.access import accounts, passphrases
from workstation.workflows.access.accounts import NewPassword
from workstation.workflows.access.roles import Duty, require

NEW_PASSWORD_VARIABLE = "CREASE_NEW_PASSWORD"
_ROLES = click.Choice(get_args(Role))


@click.group("accounts", invoke_without_command=True)
@db_option
@json_option
@click.pass_context
def accounts_command(context: click.Context, db_path: Path | None, as_json: bool) -> None:
    """List or change the accounts. They are off until the first `add`."""
    if context.invoked_subcommand is None:
        context.invoke(_list, db_path=db_path, as_json=as_json)
    elif db_path or as_json:
        raise click.UsageError(f"Put options after `{context.invoked_subcommand}`.")


@accounts_command.command("list")
@db_option
@json_option
def _list(db_path: Path | None, as_json: bool) -> None:
    """List the accounts and their roles."""
    with unlocked(db_path) as desk:
        listed = accounts.listed(desk)
    if not listed:
        say("Accounts are off. Switch them on with: crease accounts add NAME", err=True)
    for account in listed:
        if as_json:
            say_json({"name": account.name, "role": account.role, "failures": account.failures})
        else:
            say(f"{account.name}\t{account.role}")


@accounts_command.command("add")
@click.argument("name")
@click.option("--role", type=_ROLES, default="operator", show_default=True)
@db_option
def _add(name: str, role: Role, db_path: Path | None) -> None:
    """Add an account. The first time, you also set up your own, as a supervisor."""
    with unlocked(db_path) as desk:
        require(desk, Duty.ACCOUNTS)  # before any question
        if desk.has_accounts:
            accounts.add(desk, name, role, _new_password(name))
        else:
            say("This switches accounts on. Set up your own first, as a supervisor.", err=True)
            own_name = ask_operator()
            own_password = _new_password(own_name, PASSWORD_VARIABLE)
            accounts.switch_on(desk, own_name, own_password, name, role, _new_password(name))
            say(f"Accounts are on. Added {desk.operator} as supervisor.")
            if not passphrases.is_remembered(desk.database.path):
                say("The keyring lacks the passphrase, so only a supervisor can start Crease.", err=True)
    say(f"Added {name} as {role}.")


@accounts_command.command("remove")
@click.argument("name")
@db_option
def _remove(name: str, db_path: Path | None) -> None:
    """Remove an account. What they did stays in the log."""
    with unlocked(db_path) as desk:
        accounts.remove(desk, name)
    say(f"Removed {name}. If they know the database's passphrase, change it.")


@accounts_command.command("role")
@click.argument("name")
@click.argument("role", type=_ROLES)
@db_option
def _role(name: str, role: Role, db_path: Path | None) -> None:
    """Change an account's role."""
    with unlocked(db_path) as desk:
        accounts.set_role(desk, name, role)
    say(f"The role of {name} is {role}.")


@accounts_command.command("password")
@click.argument("name", required=False)
@db_option
def _password(name: str | None, db_path: Path | None) -> None:
    """Change your own password or, as a supervisor, set that of NAME."""
    with unlocked(db_path) as desk:
        if name is not None:
            accounts.set_password(desk, name, _new_password(accounts.named(desk, name).name))
        elif desk.account:
            current = ask_secret("Current password", PASSWORD_VARIABLE)
            accounts.change_own_password(desk, current, _new_password(desk.operator))
        else:
            raise CannotRunError("Nobody is signed in with a password. Name the account.")
    say("The password is changed.")


@accounts_command.command("off")
@click.option("--yes", is_flag=True, help="Do not ask.")
@db_option
def _off(yes: bool, db_path: Path | None) -> None:
    """Remove every account. Whoever opens the database may then do everything."""
    if not yes and not sys.stdin.isatty():
        raise CannotRunError("This removes every account. Add --yes to confirm it.")
    with unlocked(db_path) as desk:
        if not yes:
            click.confirm(f"Remove all {len(accounts.listed(desk))} accounts?", abort=True, err=True)
        accounts.switch_off(desk)
    say("Accounts are off.")


def _new_password(name: str, variable: str = NEW_PASSWORD_VARIABLE) -> NewPassword:
    return NewPassword(*new_secret("password", variable, f"New password for {name}"))
