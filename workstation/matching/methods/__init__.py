"""The six ways to match, behind one interface. See docs/matchers.md.

method = method_named("legendre", {"feature_length": 20})
enrolled = [method.describe(detection) for detection in detections]
scores = method.fit(enrolled, hands).score(probes, enrolled)
"""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from workstation.matching.methods.interface import ALL_ROIS, Matcher, Method, MethodError, Selection

__all__ = [
    "ALL_ROIS",
    "DEFAULT_METHOD",
    "METHOD_NAMES",
    "Matcher",
    "Method",
    "MethodError",
    "Selection",
    "method_named",
]

# By name, so that only the method in use is imported.
_CLASSES = {
    "elastic": "elastic_method.Elastic",
    "legendre": "legendre.Legendre",
    "gabor-hog": "gabor_hog.GaborHog",
    "compcode": "compcode.CompCode",
    "pca": "pca.Pca",
    "blpoc": "blpoc.Blpoc",
}
METHOD_NAMES = tuple(_CLASSES)
DEFAULT_METHOD = "elastic"


def method_named(name: str, table: Mapping[str, object] | None = None) -> Method[Any]:
    """`table` changes parameters, as a TOML table gives them. Raises MethodError."""
    if name not in _CLASSES:
        raise MethodError(f"There is no method {name!r}. Choose from {', '.join(METHOD_NAMES)}.")
    module, kind = _CLASSES[name].split(".")
    return getattr(import_module(f"{__name__}.{module}"), kind).from_table(table or {})
