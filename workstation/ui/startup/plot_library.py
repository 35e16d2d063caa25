"""Imports pyqtgraph in under half its usual time.

PySide makes each of its classes when it is first used. pyqtgraph copies every name of three Qt modules into
modules of its own, and so has all classes made. Here it finds nothing to copy, and looks names up instead.
"""

import sys
from functools import partial
from importlib import import_module
from types import ModuleType

from PySide6 import QtCore, QtGui, QtWidgets

MIRRORED = {"QtCore": QtCore, "QtGui": QtGui, "QtWidgets": QtWidgets}


def import_pyqtgraph() -> None:
    listings = {module: module.__dir__ for module in MIRRORED.values()}
    for name, module in MIRRORED.items():
        mirror = ModuleType(f"pyqtgraph.Qt.{name}")
        vars(mirror)["__getattr__"] = partial(getattr, module)
        sys.modules.setdefault(mirror.__name__, mirror)
        vars(module)["__dir__"] = list
    try:
        import_module("pyqtgraph")
    finally:
        for module, listing in listings.items():
            vars(module)["__dir__"] = listing
