import csv
import json
from pathlib import Path

import pytest

from workstation.matching.methods import METHOD_NAMES, method_named

pytestmark = pytest.mark.usefixtures("quick_keys")


@pytest.fixture
def enrolled(crease):
    crease("enroll", "one", "001_0.png", "--consent", "test")
    crease("enroll", "two", "002_0.png", "--consent", "test")
    return crease


@pytest.mark.parametrize("method", [it for it in METHOD_NAMES if not method_named(it).is_calibrated])
def test_a_published_method_ranks_but_never_matches(enrolled, method):
    answer = json.loads(enrolled("identify", "001_0.png", "--json", "--method", method).stdout)
    assert [it["subject"] for it in answer["candidates"]] == ["one", "two"]
    assert (answer["decision"], answer["risk"], answer["stranger_risk"]) == ("review", None, None)
    assert "not calibrated" in answer["reason"]
    claim = json.loads(enrolled("verify", "two", "001_0.png", "--json", "--method", method, status=3).stdout)
    assert claim["score"] == pytest.approx(answer["candidates"][1]["score"], abs=1e-4)


def test_compare_by_a_published_method(crease):
    images = "001_0.png", "blank.png", "002_0.png", "001_1.png"
    crease("compare", *images, "--scores", "out.csv", "--method", "gabor-hog", status=1)
    pairs = list(csv.DictReader(Path("out.csv").read_text().splitlines()))
    best = max(pairs, key=lambda pair: float(pair["score"]))
    assert (len(pairs), best["first"], best["second"]) == (3, "001_0.png", "001_1.png")
    assert float(best["score"]) < 1


def test_a_risk_for_one_call(enrolled):
    for text in ("1/10000", "0.0001", "0.01%"):
        answer = json.loads(enrolled("identify", "001_1.png", "--json", "--risk", text).stdout)
        assert answer["risk"] == pytest.approx(1e-4)
    assert "At most 1 stranger in 1,000 is named." in enrolled("verify", "one", "001_1.png").stdout


@pytest.mark.parametrize("text", ["0", "1000", "1/0", "nan", "low", ""])
def test_a_wrong_risk_is_a_wrong_call(crease, text):
    assert "1/1000" in crease("identify", "001_1.png", "--risk", text, status=2).stderr
