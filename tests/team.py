"""A desk's team, for tests of accounts: Maria supervises, and Ann and Bob operate."""

from workstation.workflows.access import accounts, passphrases
from workstation.workflows.access.accounts import NewPassword

PASSWORDS = {"Maria": "violet harbour", "Ann": "copper meadow", "Bob": "silent walnut"}


def twice(password):
    return NewPassword(password, password)


def add_team(desk):
    """Maria is then signed in."""
    accounts.switch_on(desk, "Maria", twice(PASSWORDS["Maria"]), "Ann", "operator", twice(PASSWORDS["Ann"]))
    accounts.add(desk, "Bob", "operator", twice(PASSWORDS["Bob"]))


def put_in_keyring(monkeypatch, db_path, passphrase):
    monkeypatch.setattr("keyring.get_password", lambda *_: passphrase)
    passphrases.note_opt_in(db_path, is_given=True)
