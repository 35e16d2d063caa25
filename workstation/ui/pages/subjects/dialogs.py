"""The questions that the Subjects page asks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QRadioButton, QSpinBox, QWidget

from workstation.storage.people.joins import Join
from workstation.storage.records import Copy, Subject
from workstation.support.translation import tr
from workstation.ui.background.workers import Worker
from workstation.ui.pages.pair import Record, RecordView
from workstation.ui.pages.subjects.listing import SubjectList, title_of
from workstation.ui.text import local_time
from workstation.ui.widgets.dialogs import WIDTH_PX, Sheet
from workstation.ui.widgets.faults import explain
from workstation.ui.widgets.parts import holding, label, row
from workstation.workflows.desk import Desk
from workstation.workflows.retention_period import MOST_RETENTION_DAYS
from workstation.workflows.subjects.titles import named
from workstation.workflows.typed_text import clean_text

MERGE_SIZE_PX = 900, 680
PICK_SIZE_PX = 860, 560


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
        self._own_id = own_id
        self.choice = label(role="strong", wrap=True)
        self._picked: Subject | None = None
        self.listing = SubjectList(
            desk, lambda error: self.choice.setText(explain(error)), chooses_first=False
        )
        self.lay_out(label(question, wrap=True), self.listing, self.choice, confirm=verb, grow=self.listing)
        self.resize(*PICK_SIZE_PX)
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


@dataclass(frozen=True)
class ComparedHands:
    records: tuple[Record, Record]
    differ: bool


class MergeDialog(SubjectSheet):
    def __init__(
        self,
        parent: QWidget,
        one: Subject,
        other: Subject,
        hands: ComparedHands | None,
        on_merge: Callable[[Subject, Subject], object],
    ) -> None:
        """`on_merge` takes the record that is kept, then the one that goes into it."""
        super().__init__(parent, tr("Merge two records"))
        self.kept = [QRadioButton(self._option(it)) for it in (one, other)]
        self.kept[0].setChecked(True)
        self.hands = [RecordView() for _ in hands.records] if hands else []
        differ = bool(hands and hands.differ)
        if hands is None:
            finding = tr("The two records have no hand of the same side, so they could not be compared.")
        elif differ:
            finding = tr("These hands differ. The records are most likely two people.")
        else:
            finding = tr("These hands are alike.")
        self.finding = label(finding, "error" if differ else "strong", wrap=True)
        note = tr("All that the two hold goes into one record. You can undo it there. Which id stays?")
        halves = holding(row(*self.hands, gap_px=20))
        verb = tr("Merge anyway") if differ else tr("Merge")
        self.lay_out(self.finding, halves, label(note, wrap=True), *self.kept, confirm=verb, grow=halves)
        if hands:
            for view, record in zip(self.hands, hands.records, strict=True):
                view.show_record(record)
            self.resize(*MERGE_SIZE_PX)
        self.kept[0].setFocus()
        if differ:
            self.make_deliberate()
        self.accepted.connect(lambda: on_merge(*((one, other) if self.kept[0].isChecked() else (other, one))))

    def _option(self, subject: Subject) -> str:
        text = tr("{subject} (samples: {count})").format(
            subject=title_of(subject), count=subject.sample_count
        )
        return text[:100].replace("&", "&&")


class UndoMergeDialog(SubjectSheet):
    def __init__(self, parent: QWidget, subject: Subject, made: Join) -> None:
        super().__init__(parent, tr("Undo the merge?"))
        text = tr(
            "{absorbed} was merged into {kept} on {time}. It becomes a record of its own again. "
            "A sample taken since then goes with the hand that it shows."
        )
        absorbed = named(made.absorbed.id, made.absorbed.name)
        text = text.format(absorbed=absorbed, kept=title_of(subject), time=local_time(made.joined_at))
        self.lay_out(label(text, wrap=True), confirm=tr("Undo the merge"))


class EraseDialog(SubjectSheet):
    def __init__(self, parent: QWidget, subject: Subject, copies: Sequence[Copy]) -> None:
        super().__init__(parent, tr("Erase this person for good?"))
        note = tr("Their record, check-ins and samples ({count}) leave this database. It cannot be undone.")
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
