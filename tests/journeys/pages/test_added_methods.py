import pytest
from PySide6.QtWidgets import QLabel

from tests.added_packages import TOY


@pytest.fixture(autouse=True)
def _packages(install):
    install("lab", TOY, "toy = lab:Toy")
    install("broken", "import no_such_library", "worn = broken:Toy")


def test_identify_ranks_with_an_added_method_and_keeps_it_when_the_next_is_broken(operator, hand_file):
    operator.admit("0001")
    operator.drop(hand_file(1))
    operator.press("Ctrl+N")
    operator.press("Ctrl+2")
    operator.drop(hand_file(1, 1))
    choice = operator.page.choices.method
    choice.setFocus()
    operator.press("T")
    assert choice.currentText() == "toy (added)" and operator.headline == "Not sure"
    choice.setFocus()
    operator.press("End")
    assert "'worn' of broken failed" in operator.detail
    assert choice.currentData() == operator.page.choices.gallery.method.name == "toy"


def test_evaluate_runs_an_added_method_and_explains_a_broken_one(operator, hand_file):
    for person in (1, 2):
        operator.admit(f"000{person}")
        operator.drop(hand_file(person))
        operator.drop(hand_file(person, 1))
        operator.press("Ctrl+N")
    operator.press("Ctrl+5")
    page = operator.page

    def toggle_and_run(name):
        page.choices.methods[name].setFocus()
        operator.press("Space")
        page.setFocus()
        operator.press("Space")

    toggle_and_run("toy")
    assert page.evaluation.outcome.settings.methods == ("elastic", "toy")
    toggle_and_run("worn")
    assert any("'worn' of broken failed" in it.text() for it in page.findChildren(QLabel) if it.isVisible())
