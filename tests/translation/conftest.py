import subprocess
import sysconfig
from pathlib import Path
from shutil import copy, which
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QTranslator

from tests.journeys.conftest import blank_file, doubtful_file, newcomer, themed_app  # noqa: F401
from workstation.support.settings import own_translations_folder
from workstation.support.translation import use_catalogue
from workstation.ui.startup.language import load_language

SOURCE = Path(__file__).resolve().parents[2] / "workstation"


def run_tool(name, *arguments):
    subprocess.run(
        [which(name, path=sysconfig.get_path("scripts")), *arguments], check=True, capture_output=True
    )


@pytest.fixture(scope="session")
def collected(tmp_path_factory):
    """The file that a translator starts from."""
    path = tmp_path_factory.mktemp("catalogue") / "crease_de.ts"
    run_tool("pyside6-lupdate", "-extensions", "py", SOURCE, "-ts", path)
    return path


@pytest.fixture(scope="session")
def catalogue(collected, tmp_path_factory):
    """A translation that puts every text «in quotes», with the number of its plural form if it has one."""
    tree = ElementTree.parse(collected)
    for message in tree.iter("message"):
        source = message.findtext("source")
        translation = message.find("translation")
        translation.attrib.clear()
        if len(translation) == 0:
            translation.text = f"«{source}»"
        for number, form in enumerate(translation):
            form.text = f"«{source}#{number}»"
    path = tmp_path_factory.mktemp("translated") / collected.name
    tree.write(path, "utf-8")
    run_tool("pyside6-lrelease", path)
    return path.with_suffix(".qm")


@pytest.fixture
def speak(qapp, catalogue, tmp_path, monkeypatch):
    """speak(*languages) starts Crease's language, with that catalogue where a translator tries one."""
    monkeypatch.setattr("workstation.support.settings.user_data_path", lambda *_, **__: tmp_path)
    own_translations_folder().mkdir()
    copy(catalogue, own_translations_folder())
    yield lambda *languages: load_language(qapp, languages)
    use_catalogue(None)
    for translator in qapp.findChildren(QTranslator):
        qapp.removeTranslator(translator)
