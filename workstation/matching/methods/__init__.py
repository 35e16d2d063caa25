"""The ways to match, one a file, behind one interface. docs/matchers.md tells how to add one.

method = method_named("legendre", {"feature_length": 20})
enrolled = [method.describe(detection) for detection in detections]
scores = method.fit(enrolled, hands).score(probes, enrolled)
"""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any

from workstation.matching.methods.interface import ALL_ROIS, Matcher, Method, MethodError, Selection
from workstation.support.translation import tr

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
METHOD_NAMES = tuple(_CLASSES)
DEFAULT_METHOD = "elastic"


def method_named(name: str, table: Mapping[str, object] | None = None) -> Method[Any]:
    """`table` changes parameters, as a TOML table gives them. Raises MethodError."""
    if name not in _CLASSES:
        raise MethodError(
            tr("There is no method {name!r}. Choose from {names}.").format(
                name=name, names=", ".join(METHOD_NAMES)
            )
        )
    return resolve_name(_CLASSES[name]).from_table(table or {})
