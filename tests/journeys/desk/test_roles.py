"""What the window says of who is signed in."""

from contextlib import closing

import pytest
from PySide6.QtWidgets import QApplication

from tests.journeys.driver import PASSPHRASE
from tests.team import PASSWORDS, add_team, put_in_keyring
from workstation.workflows.access import opening


def sign_in(operator, name):
    operator.enter(name)
    operator.enter(PASSWORDS[name])


@pytest.mark.usefixtures("quick_keys", "quick_passwords")
def test_an_operator_reads_why_an_action_is_off_until_a_supervisor_takes_over(newcomer, monkeypatch):
    with closing(opening.create(newcomer.database, PASSPHRASE)) as desk:
        add_team(desk)
    put_in_keyring(monkeypatch, newcomer.database, PASSPHRASE)
    newcomer.launch()
    sign_in(newcomer, "Ann")
    newcomer.reach_window()
    sidebar = newcomer.window.sidebar
    export = newcomer.window.commands["export_all"]
    assert (sidebar.role.text(), sidebar.operator.text()) == ("Operator, signed in:", "Ann")
    assert not export.isEnabled() and export.text().endswith("(supervisor)")
    assert "Only a supervisor may export." in export.toolTip()
    newcomer.press("Ctrl+E")
    assert QApplication.activeModalWidget() is None
    newcomer.click(sidebar.hand_over)
    sign_in(newcomer, "Maria")
    assert (sidebar.role.text(), sidebar.operator.text()) == ("Supervisor, signed in:", "Maria")
    assert export.isEnabled() and "supervisor" not in export.text() + export.toolTip()


def test_someone_alone_sees_no_role(operator):
    sidebar = operator.window.sidebar
    assert not sidebar.role.isVisible() and not sidebar.hand_over.isVisible()
