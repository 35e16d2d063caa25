"""Loads the catalogue of the operator's language. `resources/translations/README.md` says how to make one."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from workstation.support.settings import own_translations_folder
from workstation.support.translation import use_catalogue
from workstation.ui.theme import RESOURCES

_CONTEXT = ""  # where lupdate files a bare tr()


def load_language(app: QCoreApplication, languages: Iterable[str]) -> None:
    """The first of the languages that Crease speaks. Qt's own dialogs follow it, so that none are mixed."""
    for locale in map(QLocale, languages):
        if catalogue := _catalogue(locale):
            use_catalogue(partial(catalogue.translate, _CONTEXT))
            of_qt = QTranslator(app)
            if of_qt.load(
                locale, "qtbase", "_", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
            ):
                app.installTranslator(of_qt)
            return
        if locale.language() == QLocale.Language.English:  # it needs no catalogue
            return


def _catalogue(locale: QLocale) -> QTranslator | None:
    catalogue = QTranslator()
    folders = own_translations_folder(), RESOURCES / "translations"
    return catalogue if any(catalogue.load(locale, "crease", "_", str(it)) for it in folders) else None
