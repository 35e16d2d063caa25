"""Reads the source for text that a translator would never get."""

import ast
import re
from pathlib import Path
from xml.etree import ElementTree

SOURCE = Path(__file__).resolve().parents[2] / "workstation"
MARKS = ("tr", "QT_TR_NOOP")
NEVER_IN_THE_WINDOW = (
    "cli/",
    "api/",
    "__init__.py",
    "ui/startup/qt_advice.py",  # printed when there can be no window
    "capture/drawn/",
    "evaluation/calibrating.py",  # only a command calibrates
    "workflows/evaluating/calibrating.py",
)
FOR_PROGRAMMERS = (
    "ValueError",
    "TypeError",
    "RuntimeError",
    "AssertionError",
    "ImportError",
    "NotImplementedError",
)
SENTENCE = re.compile(r"[A-Z{'][^.]*[a-z}] [a-z{].*[.?…]( \{\})?$|[A-Z][a-z]+[.?…]$", re.DOTALL)
WORDS = re.compile(r"&?[A-Z][a-z]+( [a-z]+)*[:…]?$")
SHOWING = re.compile(
    r"label|button|notify|say|set\w*(Text|Title|Tip|Name)|add(Item|Tab|Row)|Q(Label|\w+Button)"
)


def modules():
    for path in sorted(SOURCE.rglob("*.py")):
        yield path.relative_to(SOURCE).as_posix(), ast.parse(path.read_text("utf-8"))


def called(node):
    return getattr(node.func, "id", getattr(node.func, "attr", "")) if isinstance(node, ast.Call) else ""


def text_of(node):
    if isinstance(node, ast.JoinedStr):
        return "".join(it.value if isinstance(it, ast.Constant) else "{}" for it in node.values)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def unmarked(node, caller=""):
    is_docstring = isinstance(node, ast.Expr) and text_of(node.value)
    if is_docstring or isinstance(node, ast.Assert) or called(node) in MARKS + FOR_PROGRAMMERS:
        return
    if (text := text_of(node)) and not text.startswith("SELECT "):
        is_refusal = caller.endswith("Error") and re.search(r"[a-z] [a-z]", text)
        is_label = SHOWING.fullmatch(caller) and WORDS.match(text) and text != "Crease"
        if SENTENCE.match(text) or is_refusal or is_label:
            yield node.lineno, text
        return
    for child in ast.iter_child_nodes(node):
        yield from unmarked(child, called(node))


def run_on_import(node):
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        node = node.args
    yield node
    for child in ast.iter_child_nodes(node):
        yield from run_on_import(child)


def test_the_check_tells_unmarked_text_from_marked():
    for code in ('x = f"No id {id} is known."', 'raise RefusedError("too long")', 'label("Name")'):
        assert list(unmarked(ast.parse(code)))
    assert not list(unmarked(ast.parse('raise RefusedError(tr("It is too long."))')))


def test_no_message_is_unmarked():
    shown = [(name, tree) for name, tree in modules() if not name.startswith(NEVER_IN_THE_WINDOW)]
    found = [f"{name}:{line}: {text}" for name, tree in shown for line, text in unmarked(tree)]
    assert not found, "\n".join(found)


def test_lupdate_finds_every_marked_text_in_the_context_that_is_looked_up(collected):
    tree = ElementTree.parse(collected)
    assert [it.findtext("name") for it in tree.iter("context")] == [""]
    found = {(it.findtext("source"), it.get("numerus") == "yes") for it in tree.iter("message")}
    missed = [
        f"{name}:{node.lineno}: {ast.unparse(node)}"
        for name, module in modules()
        for node in ast.walk(module)
        if called(node) in MARKS
        and any(map(text_of, ast.walk(node.args[0])))
        and not isinstance(node.args[0], ast.Subscript)
        and (text_of(node.args[0]), len(node.args) + len(node.keywords) == 3) not in found
    ]
    assert not missed, "\n".join(missed)


def test_nothing_is_translated_before_the_catalogue_is_loaded():
    early = [
        f"{name}:{it.lineno}" for name, tree in modules() for it in run_on_import(tree) if called(it) == "tr"
    ]
    assert not early


def test_only_exports_take_the_english_of_a_doubt():
    english = re.compile(r"\b(doubt|Doubt\.\w+)\.value\b")
    assert [name for name, tree in modules() if english.search(ast.unparse(tree))] == [
        "workflows/exports/geometry_formats.py"
    ]
