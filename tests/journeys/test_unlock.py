from tests.journeys.driver import PASSPHRASE
from workstation.workflows.access import passphrases


def test_two_different_passphrases_create_nothing(newcomer):
    newcomer.launch()
    newcomer.enter("one")
    newcomer.enter("another")
    assert "differ" in newcomer.dialog.problem.text()
    assert not newcomer.database.exists()


def test_a_wrong_passphrase_leaves_the_file_alone_and_asks_again(operator):
    operator.quit()
    before = operator.database.read_bytes()
    operator.launch()
    operator.enter("wrong")
    assert "passphrase" in operator.dialog.problem.text()
    assert operator.database.read_bytes() == before
    operator.enter(PASSPHRASE)
    operator.reach_window()


def test_a_foreign_file_is_refused(newcomer):
    newcomer.database.write_text("a letter")
    newcomer.launch()
    newcomer.enter(PASSPHRASE)
    assert "not a Crease database" in newcomer.dialog.problem.text()
    assert newcomer.database.read_text() == "a letter"


def test_the_keyring_is_used_only_when_asked_and_then_spares_the_question(newcomer, monkeypatch):
    ring = {}
    monkeypatch.setattr(passphrases, "keyring_available", lambda: True)
    monkeypatch.setattr("keyring.set_password", lambda _, path, secret: ring.update({path: secret}))
    monkeypatch.setattr("keyring.get_password", lambda _, path: ring.get(path))
    newcomer.start()
    newcomer.quit()
    assert ring == {}
    newcomer.launch()
    newcomer.type(PASSPHRASE)
    newcomer.press("Tab")
    newcomer.press("Space")
    newcomer.press("Return")
    newcomer.reach_window()
    newcomer.quit()
    newcomer.launch()
    newcomer.reach_window()
    assert list(ring.values()) == [PASSPHRASE]
