"""Turns an error into words for the operator."""

import logging

from workstation.capture.photos import PhotoError
from workstation.capture.scanner import ScannerError
from workstation.storage.errors import StorageError
from workstation.ui.text import tr
from workstation.workflows.errors import RefusedError


def explain(error: BaseException) -> str:
    if isinstance(error, PhotoError | ScannerError | StorageError | RefusedError):
        return tr(str(error))
    logging.getLogger(__name__).error("Unexpected error", exc_info=error)
    return tr("Crease ran into an unexpected error ({kind}). Try again.").format(kind=type(error).__name__)
