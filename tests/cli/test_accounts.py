import json
from pathlib import Path

import pytest

from tests.team import PASSWORDS, put_in_keyring
from workstation.support.settings import default_database_path
from workstation.workflows.access import locking

pytestmark = pytest.mark.usefixtures("quick_keys", "quick_passwords")


def as_(name, **more):
    return {"CREASE_OPERATOR": name, "CREASE_PASSWORD": PASSWORDS[name], **more}


@pytest.fixture
def team(crease, monkeypatch):
    """Accounts are on, and the passphrase is only in the keyring."""
    crease("enroll", "a", "001_0.png", "--consent", "x")
    crease("backup", "early.db")
    assert "off" in crease("accounts").stderr
    crease("accounts", "add", "Ann", env=as_("Maria", CREASE_NEW_PASSWORD=PASSWORDS["Ann"]))
    put_in_keyring(monkeypatch, default_database_path(), "secret")
    monkeypatch.delenv("CREASE_PASSPHRASE")


def test_neither_the_keyring_nor_an_operator_does_a_supervisors_work(crease, team):
    for env in ({}, as_("Ann")):
        for words in (
            "erase a --yes",
            "export out",
            "annotations export out",
            "restore early.db --yes",
            "retention --days 1",
            "identify 001_1.png --risk 1/10",
            "passphrase",
            "accounts role Ann supervisor",
            "accounts off --yes",
            f"evaluate --db {default_database_path()} --out report",
        ):
            assert "Only a supervisor" in crease(*words.split(), env=env, status=2).stderr, words
        assert "a" in crease("subjects", env=env).stdout
    assert not Path("out").exists()
    crease("subjects", env=as_("Maria", CREASE_PASSWORD="a guess"), status=2)
    crease("restore", "early.db", env=as_("Maria"))
    crease("erase", "a", "--yes", env={"CREASE_PASSPHRASE": "secret"})
    assert crease("accounts", env=as_("Maria")).stdout == "Ann\toperator\nMaria\tsupervisor\n"


def test_a_supervisor_manages_accounts_also_while_a_window_is_locked(crease, team):
    locking.KeyringBar(default_database_path()).abandon()
    assert "CREASE_PASSPHRASE" in crease("subjects", status=2).stderr
    added = crease("accounts", "add", "Bob", env=as_("Maria", CREASE_NEW_PASSWORD="1234"))
    assert "easy to guess" in added.stderr
    own = as_("Bob", CREASE_PASSWORD="1234", CREASE_NEW_PASSWORD=PASSWORDS["Bob"])
    assert not crease("accounts", "password", env=own).stderr
    assert "last supervisor" in crease("accounts", "remove", "Maria", env=as_("Maria"), status=2).stderr
    crease("accounts", "role", "bob", "supervisor", env=as_("Maria"))
    crease("accounts", "remove", "Maria", env=as_("Bob"))
    listed = map(json.loads, crease("accounts", "list", "--json", env=as_("Bob")).stdout.splitlines())
    assert [(it["name"], it["role"]) for it in listed] == [("Ann", "operator"), ("Bob", "supervisor")]
    asked = crease("passphrase", env=as_("Bob", CREASE_NEW_PASSPHRASE="new"), status=2)
    assert "CREASE_PASSPHRASE" in asked.stderr
    crease("accounts", "off", env=as_("Bob"), status=2)
    crease("accounts", "off", "--yes", env=as_("Bob"))


def test_a_script_is_told_of_a_weak_passphrase_and_goes_on(crease):
    assert "easy to guess" in crease("enroll", "a", "001_0.png", "--consent", "x").stderr
    assert "easy to guess" in crease("passphrase", env={"CREASE_NEW_PASSPHRASE": "1234"}).stderr
    sound = {"CREASE_PASSPHRASE": "1234", "CREASE_NEW_PASSPHRASE": "several unrelated words"}
    assert "easy to guess" not in crease("passphrase", env=sound).stderr
