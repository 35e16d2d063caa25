import csv
import json
import shutil
from pathlib import Path

import pytest

from workstation.detection.corrections import Corrections
from workstation.evaluation.settings import Settings
from workstation.workflows.desk import Desk
from workstation.workflows.evaluating.run import evaluate
from workstation.workflows.samples import review

pytestmark = pytest.mark.slow

GOOD = "file,subject\n001_0.png,a\n001_1.png,a\n002_0.png,b\n003_0.png,c\n"


def figures(folder="out"):
    return json.loads(Path(folder, "figures.json").read_text())


def rows(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


def test_failures_are_counted_and_rows_without_a_subject_are_reported(crease):
    Path("labels.csv").write_text(f"{GOOD}blank.png,b\ngone.png,c\nbroken.jpg,\n./001_0.png,a\n")
    result = crease("evaluate", "labels.csv", "--out", "out", status=1)
    assert "row 8, broken.jpg: The row has no subject" in result.stderr
    assert "listed already" in result.stderr
    (system,) = figures()["systems"]
    assert (system["failures_to_acquire"]["count"], system["failures_to_acquire"]["total"]) == (2, 6)
    assert system["verification"]["eer"]["value"] == pytest.approx(2 / 3)
    assert system["acquired_only"]["eer"]["value"] == 0
    assert system["identification"]["rank1"]["rate"]["value"] == pytest.approx(1 / 3)
    assert [bool(it["elastic"]) for it in rows("out/scores.csv")].count(False) == 9
    assert {it.stat().st_mode & 0o077 for it in [Path("out"), *Path("out").iterdir()]} == {0}


def test_scores_are_those_of_compare_and_the_run_repeats(crease):
    Path("labels.csv").write_text(GOOD)
    crease("evaluate", ".", "--out", "out", "--method", "all", "--papers", "--seed", "5")
    crease("compare", "001_0.png", "001_1.png", "002_0.png", "003_0.png", "--scores", "compared.csv")
    expected = [float(it["score"]) for it in rows("compared.csv")]
    assert [float(it["elastic"]) for it in rows("out/scores.csv")] == pytest.approx(expected, abs=1e-4)
    papers = figures()["papers"]
    assert {it["samples_enrolled"] for it in papers["by_feature_length"]} == {1, 2, 3, 4}
    assert {it["finger"] for it in papers["by_feature_length"] + papers["by_moment_order"]} == {"middle"}
    assert [it["finger"] for it in papers["by_finger"][::4]] == ["index", "middle", "ring", "little", "all"]
    assert [(it["rois"], it["verification"]["same_hand_pairs"]) for it in papers["xu"]] == [(1, 8)] * 4 + [
        (8, 1)
    ] * 4
    crease("evaluate", "--settings", "out/run.toml", "--out", "again")
    for name in ("scores.csv", "run.toml"):
        assert Path("again", name).read_bytes() == Path("out", name).read_bytes()
    first, again = figures(), figures("again")
    times = first["papers"].pop("times")
    assert len(again["papers"].pop("times")) == len(times) == 4 + len(first["systems"])
    assert all(it[step] > 0 for it in times for step in ("extracting_ms", "describing_ms", "matching_ms"))
    assert first == again
    assert "ROC on one ROI" in Path("out/report.html").read_text()


def test_verdicts_count_right_matches_and_named_strangers(crease, hand_png):
    Path("set").mkdir()
    for subject, sample in [("a", 0), ("a", 1), ("twin", 2), ("twin", 3)]:
        Path(f"set/{subject}_{sample}.png").write_bytes(hand_png(1, sample))
    crease("evaluate", "set", "--out", "out")
    verdicts = figures()["systems"][0]["open_set"]["verdicts"]
    counts = [
        (verdicts[it]["count"], verdicts[it]["total"])
        for it in ("right_matches", "wrong_names", "strangers_named")
    ]
    assert counts == [(1, 1), (0, 1), (2, 2)]


def test_users_text_stays_text_and_hands_show_only_when_asked(crease):
    shutil.copy("001_1.png", "=1+<script>.png")
    Path("labels.csv").write_text("file,subject,<i>\n001_0.png,a,<u>\n=1+<script>.png,a,<u>\n002_0.png,b,x\n")
    crease("evaluate", ".", "--out", "out")
    report = Path("out/report.html").read_text()
    assert "&lt;script&gt;" in report and "&lt;u&gt;" in report
    assert not any(it in report for it in ("<script", "<i>", "<u>", "<img", "src=", "<link"))
    assert report.count("url(") == report.count("url(#")
    assert "'=1+<script>.png" in [it["second"] for it in rows("out/scores.csv")]
    crease("evaluate", ".", "--out", "out", "--pictures")
    assert "data:image/jpeg" in Path("out/report.html").read_text()


def test_the_database_shows_automatic_beside_corrected(crease):
    Path("labels.csv").write_text(GOOD)
    crease("import", "labels.csv", "--consent", "yes", "--db", "site.db")
    desk = Desk.open(Path("site.db"), "secret")
    review.store_reanalysed(
        desk, *review.reanalyse(desk, desk.samples("a")[1].key, "auto", Corrections(side="left"))
    )
    review.reject(desk, desk.samples("c")[0].key, "Poor image")
    desk.close()
    assert "Rejected in review" in crease("evaluate", "--db", "site.db", "--out", "out", status=1).stderr
    automatic, corrected = figures()["systems"]
    assert (automatic["name"], corrected["name"]) == ("elastic, automatic", "elastic, corrected")
    assert [it["failures_to_acquire"]["count"] for it in (automatic, corrected)] == [0, 1]
    mates = rows("out/scores.csv")[0]
    assert float(mates["elastic, automatic"]) > 5 > float(mates["elastic, corrected"])


@pytest.mark.parametrize(
    "listed", ["blank.png,a\nbroken.jpg,a", "001_0.png,a\n001_1.png,a", "001_0.png,a\n002_0.png,b"]
)
def test_sets_too_poor_for_a_figure_still_get_a_report(crease, listed):
    Path("labels.csv").write_text(f"file,subject\n{listed}")
    result = crease(
        "evaluate", ".", "--out", "out", "--method", "all", "--papers", status=int("blank" in listed)
    )
    assert "cannot be measured" in result.stdout
    assert figures()["systems"][0]["verification"]["eer"]["value"] is None


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "Name a labels file"),
        ([".", "--by", "skin"], 'No sample has a label "skin"'),
        ([".", "--db", "x.db"], "one at a time"),
        ([".", "--settings", "none.toml"], "Cannot read"),
        ([".", "--training-share", "0.9"], "no gallery sample"),
    ],
)
def test_a_wrong_call_is_explained(crease, words, message):
    assert message in crease("evaluate", *words, "--out", "out", status=2).stderr


def test_somebody_elses_file_is_not_replaced(crease):
    Path("scores.csv").write_text("mine")
    assert "Choose another folder" in crease("evaluate", ".", "--out", ".", status=2).stderr
    assert Path("scores.csv").read_text() == "mine"


def test_a_copy_of_an_image_is_no_second_sample(crease):
    shutil.copy("002_0.png", "002 - Copy.png")
    for name in ("empty.png", "void.png"):
        Path(name).touch()
    Path("labels.csv").write_text(f"{GOOD}002 - Copy.png,b\nempty.png,c\nvoid.png,c\n")
    assert "listed already" in crease("evaluate", "labels.csv", "--out", "out", status=1).stderr
    failures = figures()["systems"][0]["failures_to_acquire"]
    assert (failures["count"], failures["total"]) == (2, 6)


def test_an_unknown_side_is_no_third_hand(crease):
    Path("labels.csv").write_text("file,subject,side\n001_0.png,a,R\n001_1.png,a,rechts\n002_0.png,b,n/a\n")
    assert 'such as "rechts": 2' in crease("evaluate", "labels.csv", "--out", "out").stdout
    assert figures()["counts"]["hands"] == 2


def test_subjects_may_come_from_file_names_inside_folders(crease):
    for name, folder in (("001_0.png", "day1"), ("001_1.png", "day2"), ("002_0.png", "day2")):
        Path("set", folder).mkdir(parents=True, exist_ok=True)
        shutil.copy(name, Path("set", folder))
    crease("evaluate", "set", "--out", "out", "--subject-from", "file")
    assert [it["same_hand"] for it in rows("out/scores.csv")] == ["1", "0", "0"]
    assert 'subject_from = "file"' in Path("out/run.toml").read_text()


def test_a_mended_labels_file_relabels_and_unlisted_images_are_counted(crease):
    Path("set/day").mkdir(parents=True)
    for name in ("001_0.png", "002_0.png"):
        shutil.copy(name, "set/day")
    for visit, said in (("spring", False), ("winter", True), ("winter", False)):
        Path("set/labels.csv").write_text(f"file,subject,visit\nday/001_0.png,a,{visit}\nday/001_0.png,a,x\n")
        result = crease("import", "set", "--consent", "Study")
        assert ("new labels: 1" in result.stdout) == said and "are not used: 1" in result.stderr
    crease("annotations", "export", "out")
    [sample] = json.loads(Path("out/geometry.json").read_text())["samples"]
    assert (sample["file_name"], sample["labels"]) == ("day/001_0.png", {"visit": "winter"})


def test_a_finders_constants_are_used_and_saved_and_leave_the_database_alone(crease):
    Path("labels.csv").write_text(GOOD)
    crease("import", "labels.csv", "--consent", "yes", "--db", "site.db")
    Path("study.toml").write_text('[parameters.threshold]\nground = "light"\n')
    before = crease("identify", "001_1.png", "--json", "--db", "site.db").stdout
    words = "evaluate", "--db", "site.db", "--finder", "threshold"
    crease(*words, "--out", "usual")
    said = crease(*words, "--settings", "study.toml", "--against", "usual", "--out", "out", status=1).stdout
    assert "Changed constants of threshold: ground = light." in said
    assert "0 did better and 4 worse" in said
    assert 'ground = "light"' in Path("out/run.toml").read_text()
    assert crease("identify", "001_1.png", "--json", "--db", "site.db").stdout == before
    said = crease("evaluate", "labels.csv", "--settings", "study.toml", "--out", "out").stdout
    assert "constants of threshold had no effect: the finder was auto" in said


def test_the_papers_follow_the_finger_that_legendre_is_set_to(crease):
    Path("labels.csv").write_text(GOOD)
    usual, ring = (
        evaluate(Settings("labels.csv", papers=True, parameters=it), lambda *_: None).outcome.figures.papers
        for it in ({}, {"legendre": {"finger": "ring"}})
    )
    assert {it.finger for it in ring.by_feature_length} == {"ring"}
    assert ring.by_finger == usual.by_finger
