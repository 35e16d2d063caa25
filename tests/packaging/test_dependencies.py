"""Holds pyproject.toml and docs/licences.md to what the program really imports."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
# python-sane may be absent, and PySide6 pins its own shiboken6.
NOT_LOOKED_UP = {"sane": "python-sane", "_sane": "python-sane", "shiboken6": "PySide6-Essentials"}
READ_AS_FILES = {"qtawesome"}


def canonical(name):
    return re.match(r"[\w.-]+", name)[0].lower().replace("_", "-")


def declared():
    return {canonical(it) for it in PROJECT["dependencies"] + PROJECT["optional-dependencies"]["scanner"]}


def imported_modules():
    for path in (ROOT / "workstation").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module


def test_the_dependencies_are_exactly_what_is_imported():
    owners = packages_distributions() | {module: [name] for module, name in NOT_LOOKED_UP.items()}
    outside = {name.split(".")[0] for name in imported_modules()} - sys.stdlib_module_names - {"workstation"}
    assert {canonical(owners[module][0]) for module in outside} == declared() - READ_AS_FILES


@pytest.mark.parametrize(
    ("python", "system", "machine", "has_wheel"),
    [
        ("3.11", "linux", "aarch64", True),
        ("3.14", "darwin", "arm64", True),
        ("3.14", "win32", "AMD64", True),
        ("3.12", "darwin", "x86_64", False),
        ("3.15", "linux", "x86_64", False),
    ],
)
def test_the_model_runtime_is_asked_for_only_where_it_exists(python, system, machine, has_wheel):
    (runtime,) = (Requirement(it) for it in PROJECT["dependencies"] if canonical(it) == "ai-edge-litert")
    where = {"python_version": python, "sys_platform": system, "platform_machine": machine}
    assert runtime.marker.evaluate(where) == has_wheel


def test_every_dependency_has_its_licence_listed():
    page = (ROOT / "docs" / "licences.md").read_text("utf-8").lower()
    assert not {name for name in declared() if f"| {name} |" not in page}
