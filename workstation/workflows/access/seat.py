"""Who sits at the desk, with which role, and under which name the log knows them.

With accounts on, only a password earns a bare name. Any other is marked, as in "Ann (passphrase)".
"""

import re
import threading
from typing import Literal

from workstation.storage import accounts
from workstation.storage.accounts import Account
from workstation.storage.database import Connection
from workstation.workflows.access import hints
from workstation.workflows.desk import Desk, login_name

MARK = re.compile(r" ?\((passphrase|keyring)\)$", re.IGNORECASE)
_seating = threading.RLock()


def marked(name: str, proof: Literal["passphrase", "keyring"]) -> str:
    return f"{MARK.sub('', name)} ({proof})"


def bare_name(desk: Desk) -> str:
    return MARK.sub("", desk.operator)


def needs_sign_in(desk: Desk) -> bool:
    return desk.has_accounts and desk.proof == "keyring"


def seat_named(desk: Desk, name: str, proof: Literal["passphrase", "keyring"]) -> None:
    """Somebody whose name is only their own word."""
    with _seating:
        desk.proof = proof
        desk.account = None
        desk.role = "operator" if needs_sign_in(desk) else "supervisor"
        desk.operator = marked(name, proof) if desk.has_accounts else name


def seat_account(desk: Desk, account: Account) -> None:
    with _seating:
        desk.proof = "password"
        desk.account = account
        desk.role = account.role
        desk.operator = account.name


def seat_as_before(desk: Desk, closed: Desk) -> None:
    """After a restore, which may have brought other accounts."""
    desk.has_accounts = closed.has_accounts
    desk.proof = closed.proof
    desk.account = closed.account
    desk.role = closed.role
    desk.operator = closed.operator
    follow_accounts(desk)


def follow_accounts(desk: Desk) -> None:
    """Takes over what any program has done to the accounts. Cheap, but it may block."""
    with desk.database.reading() as connection:
        follow_within(desk, connection)


def follow_within(desk: Desk, connection: Connection) -> None:
    """A removed account, or one whose password somebody else has set, is signed out."""
    with _seating:
        were_on = desk.has_accounts
        desk.has_accounts = accounts.are_on(connection)
        if were_on != desk.has_accounts:
            hints.note_accounts(desk.database.path, are_on=desk.has_accounts)
        if desk.account:
            now = accounts.find(connection, desk.account.name)
            if now and now.password_hash == desk.account.password_hash:
                seat_account(desk, now)
            else:
                seat_named(desk, login_name() if desk.has_accounts else desk.operator, "keyring")
        elif were_on != desk.has_accounts:
            seat_named(desk, bare_name(desk), "passphrase" if desk.proof == "passphrase" else "keyring")
