"""The shape of the package, where the import contracts cannot hold it."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

PACKAGE = Path(__file__).parents[2] / "workstation"
MOST_MODULES_A_FOLDER = 16  # without __init__.py


def folders():
    return {path.parent for path in PACKAGE.rglob("*.py")}


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions and under TYPE_CHECKING count. The CycleError names the modules."""
    graph = grimp.build_graph("workstation", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert "workstation.cli.main" in TopologicalSorter(imports).static_order()


def test_no_folder_is_crowded():
    counts = {folder: len(list(folder.glob("[!_]*.py"))) for folder in folders()}
    assert not [folder for folder, count in counts.items() if count > MOST_MODULES_A_FOLDER]


def test_every_package_says_what_belongs_there():
    sources = {folder: (folder / "__init__.py").read_text() for folder in folders()}
    assert not [folder for folder, source in sources.items() if not ast.get_docstring(ast.parse(source))]
