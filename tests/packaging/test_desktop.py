import configparser
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from workstation.cli.main import main


@pytest.fixture
def data_home():
    return Path(os.environ["XDG_DATA_HOME"])


def desktop(verb):
    return CliRunner().invoke(main, ["desktop", verb])


def installed_entry(data_home):
    parser = configparser.ConfigParser(interpolation=None)
    parser.read(data_home / "applications" / "crease.desktop", "utf-8")
    return parser["Desktop Entry"]


def test_the_entry_starts_crease_without_a_path_and_has_its_icon(data_home, tmp_path):
    assert desktop("install").exit_code == 0
    entry = installed_entry(data_home)
    assert "<svg" in (data_home / f"icons/hicolor/scalable/apps/{entry['Icon']}.svg").read_text()
    call = [*shlex.split(entry["Exec"]), "--version"]
    started = subprocess.run(
        call, cwd=tmp_path, env=os.environ | {"PATH": ""}, capture_output=True, text=True
    )
    assert started.stdout.startswith("Crease")


def test_an_awkward_folder_name_is_quoted(data_home, monkeypatch):
    monkeypatch.setattr(sys, "executable", '/my "100%" $\\é/python')
    desktop("install")
    assert installed_entry(data_home)["Exec"] == r'"/my \\"100%%\\" \\$\\\\é/python" -P -m workstation'


def test_removing_leaves_everything_else_and_both_can_be_repeated(data_home):
    others = {data_home / "crease" / "crease.db", data_home / "applications" / "other.desktop"}
    for path in others:
        path.parent.mkdir(parents=True)
        path.touch()
    assert [desktop(verb).exit_code for verb in ("install", "install", "remove", "remove")] == [0] * 4
    assert {path for path in data_home.rglob("*") if path.is_file()} == others


def test_a_folder_that_cannot_be_written_is_named(data_home):
    data_home.touch()
    result = desktop("install")
    assert result.exit_code == 2
    assert f"Cannot write {data_home}" in result.stderr
