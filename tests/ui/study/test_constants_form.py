from dataclasses import dataclass, fields

import pytest
from PySide6.QtCore import Qt

from workstation.detection.constants import Constants, choice, parameter
from workstation.ui.study.constant_fields import field_for


@dataclass(frozen=True)
class Toy(Constants):
    name = "toy"

    share: float = parameter(1 / 3, 0.0, 1.0)
    count: int = parameter(3, 1, 9)
    rule: str = choice("first", ("first", "second"))


@pytest.fixture
def made(qtbot):
    def make(name):
        qtbot.addWidget(field := field_for(next(it for it in fields(Toy) if it.name == name)))
        field.show_value(field.default)
        values = []
        field.edited.connect(values.append)
        return field, values

    return make


@pytest.mark.parametrize("name", ["share", "count"])
def test_a_slider_gives_valid_values_and_comes_back_to_the_very_default(qtbot, made, name):
    field, values = made(name)
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Left, Qt.Key.Key_Home, Qt.Key.Key_End):
        qtbot.keyClick(field.slider, key)
    assert values[0] > values[1] == field.default
    assert [getattr(Toy(**{name: it}), name) for it in values[2:]] == {"share": [0, 1], "count": [1, 9]}[name]


def test_a_choice_is_made_and_restored(qtbot, made):
    field, values = made("rule")
    qtbot.keyClick(field.choices, Qt.Key.Key_Down)
    field.restore.click()
    assert values == ["second", "first"]
