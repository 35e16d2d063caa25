"""The questions that the Database menu asks."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from workstation.support.translation import tr
from workstation.ui.accounts.fields import secret_field, warn_of_weakness
from workstation.ui.pages.subjects.dialogs import SubjectSheet
from workstation.ui.widgets.dialogs import WIDTH_PX, Sheet
from workstation.ui.widgets.faults import explain
from workstation.ui.widgets.parts import button, label
from workstation.workflows.access import passphrases
from workstation.workflows.access.passphrase_change import is_passphrase
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.maintenance.merge_erasures import ErasedThere
from workstation.workflows.subjects.titles import named
from workstation.workflows.typed_text import clean_text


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


def erased_there_lines(listed: list[ErasedThere]) -> list[str]:
    whole = tr("{subject} (samples: {count})")
    partly = tr("{subject} stays, but for samples of an erased person ({count})")
    return [
        (whole if it.is_whole else partly).format(
            subject=named(it.subject_id, it.name), count=it.sample_count
        )
        for it in listed
    ]


class ErasedThereDialog(SubjectSheet):
    def __init__(
        self, parent: QWidget, listed: list[ErasedThere], on_answer: Callable[[bool], object]
    ) -> None:
        """`on_answer` hears whether to erase them. Cancel merges nothing."""
        super().__init__(parent, tr("Erase these people here too?"))
        note = tr(
            "They are enrolled here, and were erased in the other file. Erasing cannot be undone. "
            "If that file is a practice copy, keep them."
        )
        self.people = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.people.setPlainText("\n".join(erased_there_lines(listed)))
        self.keep = button(tr("Keep them, and merge"))
        self.lay_out(
            label(note, wrap=True), self.people, confirm=tr("Erase and merge"), aside=(None, self.keep)
        )
        self.make_deliberate()
        self.accepted.connect(lambda: on_answer(True))
        self.keep.clicked.connect(self.reject)
        self.keep.clicked.connect(lambda: on_answer(False))


class NewPassphraseDialog(Sheet):
    def __init__(self, parent: QWidget, desk: Desk, on_change: Callable[[str, str], object]) -> None:
        super().__init__(parent, tr("Change the passphrase"))
        self._desk = desk
        self.problem = label(role="error", wrap=True)
        self.fields = [
            secret_field(it) for it in (tr("Current passphrase"), tr("New passphrase"), tr("The same again"))
        ]
        warn_of_weakness(self.fields[1], "passphrase", self.problem)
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
                raise RefusedError(tr("That is not the current passphrase. Type it again."))
            passphrases.check_new_passphrase(new.text(), repeated.text())
        except RefusedError as error:
            self.problem.setText(explain(error))
            new.setText("")
            repeated.setText("")
            self.accept()  # moves to the first empty field
        else:
            super().accept()
