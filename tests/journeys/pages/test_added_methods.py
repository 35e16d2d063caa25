import pytest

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
    assert choice.currentText() == "toy (added)" and operator.headline == "Review"
    choice.setFocus()
    operator.press("End")
    assert "'worn' of broken failed" in operator.detail
    assert choice.currentData() == operator.page.choices.gallery.method.name == "toy"


def test_evaluate_offers_them(operator):
    operator.press("Ctrl+5")
    assert list(operator.page.choices.methods)[-2:] == ["toy", "worn"]
