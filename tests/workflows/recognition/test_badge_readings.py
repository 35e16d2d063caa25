import pytest
from hypothesis import given
from hypothesis import strategies as st

from workstation.workflows.recognition.badges import Badge, BadgeReader, readings


@pytest.mark.parametrize(
    ("badge", "expected"),
    [
        (Badge("àà(", "005"), ("005", "àà(")),
        (Badge("Qàà(", "Qàà("), ("A005", "Qàà(")),
        (Badge("Z12", "Y12"), ("Y12", "Z12")),
        (Badge("ФИ12", "AB12"), ("AB12", "ФИ12")),
        (Badge("A005", "Q))%"), ("A005",)),
        (Badge("Renée", "Renée"), ("Renée",)),
    ],
)
def test_the_ids_that_a_badge_may_hold(badge, expected):
    assert readings(badge) == expected


@given(st.from_regex(r"[A-Za-z0-9]+([-_./][A-Za-z0-9]+)*", fullmatch=True))
def test_a_plain_id_under_a_us_layout_raises_no_question(text):
    assert BadgeReader().id_on(Badge(text, text)) == text


def test_an_answer_holds_for_later_badges_but_not_for_a_typist():
    reader = BadgeReader()
    reader.learn(Badge("Z12", "Y12"), "Y12")
    assert reader.id_on(Badge("Y3", "Z3")) == "Z3"
    assert reader.id_on(Badge("Y33", "Z33", may_be_typist=True)) is None


def test_a_switch_to_another_script_asks_again():
    reader = BadgeReader()
    reader.learn(Badge("Z12", "Y12"), "Z12")
    assert reader.id_on(Badge("Y3", "Z3")) == "Y3"
    assert reader.id_on(Badge("Ф3", "A3")) is None
