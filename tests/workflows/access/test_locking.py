from contextlib import closing

import pytest

from workstation.storage.errors import StorageError, WrongPassphraseError
from workstation.workflows import audit
from workstation.workflows.access import locking, opening, passphrases
from workstation.workflows.errors import RefusedError
from workstation.workflows.recognition.risk import store_risk, stored_risk

pytestmark = pytest.mark.usefixtures("quick_keys")


@pytest.fixture
def path(tmp_path, empty_database, monkeypatch):
    monkeypatch.setattr("keyring.get_password", lambda *_: "secret")
    for name in ("a.db", "other.db"):
        passphrases.note_opt_in(tmp_path / name, is_given=True)
    return empty_database(tmp_path / "a.db")


@pytest.fixture
def desk(path):
    with closing(opening.open_given(path, "secret")) as desk:
        yield desk


def logged(desk, action):
    return [entry.operator for entry in reversed(audit.entries(desk, action=action))]


def test_only_the_right_passphrase_lifts_a_lock_that_was_left(path, tmp_path):
    locking.KeyringBar(path).abandon()
    (tmp_path / "link.db").symlink_to(path)
    with pytest.raises(WrongPassphraseError):
        opening.open_given(path, "wrong")
    assert passphrases.recall_passphrase(tmp_path / "link.db") is None
    assert passphrases.recall_passphrase(tmp_path / "other.db") == "secret"
    opening.open_given(path, "secret").close()
    assert passphrases.recall_passphrase(path) == "secret"


def test_a_script_with_the_passphrase_does_not_lift_a_standing_lock(path):
    bar = locking.KeyringBar(path)
    opening.open_given(path, "secret").close()
    assert passphrases.recall_passphrase(path) is None
    bar.lift()
    assert passphrases.recall_passphrase(path) == "secret"


def test_wrong_passphrases_are_logged_once_at_the_next_opening(path):
    for attempt in (opening.open_given, opening.open_given, opening.open_remembered):
        with pytest.raises(WrongPassphraseError):
            attempt(path, "wrong")
    for _ in range(2):
        with closing(opening.open_remembered(path, "secret")) as desk:
            assert len(logged(desk, "failed_unlock")) == 2


def test_each_change_of_operator_is_logged(desk):
    locking.take_desk(desk, "Desk A")
    locking.take_desk(desk, "Desk A")
    locking.unlock(desk, "secret", "Desk A")
    with pytest.raises(RefusedError):
        locking.unlock(desk, "wrong", "Desk C")
    locking.unlock(desk, "secret", "Desk B")
    locking.take_desk(desk, "Desk A")
    assert logged(desk, "handover") == ["Desk A", "Desk B", "Desk A"]
    assert logged(desk, "failed_unlock") == ["Desk A"]


def test_a_full_disk_locks_nobody_out_and_loses_no_failed_unlock(desk, monkeypatch):
    def full():
        raise StorageError("full")

    with monkeypatch.context() as patch:
        patch.setattr(desk.database, "writing", full)
        with pytest.raises(RefusedError):
            locking.unlock(desk, "wrong", "Desk B")
        locking.unlock(desk, "secret", "Desk B")
    assert desk.operator == "Desk B"
    locking.unlock(desk, "secret", "Desk B")
    assert len(logged(desk, "failed_unlock")) == 1


def test_a_risk_is_logged_when_it_changes(desk):
    for risk in (stored_risk(desk), 1e-5, 1e-5):
        store_risk(desk, risk)
    assert len(logged(desk, "risk")) == 1
