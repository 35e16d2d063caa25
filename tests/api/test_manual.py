"""The examples of docs/python.md."""

import doctest
import re
import tomllib
from pathlib import Path

import pytest

import workstation

MANUAL = Path(__file__).parents[2] / "docs/python.md"


def block(language):
    [text] = re.findall(rf"```{language}\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    return text


@pytest.mark.usefixtures("quick_keys")
def test_the_examples_print_what_the_manual_shows(hand_png, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, which in {"007_1.png": (1, 0), "007_2.png": (1, 1), "012_1.png": (2, 0)}.items():
        Path(name).write_bytes(hand_png(*which))
    result = doctest.testfile(str(MANUAL), False, optionflags=doctest.ELLIPSIS, encoding="utf-8")
    assert result.attempted > 10 and not result.failed


def test_the_example_package_adds_a_method_that_tells_hands_apart(install, hand):
    entries = tomllib.loads(block("toml"))["project"]["entry-points"]["crease.methods"]
    install("profiles", block("python"), *(f"{name} = {value}" for name, value in entries.items()))
    assert workstation.methods()[-1] == "profiles"
    same, other = (workstation.score(hand(1), it, method="profiles") for it in (hand(1, 1), hand(2)))
    assert same > other
