"""The bar that runs imports and exports in the background, one at a time, and reports on them."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QProgressBar

from workstation.ui.faults import explain
from workstation.ui.job import CancelledError, Job
from workstation.ui.pages.review.dialogs import ProblemsDialog
from workstation.ui.pages.review.import_dialog import ImportDialog
from workstation.ui.pages.review.wording import time_left
from workstation.ui.text import tr
from workstation.ui.widgets import Card, button, column, label, row
from workstation.ui.workers import OnError, Worker
from workstation.workflows import import_plan
from workstation.workflows.annotation_export import ExportReport, export_annotations
from workstation.workflows.annotation_import import CorrectionsReport, import_corrections, read_corrections
from workstation.workflows.desk import Desk
from workstation.workflows.import_plan import ImportPlan, ImportTally
from workstation.workflows.text import clean_text

T = TypeVar("T")
Choice = tuple[str, Callable[[], object]]  # a button's text and what it does


class Transfers(Card):
    stored = Signal()  # often, while an import runs
    ended = Signal()

    def __init__(self, desk: Desk) -> None:
        status, progress = label(wrap=True), QProgressBar(textVisible=False)
        buttons = [button("") for _ in range(3)]
        words = column(status, progress, gap_px=6)
        super().__init__(row(words, *buttons, grow=words))
        self.status, self.progress, self.buttons = status, progress, buttons
        self._desk, self.job, self._errands, self._previews = desk, Job(self), Worker(self), Worker(self)
        self._verb = ""
        self._choices: tuple[Choice, ...] = ()
        for number, each in enumerate(buttons):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            each.clicked.connect(lambda _, number=number: self._choices[number][1]())
        self.job.progressed.connect(self._show_progress)
        self.hide()
        self._dismiss()

    @property
    def busy(self) -> bool:
        return self.job.worker.busy

    def take(self, source: Path) -> None:
        """A folder, a labels file or exported geometry."""
        if source.suffix.lower() == ".json":
            self.import_corrections(source)
        else:
            ImportDialog(self.window(), self._previews, source, self._import).open()

    def export(self, parent_folder: Path) -> None:
        folder = parent_folder / f"crease-annotations-{datetime.now():%Y-%m-%d-%H%M%S}"

        def done(report: ExportReport) -> None:
            text = tr("Exported {samples:,} samples and {rois:,} ROIs to {folder}. They are not encrypted.")
            text = text.format(samples=report.samples, rois=report.rois, folder=clean_text(str(folder)))
            self._report(text, report.problems)

        self._run(tr("Exporting"), partial(export_annotations, self._desk, folder, self.job.report), done)

    def import_corrections(self, source: Path, *, replace: bool = False) -> None:
        def work() -> CorrectionsReport:
            return import_corrections(self._desk, read_corrections(source), self.job.report, replace=replace)

        def done(report: CorrectionsReport) -> None:
            text = tr(
                "Corrections applied: {0[applied]}. Already here: {0[unchanged]}. "
                "Corrected differently here, and kept: {0[conflict]}. Skipped: {0[skipped]}."
            ).format(report.counts)
            overwrite = tr("Overwrite mine"), partial(self.import_corrections, source, replace=True)
            self._report(text, report.problems, *([overwrite] if report.counts["conflict"] else []))

        self._run(tr("Applying corrections"), work, done)

    def _import(self, plan: ImportPlan) -> None:
        tally = ImportTally()

        def counts() -> str:
            return tr(
                "Good: {0[ok]:,}. Doubtful: {0[doubtful]:,}. Failed: {0[failed]:,}. "
                "Stored before: {0[known]:,}. Bad files: {0[skipped]:,}."
            ).format(tally.counts)

        def stopped(error: BaseException) -> None:
            cause = tr("Import stopped.") if isinstance(error, CancelledError) else explain(error)
            self._report(f"{cause} {counts()}", tally.bad_files, (tr("Resume"), partial(self._import, plan)))

        def done(_: None) -> None:
            self._report(f"{tr('Import complete.')} {counts()}", tally.bad_files)

        work = partial(import_plan.run_import, self._desk, plan, tally, self.job.report)
        self._run(tr("Importing"), work, done, stopped)

    def _run(
        self,
        verb: str,
        work: Callable[[], T],
        on_done: Callable[[T], object],
        on_error: OnError | None = None,
    ) -> None:
        self._verb = verb
        self.job.start(work, on_done, on_error or self._complain)
        self.progress.setMaximum(0)
        self._say(f"{verb}…", (tr("Cancel"), self.job.cancel))

    def _show_progress(self, done: int, total: int, left_s: float | None) -> None:
        text = tr("{verb}: {done:,} of {total:,}").format(verb=self._verb, done=done, total=total)
        self.status.setText(text if left_s is None else f"{text}, {time_left(left_s)}")
        self.progress.setMaximum(total)
        self.progress.setValue(done)
        self.stored.emit()

    def _complain(self, error: BaseException) -> None:
        self._report(tr("Cancelled.") if isinstance(error, CancelledError) else explain(error), [])

    def _report(self, text: str, problems: list[tuple[str, str]], *choices: Choice) -> None:
        listing = tr("Show what was left out"), lambda: ProblemsDialog(self.window(), problems).open()
        self._say(text, *choices, *([listing] if problems else []), (tr("Close"), self._dismiss))
        self.ended.emit()

    def _dismiss(self) -> None:
        self._errands.submit(partial(import_plan.unfinished, self._desk), self._offer_resume, self._complain)

    def _offer_resume(self, plan: ImportPlan | None) -> None:
        if self.busy:
            return
        if plan is None:
            self.hide()
            return
        text = tr("The import of {source} is not complete. What it stored is kept.")
        choices = (tr("Resume"), partial(self._import, plan)), (tr("Forget it"), self._forget)
        self._say(text.format(source=clean_text(plan.source)), *choices)

    def _forget(self) -> None:
        self._errands.submit(
            partial(import_plan.set_unfinished, self._desk, None), self._offer_resume, self._complain
        )

    def _say(self, text: str, *choices: Choice) -> None:
        self._choices = choices
        self.status.setText(text)
        self.progress.setVisible(self.busy)
        for number, each in enumerate(self.buttons):
            each.setVisible(number < len(choices))
        for each, (title, _) in zip(self.buttons, choices, strict=False):
            each.setText(title)
        self.show()
