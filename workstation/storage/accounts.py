"""Queries on the accounts. A name is the same name in any letter case."""

import unicodedata
from dataclasses import astuple, dataclass, field

from workstation.storage import policy
from workstation.storage.database import Connection
from workstation.storage.records import Role

_SELECT = "SELECT name, role, password_hash, failures, failed_at_s FROM accounts"


@dataclass(frozen=True)
class Account:
    name: str
    role: Role
    password_hash: str = field(repr=False)
    failures: int = 0  # wrong passwords since the last right one
    failed_at_s: float = 0  # the latest, since the epoch


def are_on(connection: Connection) -> bool:
    return bool(connection.execute("SELECT EXISTS (SELECT 1 FROM accounts)").fetchone()[0])


def to_carry_over(connection: Connection) -> list[Account] | None:
    """None if accounts were never on, and empty if they were switched off. It holds for every format."""
    has_table = connection.execute("SELECT 1 FROM sqlite_schema WHERE name = 'accounts'").fetchone()
    return listed(connection) if has_table and policy.get(connection, "had_accounts") else None


def listed(connection: Connection) -> list[Account]:
    return [Account(*row) for row in connection.execute(f"{_SELECT} ORDER BY folded_name")]


def find(connection: Connection, name: str) -> Account | None:
    row = connection.execute(f"{_SELECT} WHERE folded_name = ?", (_folded(name),)).fetchone()
    return Account(*row) if row else None


def put(connection: Connection, account: Account) -> None:
    values = _folded(account.name), *astuple(account)
    connection.execute("INSERT OR REPLACE INTO accounts VALUES (?, ?, ?, ?, ?, ?)", values)
    policy.put(connection, "had_accounts", 1)


def remove(connection: Connection, name: str) -> None:
    connection.execute("DELETE FROM accounts WHERE folded_name = ?", (_folded(name),))


def replace_all(connection: Connection, accounts: list[Account]) -> None:
    connection.execute("DELETE FROM accounts")
    policy.put(connection, "had_accounts", 1)
    for account in accounts:
        put(connection, account)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()
