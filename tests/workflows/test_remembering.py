import keyring
import pytest
from keyring.backends import fail

from workstation.workflows import passphrases
from workstation.workflows.errors import RefusedError
from workstation.workflows.settings import recall_setting, remember_setting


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
