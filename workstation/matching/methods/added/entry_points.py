"""Finds and loads the methods that installed packages list under `crease.methods`."""

import re
from collections.abc import Collection
from functools import cache
from importlib.metadata import EntryPoint, distributions
from typing import Any

from workstation.matching.methods.added.guarding import blaming, guarded
from workstation.matching.methods.interface import Method, MethodError
from workstation.support.translation import tr

GROUP = "crease.methods"
_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}", re.IGNORECASE | re.ASCII)  # fit for a file and a TOML key


@cache
def listed() -> dict[str, dict[str, EntryPoint]]:
    """By the method's name, then by its package. Nothing of theirs is imported."""
    found: dict[str, dict[str, EntryPoint]] = {}
    for package in distributions():
        try:
            for entry in package.entry_points.select(group=GROUP):
                found.setdefault(entry.name, {}).setdefault(package.name, entry)
        except Exception:  # `entry_points()` would give up on all packages for one damaged list
            continue
    return dict(sorted(found.items()))


def is_free(name: str, taken: Collection[str]) -> bool:
    return bool(_NAME.fullmatch(name)) and name.lower() not in taken


def load(name: str, taken: Collection[str]) -> type[Method[Any]]:
    """Raises MethodError."""
    packages = ", ".join(map(str, listed()[name]))
    if not is_free(name, taken):
        text = tr(
            "The method {name!r} of {package} is left out: its name is one of Crease's own, or is not "
            "up to 40 letters, digits, - and _. Rename it there."
        )
        raise MethodError(text.format(name=name, package=packages))
    if len(listed()[name]) > 1:
        text = tr("Several packages add a method {name!r}: {packages}. Uninstall all but one.")
        raise MethodError(text.format(name=name, packages=packages))
    [entry] = listed()[name].values()
    return _loaded(entry, packages)


@cache
def _loaded(entry: EntryPoint, package: str) -> type[Method[Any]]:
    with blaming(entry.name, package):
        theirs = entry.load()
        if not (isinstance(theirs, type) and issubclass(theirs, Method)):
            raise TypeError(f"{entry.value} is not a subclass of Method")
        theirs()  # refuses one that lacks a member, or a default
        return guarded(theirs, entry.name, package)
