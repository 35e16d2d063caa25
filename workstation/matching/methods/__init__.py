"""The ways to match, one a file, behind one interface. docs/python.md tells how to add one.

method = method_named("legendre", {"feature_length": 20})
enrolled = [method.describe(detection) for detection in detections]
scores = method.fit(enrolled, hands).score(probes, enrolled)

To build one in:
1. Copy `tests/matching/methods/toy_method.py` here, name it, and write `describe` and `fit`.
2. List it in `_CLASSES`. The commands and the window then offer it. Unless it is calibrated, it only ranks.
3. Add it to `test_another_sample_finds_its_hand` in `test_methods.py`, and to docs/methods.md.
"""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any

from workstation.matching.methods.interface import ALL_ROIS, Matcher, Method, MethodError, Selection
from workstation.support.translation import tr

__all__ = [
    "ALL_ROIS",
    "DEFAULT_METHOD",
    "EVERY_METHOD",
    "METHOD_NAMES",
    "Matcher",
    "Method",
    "MethodError",
    "Selection",
    "faults_of_added_methods",
    "method_named",
    "offered_methods",
]

# In the order in which they are offered. As text, so that only the method in use is imported.
_CLASSES = {
    "elastic": "workstation.matching.methods.elastic_method:Elastic",
    "elastic-fingers": "workstation.matching.methods.elastic_method:ElasticFingers",
    "legendre": "workstation.matching.methods.legendre:Legendre",
    "gabor-hog": "workstation.matching.methods.gabor_hog:GaborHog",
    "compcode": "workstation.matching.methods.compcode:CompCode",
    "pca": "workstation.matching.methods.pca:Pca",
    "blpoc": "workstation.matching.methods.blpoc:Blpoc",
}
METHOD_NAMES = tuple(_CLASSES)  # the built-in ones
DEFAULT_METHOD = "elastic"
EVERY_METHOD = "all"  # stands for them all, where several can be chosen
_TAKEN = (*METHOD_NAMES, EVERY_METHOD)


def offered_methods() -> tuple[str, ...]:
    """The built-in names, then those that installed packages add. It imports none of their code."""
    from workstation.matching.methods.added import entry_points  # slow, as is reading every package's list

    return *METHOD_NAMES, *(name for name in entry_points.listed() if entry_points.is_free(name, _TAKEN))


def faults_of_added_methods() -> dict[str, str]:
    """By name, why a method that a package lists cannot be used. It imports them all."""
    from workstation.matching.methods.added import entry_points

    faults = {}
    for name in entry_points.listed():
        try:
            entry_points.load(name, _TAKEN)
        except MethodError as error:
            faults[name] = str(error)
    return faults


def method_named(name: str, table: Mapping[str, object] | None = None) -> Method[Any]:
    """`table` changes parameters, as a TOML table gives them. Raises MethodError."""
    kind = resolve_name(_CLASSES[name]) if name in _CLASSES else _added_class(name)
    return kind.from_table(table or {})


def _added_class(name: str) -> type[Method[Any]]:
    from workstation.matching.methods.added import entry_points

    if name not in entry_points.listed():
        text = tr("There is no method {name!r}. Choose from {names}.")
        raise MethodError(text.format(name=name, names=", ".join(offered_methods())))
    return entry_points.load(name, _TAKEN)
