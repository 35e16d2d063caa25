"""Another program's scores, and two runs side by side. With sides in the labels, no image is needed."""

import csv
import json
from itertools import combinations
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

NAMES = [f"day/{person}{sample}.png" for person in "abc" for sample in (0, 1)]
SCORES = {(a, b): 0.9 if a[4] == b[4] else 0.1 for a, b in combinations(NAMES, 2)}


@pytest.fixture(autouse=True)
def labels(crease):
    Path("labels.csv").write_text("file,subject,side\n" + "".join(f"{it},{it[4]},left\n" for it in NAMES))


def write(scores, name="theirs.csv"):
    Path(name).write_text("first,second,score\n" + "".join(f"{a},{b},{s}\n" for (a, b), s in scores.items()))
    return name


def system(folder="out"):
    return json.loads(Path(folder, "figures.json").read_text())["systems"][-1]


def test_a_sample_without_scores_stays_in_the_denominator_and_the_run_repeats(crease):
    scores = {pair: it for pair, it in SCORES.items() if NAMES[1] not in pair} | {(NAMES[0], "x.png"): 1}
    result = crease("evaluate", "labels.csv", "--scores", write(scores), "--out", "out", status=1)
    assert "day/a1.png: theirs.csv has no score for it" in result.stderr
    assert "x.png: No sample has this name" in result.stderr
    assert "EER 33.33%, FRR at FAR 0.01% too few to measure, Rank-1 66.67%" in result.stdout
    assert (system()["name"], system()["failures_to_acquire"]["count"]) == ("theirs.csv", 1)
    crease("evaluate", "--settings", "out/run.toml", "--out", "again", status=1)
    assert system("again") == system()


def test_a_missing_pair_never_counts_for_the_program(crease):
    scores = SCORES | {(NAMES[0], NAMES[1]): "", (NAMES[2], NAMES[5]): "NaN"}
    said = crease("evaluate", "labels.csv", "--scores", write(scores), "--out", "out").stdout
    assert "1 of one hand, which count as refused, and 1 of different hands" in said
    rates = system()["verification"]
    assert (rates["same_hand_pairs"], rates["different_hand_pairs"]) == (3, 11)
    assert rates["eer"]["value"] == pytest.approx(1 / 3)
    assert system()["identification"]["rank1"]["count"] == 1
    assert "nan" not in Path("out/scores.csv").read_text()


def test_an_earlier_run_is_set_beside_with_the_samples_that_changed(crease):
    crease("evaluate", "labels.csv", "--scores", write(SCORES), "--out", "out")
    worse = write(SCORES | {(NAMES[1], NAMES[2]): 0.95})
    words = "--scores", worse, "--seed", "3", "--against", "out"
    said = crease("evaluate", "labels.csv", *words, "--out", "out").stdout
    assert "Of 6 samples, 0 did better and 2 worse." in said
    assert "Rank-1: 100% → 66.67%" in said and "Differs: seed, 0 → 3" in said
    assert "Worse: day/a1.png (Rank 1 · 0 of 1 pair lost → Rank 2 · 1 of 1 pair lost)" in said
    assert "Samples that changed" in Path("out/report.html").read_text()


def test_what_is_no_earlier_run_of_these_samples_is_refused(crease):
    def refusal(earlier):
        return crease("evaluate", "labels.csv", "--against", earlier, "--out", "new", status=2).stderr

    crease("evaluate", "labels.csv", "--scores", write(SCORES), "--out", "out")
    assert "folder of a saved evaluation" in refusal(".")
    saved = Path("out/figures.json").read_text()
    for old, new, cause in (
        ("day/", "night/", "no sample in common"),
        ('"own_pairs": 1', '"own_pairs": "1"', "is damaged"),
        ('"samples": [', '"other": [', "Repeat it from its run.toml"),
    ):
        Path("out/figures.json").write_text(saved.replace(old, new))
        assert cause in refusal("out")


def test_the_scores_of_compare_give_the_figures_of_the_method(crease):
    photos = {"001_0.png": "a", "001_1.png": "a", "002_0.png": "b", "blank.png": "b"}
    Path("labels.csv").write_text("file,subject\n" + "".join(f"{a},{b}\n" for a, b in photos.items()))
    crease("compare", *(str(Path(it).absolute()) for it in photos), "--scores", "all.csv", status=1)
    crease("evaluate", "labels.csv", "--scores", "all.csv", "--method", "elastic", "--out", "out", status=1)
    ours, theirs = json.loads(Path("out/figures.json").read_text())["systems"]
    for key in ("verification", "identification", "failures_to_acquire", "det"):
        assert ours[key] == theirs[key]
    rows = list(csv.DictReader(Path("out/scores.csv").read_text().splitlines()))
    assert [bool(it["elastic"]) for it in rows] == [bool(it["all.csv"]) for it in rows]
