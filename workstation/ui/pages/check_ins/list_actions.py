"""What can be done from the lists: rulings, exports, the retention period, and erasing the unenrolled."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QSpinBox

from workstation.storage.check_ins.records import Person
from workstation.storage.records import Copy
from workstation.support.local_times import clock_time
from workstation.support.translation import tr
from workstation.ui.actions import Handlers
from workstation.ui.background.workers import Worker
from workstation.ui.pages.check_ins.ruling_dialog import RulingDialog
from workstation.ui.pages.subjects.dialogs import SubjectSheet, copy_lines
from workstation.ui.widgets.dialogs import ListSheet, Sheet, confirm
from workstation.ui.widgets.job_bar import JobBar
from workstation.ui.widgets.parts import label, row
from workstation.ui.widgets.table_file import choose_table
from workstation.workflows.check_ins import retention
from workstation.workflows.check_ins.erasing import erase_unenrolled
from workstation.workflows.check_ins.exporting import export_list, suggested_name
from workstation.workflows.check_ins.lists import Selection
from workstation.workflows.check_ins.recording import CheckIn
from workstation.workflows.desk import Desk
from workstation.workflows.retention_period import MOST_RETENTION_DAYS
from workstation.workflows.subjects.titles import named
from workstation.workflows.typed_text import clean_text


class ListActions(JobBar):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._questions = Worker(self)
        self._names_somebody = False

    def handlers(self, selection: Selection, chosen: Person | None) -> Handlers:
        subject_id = chosen.id if chosen else ""
        handlers: Handlers = {
            "admit": partial(self._ask_ruling, subject_id, True),
            "turn_away": partial(self._ask_ruling, subject_id, False),
        }
        if not self.busy:
            handlers["export_check_ins"] = partial(self._ask_path, selection)
            handlers["check_in_retention"] = self._read_retention
            if chosen and chosen.subject_key is None:
                handlers["erase_unenrolled"] = partial(self._ask_erasure, chosen)
        return handlers

    def forget(self) -> None:
        if self._names_somebody and not self.busy:
            self.dismiss()

    def _conclude(self, text: str, *, names_somebody: bool = False) -> None:
        self._names_somebody = names_somebody
        self.report(text)

    def _ask_ruling(self, subject_id: str, is_admitting: bool) -> None:
        dialog = RulingDialog(self.window(), self._desk, subject_id, is_admitting)
        dialog.decided.connect(self._tell_ruling)
        dialog.open()

    def _tell_ruling(self, made: CheckIn) -> None:
        if not self.busy:
            text = tr("{person} is admitted.") if made.how == "admitted" else tr("{person} is refused.")
            text = text.format(person=named(made.subject_id, made.name))
            if made.earlier:
                text += " " + tr("They had checked in at {time}.").format(time=clock_time(made.earlier))
            self._conclude(text, names_somebody=True)

    def _ask_path(self, selection: Selection) -> None:
        title = tr("Export this list")
        choose_table(self.window(), title, suggested_name(selection), partial(self._export, selection))

    def _export(self, selection: Selection, path: Path) -> None:
        def done(row_count: int) -> None:
            text = tr("Exported to {path}, not encrypted. Rows: {count:,}.")
            self._conclude(text.format(path=clean_text(str(path)), count=row_count))

        self.run(tr("Exporting"), partial(export_list, self._desk, selection, path, self.job.report), done)

    def _read_retention(self) -> None:
        self._questions.replace(partial(retention.kept_days, self._desk), self._ask_retention, self.complain)

    def _ask_retention(self, day_count: int | None) -> None:
        dialog = Sheet(self.window(), tr("Retention of check-ins"))
        field = QSpinBox(maximum=MOST_RETENTION_DAYS, suffix=tr(" days"), value=day_count or 0)
        field.setSpecialValueText(tr("No limit"))
        field.setAccessibleName(dialog.windowTitle())
        note = label(tr("Older check-ins are deleted unasked, with their reasons."), "muted")
        dialog.lay_out(row(label(tr("Keep check-ins for")), field, None), note, confirm=tr("Use"))
        field.setFocus()
        field.selectAll()
        dialog.accepted.connect(lambda: self._weigh_retention(field.value() or None))
        dialog.open()

    def _weigh_retention(self, day_count: int | None) -> None:
        def ask(older_count: int) -> None:
            apply = partial(self._set_retention, day_count)
            if older_count:
                text = tr("Check-ins that are older than that: {count:,}. Deleting them cannot be undone.")
                title = tr("Delete the older check-ins?")
                confirm(self.window(), title, text.format(count=older_count), tr("Delete"), apply)
            else:
                apply()

        self._questions.replace(partial(retention.count_older, self._desk, day_count), ask, self.complain)

    def _set_retention(self, day_count: int | None) -> None:
        def done(count: int) -> None:
            self._conclude(tr("The period is set. Check-ins deleted: {count:,}.").format(count=count))

        job = partial(retention.set_kept_days, self._desk, day_count)
        self.run(tr("Setting the period"), job, done, can_cancel=False)

    def _ask_erasure(self, person: Person) -> None:
        text = tr("{person} leaves the roster, and their check-ins are erased. It cannot be undone.")
        dialog = SubjectSheet(self.window(), tr("Erase this person?"))
        dialog.lay_out(
            label(text.format(person=named(person.id, person.name)), wrap=True), confirm=tr("Erase")
        )
        dialog.make_deliberate()
        job = partial(erase_unenrolled, self._desk, person.id)
        dialog.accepted.connect(lambda: self.run(tr("Erasing"), job, self._tell_erasure, can_cancel=False))
        dialog.open()

    def _tell_erasure(self, holders: list[Copy]) -> None:
        self._names_somebody = False
        if holders:
            title = tr("Copies that may still hold them")
            text = tr("Erased. Copies that may still hold them: {count:,}.").format(count=len(holders))
            self.report(
                text, (tr("Details"), lambda: ListSheet(self.window(), title, copy_lines(holders)).open())
            )
        else:
            self.report(tr("Erased."))
