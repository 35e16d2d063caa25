"""The short start. Each test has a process of its own, since this one has imported everything."""

import subprocess
import sys
from textwrap import dedent


def printed_by(code):
    return subprocess.check_output([sys.executable, "-c", dedent(code)], text=True).split()


def test_pyqtgraph_finds_every_name_of_qt_without_copying_them():
    code = """
        from workstation.ui.startup.plot_library import MIRRORED, import_pyqtgraph

        import_pyqtgraph()
        import pyqtgraph

        print("QWizard" in vars(pyqtgraph.QtWidgets), "QWizard" in dir(MIRRORED["QtWidgets"]))
        for title, module in MIRRORED.items():
            mirror = getattr(pyqtgraph.Qt, title)
            names = [name for name in dir(module) if not name.startswith("_")]
            print(len(names) > 100 and all(getattr(mirror, it) is getattr(module, it) for it in names))
    """
    assert printed_by(code) == ["False", "True", "True", "True", "True"]


def test_the_pages_load_no_library_that_can_wait_and_leave_the_collector_on():
    code = """
        import gc
        import sys

        from workstation.ui import app

        app._import_pages()
        later = {"skimage", "scipy", "matplotlib", "jinja2", "numba", "ai_edge_litert", "sane"}
        later.add("workstation.evaluation.measures.figures")
        print(gc.isenabled(), *later & sys.modules.keys())
    """
    assert printed_by(code) == ["True"]
