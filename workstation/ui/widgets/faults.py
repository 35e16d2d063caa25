"""Turns an error into words for the operator, also one that nothing has caught."""

import sys
import threading
import traceback

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QMessageBox

from workstation.capture.camera.records import CameraError
from workstation.capture.decoding.refusals import PhotoError
from workstation.capture.scanner.records import ScannerError
from workstation.detection.finders.model_files import ModelError
from workstation.matching.methods import MethodError
from workstation.storage.errors import StorageError
from workstation.support.error_log import log_unexpected
from workstation.workflows.errors import RefusedError

_WORDED = (PhotoError, ScannerError, CameraError, StorageError, RefusedError, ModelError, MethodError)


def explain(error: BaseException) -> str:
    if isinstance(error, _WORDED):
        return str(error)
    return log_unexpected(error)


class LastResort(QObject):
    """Shows uncaught errors of any thread. Its one box is not modal: an error may recur at each redraw."""

    _caught = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._box: QMessageBox | None = None
        self._caught.connect(self._show, Qt.ConnectionType.QueuedConnection)
        sys.excepthook = lambda _kind, error, _traceback: self._catch(error)
        threading.excepthook = lambda caught: self._catch(caught.exc_value)

    def _catch(self, error: BaseException | None) -> None:
        if error is not None:
            self._caught.emit(explain(error))
            traceback.clear_frames(error.__traceback__)  # a painter that outlives its event can crash Qt

    def _show(self, words: str) -> None:
        if self._box is None:
            self._box = box = QMessageBox(QApplication.activeWindow())
            box.setWindowTitle("Crease")
            box.setIcon(QMessageBox.Icon.Warning)
            box.setTextFormat(Qt.TextFormat.PlainText)
            box.setWindowModality(Qt.WindowModality.NonModal)
            box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            box.destroyed.connect(self._forget)
        self._box.setText(words)
        self._box.show()

    def _forget(self) -> None:
        self._box = None
