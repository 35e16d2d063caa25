"""Runs the real set-up scripts on a pretend machine, whose tools only write down how they were called."""

import shutil
import subprocess
from pathlib import Path

import pytest

PACKAGING = Path(__file__).parents[2] / "packaging"
REAL_TOOLS = ("cat", "cksum", "cp", "dirname", "env", "flock", "grep", "mkdir", "readlink", "rm", "tr")
RECORD = '#!/bin/sh\necho "${0##*/} $*" >>"$LOG"\ncase "${0##*/} $*" in *"$FAILING"*) exit 1 ;; esac\n'
PRETEND_TOOLS = {
    "id": 'echo "$USER_ID"',
    "sudo": '"$@"',
    "apt-get": "echo chatter",
    "dpkg-query": "echo 'installed gcc c-compiler '; echo 'installed libglib2.0-0t64 libglib2.0-0 (= 2) '",
    "python3": """case "$*" in
        *_base_executable*) echo "$0" ;;
        -) echo python3.11-venv ;;
        "-m venv"*) rm -rf "$4"; mkdir -p "$4/bin"
            for tool in python crease ruff mypy lint-imports pytest; do cp "$LOG.tool" "$4/bin/$tool"; done ;;
    esac""",
    "xvfb-run": "",
}


class Machine:
    def __init__(self, folder):
        self.checkout, self.tools, self.log = folder / "a checkout", folder / "bin", folder / "log"
        shutil.copytree(PACKAGING, self.checkout / "packaging")
        (self.checkout / "pyproject.toml").write_text("first")
        self.tools.mkdir()
        for name in REAL_TOOLS:
            if path := shutil.which(name):
                (self.tools / name).symlink_to(path)
        scripts = {self.tools / name: body for name, body in PRETEND_TOOLS.items()}
        scripts[folder / "log.tool"] = 'echo "${0##*/} output"'
        for path, body in scripts.items():
            path.write_text(RECORD + body)
            path.chmod(0o755)

    def start(self, script, *arguments, **environment):
        self.log.write_text("")
        defaults = {"PATH": str(self.tools), "LOG": str(self.log), "USER_ID": "0", "FAILING": "nothing fails"}
        command = [self.checkout / "packaging" / script, *arguments]
        result = subprocess.run(command, env=defaults | environment, capture_output=True, text=True)
        return result, self.log.read_text()


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_the_first_start_installs_what_is_missing_and_the_second_nothing(machine):
    result, calls = machine.start("run", "inspect", "a b.jpg")
    assert (result.returncode, result.stdout) == (0, "crease output\n")
    (install,) = (line.split() for line in calls.splitlines() if line.startswith("apt-get install"))
    assert {"libsane-dev", "libxcb-cursor0", "python3.11-venv"} <= set(install)
    assert not {"gcc", "libglib2.0-0", "xvfb"} & set(install)
    assert "libsane-dev" in result.stderr
    assert "sudo" not in calls
    assert "fetch_models.py" in calls
    assert machine.start("run", "subjects")[1] == "crease subjects\n"


@pytest.mark.parametrize(("has_older", "chosen"), [(True, "python3.13"), (False, "python3")])
def test_a_python_that_runs_the_hand_model_is_preferred(machine, has_older, chosen):
    newest = machine.tools / "python3"
    if has_older:
        shutil.copy(newest, machine.tools / "python3.13")
    newest.write_text(newest.read_text().replace('case "$*" in', 'case "$*" in *"< (3, 15)"*) exit 1 ;;'))
    assert f"\n{chosen} -m venv" in machine.start("run")[1]


def test_sudo_is_used_when_not_root(machine):
    assert "sudo apt-get update" in machine.start("run", USER_ID="1000")[1]


def test_other_systems_are_told_what_to_install(machine):
    (machine.tools / "apt-get").unlink()
    result, _ = machine.start("run")
    assert result.returncode == 0
    assert "sane-backends" in result.stderr


def test_a_changed_project_file_rebuilds_the_environment(machine):
    machine.start("run")
    (machine.checkout / "pyproject.toml").write_text("second")
    assert "-m venv --clear" in machine.start("run")[1]


@pytest.mark.parametrize(
    ("failing", "message"),
    [("[scanner]", "scanning is off"), ("fetch_models", "model get"), ("apt-get", "As root, run")],
)
def test_the_program_starts_without_optional_parts_and_does_not_try_again(machine, failing, message):
    result, _ = machine.start("run", FAILING=failing)
    assert (result.returncode, result.stdout) == (0, "crease output\n")
    assert message in result.stderr
    assert machine.start("run", FAILING=failing)[1] == "crease \n"


def test_a_failed_install_is_tried_again(machine):
    assert machine.start("run", FAILING="pip install")[0].returncode == 2
    assert "pip install" in machine.start("run")[1]


def test_a_named_model_folder_is_left_alone(machine, tmp_path):
    assert "fetch_models" not in machine.start("test", CREASE_MODELS=str(tmp_path))[1]


def test_every_check_runs_and_one_failure_fails_the_whole(machine):
    assert machine.start("test")[0].returncode == 0
    result, calls = machine.start("test", FAILING="ruff format")
    assert result.returncode == 1
    tools = [line.split()[0] for line in calls.splitlines()]
    assert tools == ["python", "ruff", "ruff", "mypy", "lint-imports", "xvfb-run"]


def test_the_quick_check_runs_the_linters_and_pytest_on_every_core(machine):
    result, calls = machine.start("test", "--quick")
    *_, types, imports, tests = calls.splitlines()
    assert result.returncode == 0
    assert (types.strip(), imports.strip()) == ("mypy", "lint-imports")
    assert tests.startswith("pytest --numprocesses=auto") and tests.endswith("--quick")
