from dataclasses import replace

import numpy as np
import pytest

from tests.matching.methods.toy_method import Toy
from workstation.detection.records import Parameters
from workstation.matching.methods import METHOD_NAMES, Method, method_named
from workstation.matching.methods.explanation import Explanation, Heading, Row
from workstation.ui.pages.identify.explanation import ExplanationView
from workstation.workflows.samples.analysis import analyse, with_detection


class Silent(Toy):
    explain = Method.explain


@pytest.fixture(scope="module")
def hand(hand_png):
    return analyse(hand_png(1), Parameters())


@pytest.fixture
def view(qtbot):
    view = ExplanationView()
    qtbot.addWidget(view)
    view.show()
    return view


def pictures(view):
    return [tile for pair in view.tiles for tile in pair if tile.isVisible() and tile.pixels is not None]


def test_a_method_that_the_window_does_not_know_is_shown(view, hand):
    view.show_explanation(Toy().explain(hand, hand))
    assert len(pictures(view)) == 4
    assert [it.text() for it in view.titles] == ["Proximal", "Distal"]
    assert view.caption.text() == "The mean of each column."


def test_a_method_that_explains_nothing_says_so(view, hand):
    view.show_explanation(Toy().explain(hand, hand))
    view.show_explanation(Silent().explain(hand, hand))
    assert not pictures(view)
    assert "no pictures" in view.caption.text()


def test_no_row_or_legend_entry_is_dropped(view):
    rows = [Row(Heading(step=str(it)), (np.zeros((4, 4, 3), np.uint8),)) for it in range(9)]
    view.show_explanation(Explanation({None: rows}, "Nine", [((it, 0, 0), str(it)) for it in range(9)]))
    assert len(pictures(view)) == 9
    assert sum(meaning.isVisible() for _, meaning in view.legend) == 9


@pytest.mark.parametrize("name", METHOD_NAMES)
def test_one_finger_is_explained_against_a_hand_and_back(name, view, hand):
    fingers = (replace(hand.detection.fingers[0], name="single"),)
    finger = with_detection(hand, replace(hand.detection, fingers=fingers, side=None))
    method = method_named(name)
    assert method.name == name
    for probe, stored in [(finger, hand), (hand, finger), (finger, finger), (hand, None)]:
        explanation = method.explain(probe, stored)
        view.show_explanation(explanation)
        assert bool(pictures(view)) == bool(explanation.rows)
