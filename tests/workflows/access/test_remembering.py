from unittest.mock import MagicMock

import keyring
import pytest
from keyring.backends import SecretService, fail

from workstation.support.settings import recall_setting, remember_setting
from workstation.workflows.access import passphrases
from workstation.workflows.errors import RefusedError


class MemoryKeyring:
    def __init__(self, priority):
        self.priority, self.stored = priority, {}

    def set_password(self, service, name, password):
        self.stored[service, name] = password

    def get_password(self, service, name):
        return self.stored.get((service, name))


def use(monkeypatch, backend):
    monkeypatch.setattr(keyring.core, "_keyring_backend", backend)


def test_a_passphrase_is_remembered_for_its_own_database(monkeypatch, tmp_path):
    use(monkeypatch, MemoryKeyring(5))
    assert passphrases.remember_passphrase(tmp_path / "a.db", "secret")
    assert passphrases.recall_passphrase(tmp_path / "a.db") == "secret"
    assert passphrases.recall_passphrase(tmp_path / "b.db") is None


@pytest.mark.parametrize("backend", [fail.Keyring(), MemoryKeyring(0.5)], ids=["none", "plain file"])
def test_no_safe_keyring_is_not_an_error(monkeypatch, tmp_path, backend):
    use(monkeypatch, backend)
    assert not passphrases.remember_passphrase(tmp_path / "a.db", "secret")
    assert passphrases.recall_passphrase(tmp_path / "a.db") is None


def test_the_keyring_is_left_alone_unless_the_user_opted_in(monkeypatch, tmp_path):
    use(monkeypatch, ring := MagicMock(priority=5, backends=[]))
    passphrases.remember_passphrase(tmp_path / "other.db", "secret")
    ring.reset_mock()
    assert passphrases.recall_passphrase(tmp_path / "a.db") is None
    assert not passphrases.is_remembered(tmp_path / "a.db")
    passphrases.forget_passphrase(tmp_path / "a.db")
    assert ring.method_calls == []


def test_deleting_the_entry_opts_out(monkeypatch, tmp_path):
    use(monkeypatch, ring := MemoryKeyring(5))
    passphrases.remember_passphrase(tmp_path / "a.db", "secret")
    ring.stored.clear()
    assert passphrases.recall_passphrase(tmp_path / "a.db") is None
    ring.get_password = MagicMock()
    passphrases.recall_passphrase(tmp_path / "a.db")
    ring.get_password.assert_not_called()


@pytest.mark.parametrize("state", ["unlocked", "locked", "stopped", "empty"])
def test_an_entry_of_version_0_1_is_adopted_where_that_needs_no_prompt(monkeypatch, tmp_path, state):
    bus, collection = MagicMock(), MagicMock()
    bus.send_and_get_reply.return_value.body = (state != "stopped",)
    collection.is_locked.return_value = state == "locked"
    collection.search_items.return_value = [] if state == "empty" else [object()]
    monkeypatch.setattr("secretstorage.dbus_init", lambda: bus)
    monkeypatch.setattr("secretstorage.Collection", lambda _: collection)
    monkeypatch.setattr("secretstorage.check_service_availability", lambda _: True)
    monkeypatch.setattr(SecretService.Keyring, "get_password", lambda *_: "secret")
    use(monkeypatch, SecretService.Keyring())
    expected = "secret" if state == "unlocked" else None
    assert passphrases.recall_passphrase(tmp_path / "a.db") == expected
    collection.is_locked.return_value = True
    assert passphrases.recall_passphrase(tmp_path / "a.db") == expected


@pytest.mark.parametrize(("first", "second", "cause"), [(" ", " ", "empty"), ("one", "two", "differ")])
def test_a_new_passphrase_is_checked(first, second, cause):
    with pytest.raises(RefusedError, match=cause):
        passphrases.check_new_passphrase(first, second)


def test_settings_are_kept_and_a_damaged_file_is_forgotten(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    remember_setting("scanner", {"name": "pnm:0"})
    remember_setting("other", 1)
    assert recall_setting("scanner") == {"name": "pnm:0"}
    (tmp_path / "crease" / "settings.json").write_text("{")
    assert recall_setting("scanner") is None
