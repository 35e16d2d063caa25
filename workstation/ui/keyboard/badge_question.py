"""Asks which id is on a badge whose keys can be read in two ways."""

import unicodedata
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workstation.support.translation import tr
from workstation.ui.widgets.dialogs import WIDTH_PX, Sheet
from workstation.ui.widgets.parts import button, label, row


class BadgeQuestion(Sheet):
    chosen = Signal(str)

    def __init__(self, window: QWidget, by_place: str, typed: str) -> None:
        super().__init__(window, tr("Which id is on the badge?"))
        self.setMinimumWidth(WIDTH_PX)
        why = tr(
            "The badge reader may be set to another keyboard layout than this computer. "
            "Look at the badge: later ones are read the same way until Crease is closed."
        )
        if any(it.isalpha() and "LATIN" not in unicodedata.name(it, "") for it in typed):
            why += " " + tr("The letters of the typed one are not Latin, even if they look so.")
        self.by_place = button(tr("As on a &US keyboard"))
        self.typed = button(tr("As &typed"))
        rows = []
        for subject_id, choice in ((by_place, self.by_place), (typed, self.typed)):
            choice.clicked.connect(partial(self._choose, subject_id))
            shown = label(subject_id, "title", wrap=True)
            rows.append(row(shown, choice, grow=shown))
        self.lay_out(label(why, wrap=True), *rows)
        self.dismiss.setDefault(True)  # the Enter or Space that usually follows a badge is no answer
        self.dismiss.setFocus()

    def _choose(self, subject_id: str) -> None:
        self.accept()
        self.chosen.emit(subject_id)
