"""The questions that the Database menu asks."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from workstation.ui.dialogs import WIDTH_PX, Sheet
from workstation.ui.faults import explain
from workstation.ui.text import tr
from workstation.ui.unlock import secret_field
from workstation.ui.widgets import label
from workstation.workflows import passphrases
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.passphrase_change import is_passphrase
from workstation.workflows.text import clean_text


class OtherPassphraseDialog(Sheet):
    def __init__(self, parent: QWidget, path: Path, on_passphrase: Callable[[str], object]) -> None:
        super().__init__(parent, tr("That file’s passphrase"))
        self.passphrase = secret_field(tr("Passphrase"))
        text = tr("That passphrase does not open {file}. If it is a Crease database, type its own.")
        self.setMinimumWidth(WIDTH_PX)
        self.lay_out(
            label(text.format(file=clean_text(path.name)), wrap=True), self.passphrase, confirm=tr("Open")
        )
        self.accepted.connect(lambda: on_passphrase(self.passphrase.text()))


class NewPassphraseDialog(Sheet):
    def __init__(self, parent: QWidget, desk: Desk, on_change: Callable[[str, str], object]) -> None:
        super().__init__(parent, tr("Change the passphrase"))
        self._desk, self.problem = desk, label(role="error", wrap=True)
        self.fields = [
            secret_field(it) for it in (tr("Current passphrase"), tr("New passphrase"), tr("The same again"))
        ]
        note = tr("The new one cannot be recovered either. Earlier backups keep the old one.")
        self.setMinimumWidth(WIDTH_PX)
        self.lay_out(label(note, "muted", wrap=True), *self.fields, self.problem, confirm=tr("Change"))
        self.accepted.connect(lambda: on_change(self.fields[0].text(), self.fields[1].text()))

    def accept(self) -> None:
        current, new, repeated = self.fields
        if blank := next((it for it in self.fields if not it.text()), None):
            blank.setFocus()
            return
        try:
            if not is_passphrase(self._desk, current.text()):
                current.setText("")
                raise RefusedError("That is not the current passphrase. Type it again.")
            passphrases.check_new_passphrase(new.text(), repeated.text())
        except RefusedError as error:
            self.problem.setText(explain(error))
            new.setText("")
            repeated.setText("")
            self.accept()  # moves to the first empty field
        else:
            super().accept()
