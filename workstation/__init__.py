"""Crease: recognizes people by the creases on the palm side of their fingers.

These names are the Python API, which docs/python.md describes.

    sample = workstation.analyse("hand.jpg")
    with workstation.open_desk("study.db", passphrase) as desk:
        desk.enroll("007", sample, consent="Signed form")
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from workstation.api.answers import Answer, Candidate, CheckIn, Enrolled
    from workstation.api.desk import Desk, open_desk
    from workstation.api.samples import ROI_ORDER, Finger, Sample, analyse
    from workstation.api.scoring import methods, score, score_all
    from workstation.capture.decoding.refusals import PhotoError
    from workstation.matching.methods import MethodError
    from workstation.storage.errors import StorageError, WrongPassphraseError
    from workstation.workflows.errors import RefusedError

__all__ = [
    "ROI_ORDER",
    "Answer",
    "Candidate",
    "CheckIn",
    "Desk",
    "Enrolled",
    "Finger",
    "MethodError",
    "PhotoError",
    "RefusedError",
    "Sample",
    "StorageError",
    "WrongPassphraseError",
    "analyse",
    "methods",
    "open_desk",
    "score",
    "score_all",
]

_NAMES_BY_MODULE = {
    "api.answers": ("Answer", "Candidate", "CheckIn", "Enrolled"),
    "api.desk": ("Desk", "open_desk"),
    "api.samples": ("ROI_ORDER", "Finger", "Sample", "analyse"),
    "api.scoring": ("methods", "score", "score_all"),
    "capture.decoding.refusals": ("PhotoError",),
    "matching.methods": ("MethodError",),
    "storage.errors": ("StorageError", "WrongPassphraseError"),
    "workflows.errors": ("RefusedError",),
}

if not TYPE_CHECKING:  # or a type checker would accept any misspelt name

    def __getattr__(name):
        """Every command passes through this module, so it imports nothing until a name is used."""
        for module, names in _NAMES_BY_MODULE.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
