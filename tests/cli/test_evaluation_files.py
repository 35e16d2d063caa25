import csv
import json
import re
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

OUT = Path("out")


@pytest.fixture(autouse=True)
def labels(crease):
    Path("labels.csv").write_text("file,subject\n001_0.png,a\n001_1.png,a\n002_0.png,b\n003_0.png,c\n")


def written():
    return {it.relative_to(OUT).as_posix(): it.read_bytes() for it in OUT.glob("*/*")}


def test_every_chart_and_table_has_its_private_files_and_the_report_links_them(crease):
    crease("evaluate", ".", "--out", "out")
    names = set(written())
    assert {f"charts/det.{it}" for it in ("svg", "pdf", "png", "csv")} <= names
    report = (OUT / "report.html").read_text()
    assert set(re.findall('<a href="([^#"]+)"', report)) == names
    assert report.count("<svg") == len(list(OUT.glob("charts/*.pdf")))
    assert set(json.loads((OUT / "figures.json").read_text())["files"]) == names
    assert {it.stat().st_mode & 0o077 for it in OUT.rglob("*")} == {0}
    (summary,) = csv.DictReader((OUT / "tables/summary.csv").read_text("utf-8-sig").splitlines())
    assert summary["Method"] == "elastic"


def test_a_second_run_removes_the_first_ones_charts_and_nothing_else(crease):
    crease("evaluate", ".", "--out", "out", "--method", "pca")
    (OUT / "charts/mine.svg").write_text("mine")
    figures = json.loads((OUT / "figures.json").read_text())
    figures["files"] += ["../labels.csv", "charts/../../labels.csv"]
    (OUT / "figures.json").write_text(json.dumps(figures))
    crease("evaluate", ".", "--out", "out")
    assert [it.name for it in OUT.glob("charts/scores-*.svg")] == ["scores-elastic.svg"]
    assert (OUT / "charts/mine.svg").exists() and Path("labels.csv").exists()

    (OUT / "charts/scores-pca.png").write_text("mine")
    before = written(), (OUT / "run.toml").read_text(), sorted(OUT.iterdir())
    refused = crease("evaluate", ".", "--out", "out", "--method", "pca", status=2)
    assert "scores-pca.png that no evaluation wrote" in refused.stderr
    assert (written(), (OUT / "run.toml").read_text(), sorted(OUT.iterdir())) == before


def test_somebody_elses_charts_are_refused_before_the_run(crease):
    (OUT / "charts").mkdir(parents=True)
    (OUT / "charts/det.svg").write_text("mine")
    assert "Choose another folder" in crease("evaluate", ".", "--out", "out", status=2).stderr
    assert written() == {"charts/det.svg": b"mine"}
