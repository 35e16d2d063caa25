import json

import pytest
from click.testing import CliRunner

from tests.journeys.driver import PASSPHRASE
from workstation.cli.main import main


@pytest.fixture
def identifying(operator, hand_file):
    for person in (1, 2):
        operator.admit(f"000{person}")
        operator.drop(hand_file(person))
        operator.press("Ctrl+N")
    operator.press("Ctrl+2")
    operator.drop(hand_file(1, 1))
    return operator


def step(operator, choice, key):
    choice.setFocus()
    operator.press(key)


def pictures(operator):
    tiles = [tile for pair in operator.page.comparison.workings.tiles for tile in pair if tile.isVisible()]
    return [tile.pixels.tobytes() for tile in tiles]


def test_each_method_shows_its_workings_and_only_elastic_names(identifying):
    operator, choices = identifying, identifying.page.choices
    operator.press("W")
    assert len(first := pictures(operator)) == 5
    operator.press("Down")
    assert pictures(operator) != first
    step(operator, choices.method, "Down")
    assert choices.method.currentText() == "elastic-fingers" and operator.headline == "Match: 0001"
    assert len(pictures(operator)) == 4
    for name, count in {"legendre": 4, "gabor-hog": 8, "compcode": 4, "pca": 4, "blpoc": 4}.items():
        step(operator, choices.method, "Down")
        assert choices.method.currentText().startswith(name)
        assert operator.headline == "Not sure" and "not calibrated" in operator.detail
        operator.press("I")
        assert sorted(operator.candidates()) == ["0001", "0002"]
        assert len(set(pictures(operator))) == count
    step(operator, choices.method, "Home")
    assert operator.headline == "Match: 0001"


def test_the_risk_is_stated_kept_and_shared_with_the_command_line(identifying, hand_file):
    operator = identifying
    assert operator.page.choices.risk.currentText() == "Normal: at most 1 stranger in 1,000 gets a match"
    step(operator, operator.page.choices.risk, "Down")
    operator.quit()

    words = ["identify", str(hand_file(1, 1)), "--json", "--db", str(operator.database)]
    answer = CliRunner().invoke(main, words, env={"CREASE_PASSPHRASE": PASSPHRASE})
    assert json.loads(answer.stdout)["risk"] == 1e-4
    operator.start()
    operator.press("Ctrl+2")
    assert operator.page.choices.risk.currentText() == "Strict: at most 1 stranger in 10,000 gets a match"
