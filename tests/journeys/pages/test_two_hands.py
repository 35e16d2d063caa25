import pytest
from PIL import Image

from tests.journeys.handles import click_image
from tests.spoiled import two_hands

LEFT_PALM, RIGHT_PALM = (450, 750), (1350, 750)


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    path = tmp_path_factory.mktemp("two") / "both.png"
    Image.fromarray(two_hands(1, 2)).save(path)
    return path


def test_nothing_is_enrolled_until_a_click_says_which_hand(operator, both, hand_file):
    operator.admit("0002")
    operator.drop(both)
    assert "Two hands" in operator.detail
    operator.press("K")
    assert operator.stored() == {}
    click_image(operator, RIGHT_PALM)
    operator.press("K")
    assert operator.stored() == {"0002": 1}
    operator.press("Ctrl+2")
    operator.drop(hand_file(2))
    assert "0002" in operator.headline


def test_nobody_is_named_until_a_click_says_which_hand(operator, both, hand_file):
    operator.admit("0001")
    operator.drop(hand_file(1))
    operator.press("Ctrl+2")
    operator.drop(both)
    assert "Two hands" in operator.detail
    assert operator.candidates() == []
    click_image(operator, LEFT_PALM)
    assert "0001" in operator.headline
