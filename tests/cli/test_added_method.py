"""Methods that other installed packages add, sound and broken."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.added_packages import TOY
from workstation.cli.matching_options import working_methods
from workstation.matching.methods import METHOD_NAMES, method_named, offered_methods
from workstation.workflows import processes
from workstation.workflows.maintenance.doctor import check_methods

pytestmark = pytest.mark.usefixtures("quick_keys")
COMPARE = ("compare", "001_0.png", "002_0.png", "--scores", "out.csv")
MATCHER = "return fingerwise(distances)"


def only_score():
    return float(Path("out.csv").read_text().split(",")[-1])


@pytest.mark.slow
def test_an_entry_point_reaches_every_command(crease, install):
    install("lab", TOY, "toy = lab:Toy")
    assert "toy]" in "".join(crease("compare", "--help").stdout.split())
    Path("labels.csv").write_text("file,subject\n001_0.png,a\n001_1.png,a\n002_0.png,b\n")
    assert "toy: EER" in crease("evaluate", "labels.csv", "--out", "out", "--method", "toy").stdout
    assert "[parameters.toy]\nside_px = 32" in Path("out/run.toml").read_text()

    crease("enroll", "one", "001_0.png", "--consent", "test")
    crease("enroll", "two", "002_0.png", "--consent", "test")
    answer = json.loads(crease("identify", "002_0.png", "--json", "--method", "toy").stdout)
    assert [it["subject"] for it in answer["candidates"]] == ["two", "one"]
    assert answer["decision"] == "review"


@pytest.mark.slow
def test_child_processes_give_the_same_score(crease, install, monkeypatch):
    install("lab", TOY, "renamed = lab:Toy")
    crease(*COMPARE, "--method", "renamed")
    here = only_score()
    started = []
    start = processes.start_child
    monkeypatch.setattr(processes, "start_child", lambda name: (started.append(name), start(name))[1])
    monkeypatch.setattr(processes, "LEAST_IMAGES", 1)
    monkeypatch.setattr(processes, "CORES", 2)
    crease(*COMPARE, "--method", "renamed")
    assert started and 0 < only_score() == here < 1


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("import no_such_library", "No module named 'no_such_library'"),
        ("def (", "SyntaxError"),
        ("raise SystemExit(3)", "SystemExit"),
        ("", "no attribute 'Toy'"),
        ("Toy = 3", "not a subclass of Method"),
        (TOY.replace("def fit(", "def fat("), "abstract"),
        (TOY.replace(MATCHER, "return 1 / 0"), "ZeroDivisionError"),
        (TOY.replace(MATCHER, "return fingerwise(lambda a, b: distances(a, b) * float('nan'))"), "finite"),
    ],
    ids=range(8),
)
def test_a_broken_one_is_named_with_its_package_and_cause(crease, install, source, words):
    install("lab", source, "toy = lab:Toy")
    said = " ".join(crease(*COMPARE, "--method", "toy", status=2).output.split())
    assert "'toy' of lab failed" in said and words in said
    assert not Path("out.csv").exists()


def test_a_fault_in_describing_fails_that_image(crease, install):
    install("lab", TOY.replace("mean(axis=0)", "mean(axis=7)"), "toy = lab:Toy")
    assert "001_0.png: The method 'toy' of lab failed" in crease(*COMPARE, "--method", "toy", status=1).output


def test_no_package_replaces_a_method_or_spoils_the_others(crease, install):
    install("lab", TOY, "toy = lab:Toy", "twin = lab:Toy")
    install("rival", TOY, *(f"{name} = rival:Toy" for name in ("elastic", "PCA", "all", "../x", "twin")))
    install("broken", "def (", "bad = broken:Toy")
    install("garbled", "", "a line with no equals sign")
    assert offered_methods() == (*METHOD_NAMES, "bad", "toy", "twin")
    assert working_methods() == (*METHOD_NAMES, "toy")
    assert type(method_named("elastic")).__module__.startswith("workstation.")
    assert "Uninstall all but one" in " ".join(crease(*COMPARE, "--method", "twin", status=2).output.split())
    health = check_methods()
    assert health.state == "problem" and "'elastic' of rival is left out" in health.text
    crease(*COMPARE)


def test_a_cancellation_is_not_blamed_on_the_method(install, hand_png):
    from workstation.detection.records import Parameters
    from workstation.workflows.samples.analysis import detect_original

    def cancel(done, total):
        raise InterruptedError

    install("lab", TOY, "toy = lab:Toy")
    method = method_named("toy")
    described = [method.describe(detect_original(hand_png(1), Parameters()))] * 2
    with pytest.raises(InterruptedError):
        method.fit(described).score_all_pairs(described, cancel)


@pytest.mark.slow
def test_a_built_in_method_looks_for_no_other(crease, install):
    install("lab", TOY, "toy = lab:Toy")
    script = "import sys; from workstation.cli.main import main\ntry: main()\nfinally: print(*sys.modules)"
    command = [sys.executable, "-c", script, *COMPARE, "--method", "pca"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "workstation.matching.methods.pca" in loaded
    assert not {"lab", "workstation.matching.methods.added"} & set(loaded)
