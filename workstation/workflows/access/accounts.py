"""Managing the accounts. Each function blocks, and raises RefusedError."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from workstation.storage import accounts
from workstation.storage.accounts import Account
from workstation.storage.database import Connection
from workstation.storage.records import Role
from workstation.support.translation import tr
from workstation.workflows import audit
from workstation.workflows.access import passwords, seat
from workstation.workflows.access.passphrase_change import is_passphrase
from workstation.workflows.access.roles import Duty, require
from workstation.workflows.access.signing_in import proven_account
from workstation.workflows.audit import Change
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.typed_text import clean_name, clean_text

MOST_NAME_CHARACTERS = 100


@dataclass(frozen=True)
class NewPassword:
    typed: str = field(repr=False)
    repeated: str = field(repr=False)


def listed(desk: Desk) -> list[Account]:
    require(desk, Duty.ACCOUNTS)
    with desk.database.reading() as connection:
        return accounts.listed(connection)


def named(desk: Desk, name: str) -> Account:
    require(desk, Duty.ACCOUNTS)
    with desk.database.reading() as connection:
        return _existing(connection, name)


def switch_on(
    desk: Desk, own_name: str, own_password: NewPassword, name: str, role: Role, password: NewPassword
) -> None:
    """Makes the caller's own account, as a supervisor, and a second one. The caller is then signed in."""
    own = _new_account(desk, own_name, "supervisor", own_password)
    second = _new_account(desk, name, role, password)
    with _managing(desk) as connection:
        if desk.has_accounts:
            raise RefusedError(tr("Somebody has just switched accounts on. Look at the list again."))
        _add(desk, connection, own)
        _add(desk, connection, second)
        seat.seat_account(desk, own)


def add(desk: Desk, name: str, role: Role, password: NewPassword) -> None:
    account = _new_account(desk, name, role, password)
    with _managing(desk) as connection:
        if not desk.has_accounts:
            raise RefusedError(tr("Accounts are off. Set up your own together with the second one."))
        _add(desk, connection, account)


def remove(desk: Desk, name: str) -> None:
    """What they did stays in the log, under their name."""
    with _managing(desk) as connection:
        account = _existing(connection, name)
        _check_other_supervisor(connection, account)
        accounts.remove(connection, account.name)
        audit.record(desk, connection, "account", changes=[Change("account", account.name, None)])


def set_role(desk: Desk, name: str, role: Role) -> None:
    with _managing(desk) as connection:
        account = _existing(connection, name)
        if role != account.role:
            _check_other_supervisor(connection, account)
            accounts.put(connection, replace(account, role=role))
            changes = [_about(account), Change("role", account.role, role)]
            audit.record(desk, connection, "account", changes=changes)


def set_password(desk: Desk, name: str, password: NewPassword) -> None:
    """A supervisor's way to help whoever has forgotten theirs. It also ends the account's delay."""
    require(desk, Duty.ACCOUNTS)
    password_hash = _checked_hash(desk, password)
    with _managing(desk) as connection:
        _put_password(desk, connection, _existing(connection, name), password_hash)


def change_own_password(desk: Desk, current: str, password: NewPassword) -> None:
    """The current one is asked for, since the desk may have been left unlocked."""
    if desk.account is None:
        raise RefusedError(tr("Nobody is signed in with a password. Sign in first."))
    proven = proven_account(desk, desk.account.name, current)
    password_hash = _checked_hash(desk, password)
    with desk.database.writing() as connection:
        _put_password(desk, connection, _existing(connection, proven.name), password_hash)


def switch_off(desk: Desk) -> None:
    """Removes every account. Whoever opens the database is a supervisor again."""
    with _managing(desk) as connection:
        if removed := [Change("account", it.name, None) for it in accounts.listed(connection)]:
            accounts.replace_all(connection, [])
            audit.record(desk, connection, "accounts_off", changes=removed)


@contextmanager
def _managing(desk: Desk) -> Iterator[Connection]:
    """The role is read in the same transaction, so two supervisors cannot remove each other."""
    with desk.database.writing() as connection:
        seat.follow_within(desk, connection)
        require(desk, Duty.ACCOUNTS)
        yield connection
    seat.follow_accounts(desk)


def _new_account(desk: Desk, typed_name: str, role: Role, password: NewPassword) -> Account:
    require(desk, Duty.ACCOUNTS)
    name = clean_name(typed_name)
    if not name:
        raise RefusedError(tr("The account has no name. Type one."))
    if len(name) > MOST_NAME_CHARACTERS:
        raise RefusedError(
            tr("The name is over %n characters. Give a shorter one.", "", MOST_NAME_CHARACTERS)
        )
    if mark := seat.MARK.search(name):
        refusal = tr("The log adds {mark} to those who gave no password. Choose a name without it.")
        raise RefusedError(refusal.format(mark=mark[0].strip()))
    return Account(name, role, _checked_hash(desk, password))


def _checked_hash(desk: Desk, password: NewPassword) -> str:
    if not password.typed.strip():
        raise RefusedError(tr("The password is empty. Choose one: two or three unrelated words are good."))
    if password.typed != password.repeated:
        raise RefusedError(tr("The two passwords differ. Type them again."))
    if is_passphrase(desk, password.typed):
        raise RefusedError(tr("A password must differ from the database's passphrase. Choose another."))
    return passwords.hash_of(password.typed)


def _add(desk: Desk, connection: Connection, account: Account) -> None:
    if taken := accounts.find(connection, account.name):
        raise RefusedError(tr("{name} has an account already. Choose another name.").format(name=taken.name))
    accounts.put(connection, account)
    changes = [Change("account", None, account.name), Change("role", None, account.role)]
    audit.record(desk, connection, "account", changes=changes)


def _put_password(desk: Desk, connection: Connection, account: Account, password_hash: str) -> None:
    renewed = Account(account.name, account.role, password_hash)
    accounts.put(connection, renewed)
    audit.record(desk, connection, "password", changes=[_about(account)])
    if desk.account and desk.account.name == account.name:
        seat.seat_account(desk, renewed)


def _existing(connection: Connection, name: str) -> Account:
    if account := accounts.find(connection, clean_text(name)):
        return account
    raise RefusedError(tr("No account has the name {name}. Check the list.").format(name=clean_text(name)))


def _check_other_supervisor(connection: Connection, account: Account) -> None:
    if [it.name for it in accounts.listed(connection) if it.role == "supervisor"] == [account.name]:
        refusal = tr("{name} is the last supervisor. Make somebody else one first, or switch accounts off.")
        raise RefusedError(refusal.format(name=account.name))


def _about(account: Account) -> Change:
    return Change("account", account.name, account.name)
