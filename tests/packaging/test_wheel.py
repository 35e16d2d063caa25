"""Builds the sdist, builds the wheel from it, and uses that far from the checkout. Needs no network."""

import json
import os
import shutil
import site
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
SHIPPED_AS = {
    "workstation": "workstation",
    "resources": "workstation/resources",
    "packaging/desktop": "workstation/desktop",
}


def run(*call, cwd, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | variables
    result = subprocess.run(call, cwd=cwd, env=environment, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy, since leftovers of an earlier build could stand in for a forgotten file."""
    folder = tmp_path_factory.mktemp("source")
    for name in SHIPPED_AS:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, folder)
    for name in ("workstation/ui/added/later/__init__.py", "resources/added/later.svg"):
        (folder / name).parent.mkdir(parents=True)
        (folder / name).touch()
    return folder


@pytest.fixture(scope="module")
def wheel(source):
    run(sys.executable, "-P", "-m", "build", "--no-isolation", cwd=source)
    return next((source / "dist").glob("*.whl"))


@pytest.fixture(scope="module")
def programs(wheel, tmp_path_factory):
    """The `bin` folder of an environment that holds the wheel and borrows the dependencies."""
    folder = tmp_path_factory.mktemp("installed")
    venv.create(folder, symlinks=True)
    pip = (sys.executable, "-m", "pip", "--python", folder / "bin" / "python")
    run(*pip, "install", "--no-deps", "--no-index", "--no-compile", wheel, cwd=folder)
    # Python reads no .pth file in a folder added this way, so the editable install stays out of reach.
    (next(folder.glob("lib/*/site-packages")) / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    return folder / "bin"


def test_every_file_is_shipped_also_in_folders_added_later(source, wheel):
    expected = {
        f"{package}/{path.relative_to(source / name)}"
        for name, package in SHIPPED_AS.items()
        for path in (source / name).rglob("*")
        if path.is_file()
    }
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected


def test_the_checkout_is_out_of_reach(programs, tmp_path):
    code = "import workstation.resources as it; print(it.__file__)"
    assert Path(run(programs / "python", "-c", code, cwd=tmp_path)).is_relative_to(programs.parent)


def test_import_and_identify(programs, hand_file, tmp_path):
    def crease(*arguments):
        return run(programs / "crease", *arguments, cwd=tmp_path, CREASE_PASSPHRASE="a long test passphrase")

    (tmp_path / "labels.csv").write_text(f"file,subject\n{hand_file(1)},0001\n{hand_file(2)},0002\n")
    crease("import", "labels.csv", "--consent", "drawn hands")
    answer = json.loads(crease("identify", hand_file(2, 1), "--json"))
    assert (answer["decision"], answer["candidates"][0]["subject"]) == ("match", "0002")


def test_the_demo_names_its_first_visitor(programs, tmp_path):
    watcher = Path(__file__).with_name("watch_demo.py")
    assert run(programs / "python", "-P", watcher, cwd=tmp_path).startswith("Match: 0001")


def test_the_desktop_entry_names_the_installed_program(programs, tmp_path):
    run(programs / "crease", "desktop", "install", cwd=tmp_path, XDG_DATA_HOME=str(tmp_path))
    assert f'Exec="{programs}/python' in (tmp_path / "applications" / "crease.desktop").read_text()
