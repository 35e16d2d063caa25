"""The questions that the Subjects page asks."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QRadioButton, QSpinBox, QWidget

from workstation.storage.records import Copy, Subject
from workstation.ui.dialogs import WIDTH_PX, Sheet
from workstation.ui.faults import explain
from workstation.ui.pages.subjects.listing import Selection, SubjectList, title_of
from workstation.ui.text import local_time, tr
from workstation.ui.widgets import label, row
from workstation.ui.workers import Worker
from workstation.workflows.desk import Desk
from workstation.workflows.erasure import MOST_RETENTION_DAYS
from workstation.workflows.text import clean_text


def copy_lines(copies: Sequence[Copy]) -> list[str]:
    kinds = {
        "backup": tr("Backup"),
        "export": tr("Export"),
        "annotations": tr("Exported geometry"),
        "evaluation": tr("Evaluation report"),
        "replaced": tr("Database kept at a restore"),
        "merged": tr("Merged database"),
    }
    return [f"{kinds[it.kind]}, {local_time(it.made_at)}: {clean_text(str(it.path))}" for it in copies]


class SubjectSheet(Sheet):
    """A dialog that names people, and so closes when somebody is erased."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent, title)
        self.setMinimumWidth(WIDTH_PX)


class PickDialog(SubjectSheet):
    """Another subject than `own_id`."""

    def __init__(
        self,
        parent: QWidget,
        desk: Desk,
        words: tuple[str, str, str],
        own_id: str,
        on_pick: Callable[[Subject], object],
    ) -> None:
        title, question, verb = words
        super().__init__(parent, title)
        self._own_id, self.choice = own_id, label(role="strong", wrap=True)
        self._picked: Subject | None = None
        self.listing = SubjectList(
            Selection(desk), lambda error: self.choice.setText(explain(error)), chooses_first=False
        )
        self.lay_out(label(question, wrap=True), self.listing, self.choice, confirm=verb, grow=self.listing)
        self.resize(WIDTH_PX, 560)
        self.listing.chosen.connect(self._note)
        self.listing.start_over()
        self.listing.search.setFocus()
        self.accepted.connect(lambda: self._picked and on_pick(self._picked))

    def done(self, result: int) -> None:
        for worker in self.findChildren(Worker):
            worker.close()
        super().done(result)

    def _note(self, subject: Subject | None) -> None:
        self._picked = subject if subject and subject.id != self._own_id else None
        self.choice.setText(title_of(self._picked) if self._picked else tr("Choose another subject."))
        self.confirm.setEnabled(self._picked is not None)


class MergeDialog(SubjectSheet):
    def __init__(
        self, parent: QWidget, one: Subject, other: Subject, on_merge: Callable[[Subject, Subject], object]
    ) -> None:
        """`on_merge` takes the record that is kept, then the one that goes into it."""
        super().__init__(parent, tr("Merge two records"))
        self.kept = [QRadioButton(self._option(it)) for it in (one, other)]
        self.kept[0].setChecked(True)
        note = tr("Samples, consents and notes go into one record. It cannot be undone. Which id stays?")
        self.lay_out(label(note, wrap=True), *self.kept, confirm=tr("Merge"))
        self.kept[0].setFocus()
        self.accepted.connect(lambda: on_merge(*((one, other) if self.kept[0].isChecked() else (other, one))))

    def _option(self, subject: Subject) -> str:
        text = tr("{subject} (samples: {count})").format(
            subject=title_of(subject), count=subject.sample_count
        )
        return text[:100].replace("&", "&&")


class EraseDialog(SubjectSheet):
    def __init__(self, parent: QWidget, subject: Subject, copies: Sequence[Copy]) -> None:
        super().__init__(parent, tr("Erase this person for good?"))
        note = tr("Their record, consents and samples ({count}) leave this database. It cannot be undone.")
        elsewhere = tr("These earlier copies will still hold them. Delete or replace each one yourself:")
        self.copies = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.copies.setPlainText("\n".join(copy_lines(copies)))
        self.lay_out(
            label(title_of(subject), "headline", wrap=True),
            label(note.format(count=subject.sample_count), wrap=True),
            label(elsewhere if copies else tr("No backup or export on record holds them."), wrap=True),
            *([self.copies] if copies else []),
            confirm=tr("Erase"),
        )
        self.make_deliberate()


class ConsentDialog(SubjectSheet):
    def __init__(
        self, parent: QWidget, subject: Subject, purpose: str, on_consent: Callable[[str], object]
    ) -> None:
        super().__init__(parent, tr("Record a consent"))
        self.purpose = QLineEdit(purpose, placeholderText=tr("What they agree to"))
        self.purpose.setAccessibleName(self.purpose.placeholderText())
        note = label(tr("Only if they agree now. The retention period starts anew."), "muted", wrap=True)
        self.lay_out(
            label(title_of(subject), "strong", wrap=True), note, self.purpose, confirm=tr("They agree")
        )
        self.purpose.selectAll()
        self.accepted.connect(lambda: on_consent(self.purpose.text()))


class RetentionDialog(Sheet):
    def __init__(self, parent: QWidget, days: int | None, on_days: Callable[[int | None], object]) -> None:
        super().__init__(parent, tr("Retention period"))
        self.days = QSpinBox(maximum=MOST_RETENTION_DAYS, suffix=tr(" days"), value=days or 0)
        self.days.setSpecialValueText(tr("No limit"))
        self.days.setAccessibleName(self.windowTitle())
        note = label(tr("Those past it are listed as due for erasure. Nobody is erased unasked."), "muted")
        self.lay_out(
            row(label(tr("Keep people, after their latest consent, for")), self.days, None),
            note,
            confirm=tr("Use"),
        )
        self.days.selectAll()
        self.accepted.connect(lambda: on_days(self.days.value() or None))
