"""The recipe of docs/matchers.md, followed in a copy of the package: one file and one line."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import workstation

TOY = Path(__file__).parents[1] / "matching/methods/toy_method.py"
LINE = '    "toy": "workstation.matching.methods.toy:Toy",\n'


@pytest.mark.slow
def test_one_file_and_one_line_reach_every_command(crease, tmp_path):
    package = shutil.copytree(Path(workstation.__file__).parent, tmp_path / "copy" / "workstation")
    shutil.copy(TOY, package / "matching/methods/toy.py")
    register = package / "matching/methods/__init__.py"
    register.write_text(register.read_text().replace("_CLASSES = {\n", "_CLASSES = {\n" + LINE))

    def with_toy(*words):
        command = [sys.executable, "-m", "workstation", *words, "--method", "toy"]
        environment = os.environ | {"PYTHONPATH": str(package.parent)}
        result = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        return result.stdout

    with_toy("compare", "001_0.png", "002_0.png", "--scores", "out.csv")
    assert 0 < float(Path("out.csv").read_text().split(",")[-1]) < 1

    Path("labels.csv").write_text("file,subject\n001_0.png,a\n001_1.png,a\n002_0.png,b\n")
    assert "toy: EER" in with_toy("evaluate", "labels.csv", "--out", "out")
    assert "[parameters.toy]\nside_px = 32" in Path("out/run.toml").read_text()

    crease("enroll", "one", "001_0.png", "--consent", "test")
    crease("enroll", "two", "002_0.png", "--consent", "test")
    answer = json.loads(with_toy("identify", "002_0.png", "--json"))
    assert [it["subject"] for it in answer["candidates"]] == ["two", "one"]
    assert answer["decision"] == "review"
