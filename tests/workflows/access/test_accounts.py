import time
from contextlib import closing

import pytest

from tests.team import PASSWORDS, add_team, put_in_keyring, twice
from workstation.storage.errors import StorageError
from workstation.workflows import audit
from workstation.workflows.access import accounts, locking, opening, passwords, seat
from workstation.workflows.access.accounts import NewPassword
from workstation.workflows.access.passphrase_change import change_passphrase
from workstation.workflows.access.roles import NotAllowedError
from workstation.workflows.access.signing_in import sign_in
from workstation.workflows.access.strength import weakness
from workstation.workflows.desk import login_name
from workstation.workflows.errors import RefusedError
from workstation.workflows.exports.annotation_export import export_annotations
from workstation.workflows.exports.exporting import export
from workstation.workflows.maintenance.backup import backup
from workstation.workflows.maintenance.merging import merge
from workstation.workflows.maintenance.restoring import restore
from workstation.workflows.recognition import risk
from workstation.workflows.samples import unassigned
from workstation.workflows.subjects import erasure

pytestmark = pytest.mark.usefixtures("quick_keys", "quick_passwords")


@pytest.fixture
def path(desk):
    add_team(desk)
    return desk.database.path


@pytest.fixture
def other(path):
    """A second program, opened by the keyring."""
    with closing(opening.open_remembered(path, "secret")) as opened:
        yield opened


@pytest.fixture
def clock(monkeypatch):
    now_s = [time.time()]
    monkeypatch.setattr(time, "time", lambda: now_s[0])
    return now_s


def roles_in(path):
    with closing(opening.open_given(path, "secret")) as desk:
        return {it.name: it.role for it in accounts.listed(desk)}


def fail(desk, name, times=1, match="wrong"):
    for _ in range(times):
        with pytest.raises(RefusedError, match=match):
            sign_in(desk, name, "a guess")


def test_without_accounts_the_keyring_opens_everything(desk):
    with closing(opening.open_remembered(desk.database.path, "secret")) as alone:
        assert (alone.operator, alone.role, seat.needs_sign_in(alone)) == (login_name(), "supervisor", False)


def test_only_a_password_earns_a_bare_name(other):
    assert (other.operator, other.role) == (f"{login_name()} (keyring)", "operator")
    sign_in(other, " ANN ", PASSWORDS["Ann"])
    assert (other.operator, other.role) == ("Ann", "operator")
    with pytest.raises(RefusedError):
        sign_in(other, "Maria", PASSWORDS["Ann"])
    with pytest.raises(RefusedError):
        locking.rename_operator(other, "Maria")
    assert other.operator == "Ann"
    sign_in(other, "Bob", "secret")
    assert (other.operator, other.role) == ("Bob (passphrase)", "supervisor")


@pytest.mark.parametrize(
    "deed",
    [
        lambda desk, out: erasure.erase(desk, 1),
        lambda desk, out: erasure.set_retention_days(desk, 1),
        lambda desk, out: unassigned.delete(desk, [1]),
        lambda desk, out: export(desk, out),
        lambda desk, out: export_annotations(desk, out),
        lambda desk, out: risk.store_risk(desk, 0.1),
        lambda desk, out: risk.log_risk_of_call(desk, 0.1),
        lambda desk, out: change_passphrase(desk, "secret", "new", "new"),
        lambda desk, out: restore(desk.database.path, out, "secret", by=desk),
        lambda desk, out: locking.set_idle_minutes(desk, 0),
        lambda desk, out: accounts.add(desk, "Eve", "supervisor", twice("x")),
        lambda desk, out: accounts.set_role(desk, "Ann", "supervisor"),
        lambda desk, out: accounts.set_password(desk, "Maria", twice("x")),
        lambda desk, out: accounts.remove(desk, "Bob"),
        lambda desk, out: accounts.switch_off(desk),
    ],
)
def test_an_operator_is_refused_a_supervisors_duty(other, tmp_path, deed):
    sign_in(other, "Ann", PASSWORDS["Ann"])
    with pytest.raises(NotAllowedError):
        deed(other, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_an_operator_may_back_up(other, tmp_path):
    sign_in(other, "Ann", PASSWORDS["Ann"])
    assert backup(other, tmp_path / "copy.db").is_logged


def test_the_delay_grows_outlasts_a_restart_and_is_logged(desk, other, path, clock):
    fail(other, "Ann", 3)
    with closing(opening.open_remembered(path, "secret")) as restarted:
        with pytest.raises(RefusedError, match=r"too many.* 5 s"):
            sign_in(restarted, "Ann", PASSWORDS["Ann"])
        sign_in(restarted, "Bob", PASSWORDS["Bob"])
        clock[0] += 5
        fail(restarted, "Ann", match="10 s")
        clock[0] += 10
        sign_in(restarted, "Ann", PASSWORDS["Ann"])
        fail(restarted, "Ann", match="Type them again")
    assert [it.operator for it in audit.entries(desk, action="failed_sign_in")] == ["Ann"] * 5
    assert passwords.delay_s(10_000) == passwords.LONGEST_DELAY_S


def test_a_full_disk_lets_people_in_and_still_delays_guesses(other, monkeypatch):
    def full():
        raise StorageError("full")

    monkeypatch.setattr(other.database, "writing", full)
    sign_in(other, "Ann", PASSWORDS["Ann"])
    fail(other, "Maria", 3)
    fail(other, "Maria", match="too many")


def test_an_unknown_name_stays_out_of_the_log(desk, other):
    fail(other, PASSWORDS["Ann"])
    assert audit.entries(desk)[0].action == "failed_unlock"
    assert PASSWORDS["Ann"] not in repr(audit.entries(desk))


def test_the_passphrase_is_the_way_back_from_a_forgotten_password(other):
    fail(other, "Maria", 3)
    sign_in(other, "Maria", "secret")
    accounts.set_password(other, "maria", twice("cafe\u0301 lantern"))
    sign_in(other, "Maria", "caf\u00e9 lantern")
    assert other.operator == "Maria"


def test_ones_own_password_changes_only_with_the_current_one(other):
    sign_in(other, "Ann", PASSWORDS["Ann"])
    with pytest.raises(RefusedError):
        accounts.change_own_password(other, "a guess", twice("paper comet"))
    accounts.change_own_password(other, PASSWORDS["Ann"], twice("paper comet"))
    seat.follow_accounts(other)
    assert other.operator == "Ann"
    sign_in(other, "Ann", "paper comet")


@pytest.mark.parametrize(
    ("name", "password"),
    [
        ("ann", twice("x")),
        (" ", twice("x")),
        ("x" * 101, twice("x")),
        ("Ann (passphrase)", twice("x")),
        ("Eve", twice(" ")),
        ("Eve", twice("secret")),
        ("Eve", NewPassword("one", "another")),
    ],
)
def test_a_bad_account_is_refused(desk, path, name, password):
    with pytest.raises(RefusedError):
        accounts.add(desk, name, "operator", password)
    assert len(accounts.listed(desk)) == 3


def test_accounts_are_switched_on_whole_or_not_at_all(desk):
    with pytest.raises(RefusedError):
        accounts.switch_on(desk, "Ann", twice("one"), "ANN", "operator", twice("two"))
    with pytest.raises(RefusedError):
        accounts.add(desk, "Ann", "operator", twice("one"))
    assert accounts.listed(desk) == [] and desk.operator == login_name()


def test_a_supervisor_always_remains(desk, other):
    for deed in (
        lambda: accounts.remove(desk, "Maria"),
        lambda: accounts.set_role(desk, "Maria", "operator"),
    ):
        with pytest.raises(RefusedError, match="last supervisor"):
            deed()
    accounts.set_role(desk, "Ann", "supervisor")
    sign_in(other, "Ann", PASSWORDS["Ann"])
    accounts.set_role(desk, "Ann", "operator")
    with pytest.raises(NotAllowedError):
        accounts.remove(other, "Bob")


@pytest.mark.parametrize(
    "deed",
    [lambda desk: accounts.remove(desk, "Ann"), lambda desk: accounts.set_password(desk, "Ann", twice("x"))],
)
def test_removal_and_a_new_password_sign_the_account_out(desk, other, deed):
    sign_in(other, "Ann", PASSWORDS["Ann"])
    deed(desk)
    seat.follow_accounts(other)
    assert seat.needs_sign_in(other) and "Ann" not in other.operator


def test_a_locked_window_bars_the_keyring_but_for_signing_in(path, monkeypatch):
    put_in_keyring(monkeypatch, path, "secret")
    locking.KeyringBar(path).abandon()
    assert opening.open_from_keyring(path, can_sign_in=False) is None
    with closing(opening.open_from_keyring(path, can_sign_in=True)) as desk:
        assert seat.needs_sign_in(desk)


def test_no_restore_or_merge_brings_back_accounts_or_switches_them_off(desk, tmp_path):
    path = desk.database.path
    before = backup(desk, tmp_path / "before.db").path
    add_team(desk)
    with_bob = backup(desk, tmp_path / "bob.db").path
    accounts.remove(desk, "Bob")
    accounts.set_password(desk, "Ann", twice("paper comet"))
    merge(desk, with_bob)
    desk.close()
    for copy in (with_bob, before):
        with pytest.raises(NotAllowedError):
            restore(path, copy, "secret", by="keyring")
        assert restore(path, copy, "secret").accounts == "kept"
        assert roles_in(path) == {"Ann": "operator", "Maria": "supervisor"}
    with closing(opening.open_given(path, "secret")) as restored:
        fail(restored, "Bob")
        accounts.switch_off(restored)
    restore(path, with_bob, "secret", by="keyring")
    assert roles_in(path) == {}


def test_a_lost_database_gets_the_backups_accounts_but_not_by_the_keyring(desk, tmp_path, empty_database):
    path = desk.database.path
    before = backup(desk, tmp_path / "before.db").path
    add_team(desk)
    after = backup(desk, tmp_path / "after.db").path
    desk.close()
    path.unlink()
    for copy in (before, after):
        with pytest.raises(NotAllowedError):
            restore(path, copy, "secret", by="keyring")
    assert restore(path, before, "secret").accounts == "lost"
    assert restore(path, after, "secret").accounts == "of_backup"
    assert len(roles_in(path)) == 3


@pytest.mark.parametrize(
    "secret", ["1234", "1234567890123456", "a" * 30, "password1234", "qwertyuiop123", "abc1" * 6, "01021985"]
)
def test_a_weak_secret_is_remarked_on(secret):
    assert weakness(secret, "passphrase") and weakness(secret, "password")


@pytest.mark.parametrize("secret", ["several unrelated words", "kT9#vq2Lm!x7Zp", *PASSWORDS.values()])
def test_a_sound_secret_is_not(secret):
    assert not weakness(secret, "passphrase")
