"""Installs packages that add methods, as pip would, in a temporary folder."""

import os
import sys
from pathlib import Path

from workstation.matching.methods.added import entry_points

TOY = (Path(__file__).parent / "matching/methods/toy_method.py").read_text()


def installing(tmp_path, monkeypatch):
    """install(package, source, "name = package:Class"), for this process and its children."""
    (site := tmp_path / "site").mkdir()
    monkeypatch.syspath_prepend(site)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(site), str(Path(__file__).parents[1])]))

    def forget():
        entry_points.listed.cache_clear()
        entry_points._loaded.cache_clear()

    def add(package, source, *entries):
        (site / f"{package}.py").write_text(source)
        (info := site / f"{package}-1.0.dist-info").mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text("\n".join(["[crease.methods]", *entries]))
        forget()

    yield add
    forget()
    for module in site.glob("*.py"):
        sys.modules.pop(module.stem, None)
