"""The bar that runs imports and exports in the background, one at a time, and reports on them."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal

from workstation.support.translation import tr
from workstation.ui.background.job import CancelledError
from workstation.ui.background.workers import Worker
from workstation.ui.pages.review.dialogs import ProblemsDialog
from workstation.ui.pages.review.export_dialog import ExportDialog
from workstation.ui.pages.source_dialog import SourceDialog
from workstation.ui.widgets.dialogs import confirm
from workstation.ui.widgets.faults import explain
from workstation.ui.widgets.job_bar import JobBar, Reply
from workstation.workflows.desk import Desk
from workstation.workflows.exports.annotation_export import ExportOptions, ExportReport, export_annotations
from workstation.workflows.exports.file_names import unused_dated_path
from workstation.workflows.imports import import_plan
from workstation.workflows.imports.annotation_import import (
    CorrectionsReport,
    import_corrections,
    read_corrections,
)
from workstation.workflows.imports.import_plan import ImportPlan
from workstation.workflows.imports.importing import ImportTally
from workstation.workflows.typed_text import clean_text


class Transfers(JobBar):
    stored = Signal()  # often, while an import runs

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._errands = Worker(self)
        self._previews = Worker(self)
        self.job.progressed.connect(self.stored)
        self.dismiss()

    def take(self, source: Path) -> None:
        """A folder, a labels file, exported geometry or COCO keypoints."""
        if source.suffix.lower() == ".json":
            self.import_corrections(source)
        else:
            SourceDialog(self.window(), self._previews, source, self._import, is_import=True).open()

    def export(self, parent_folder: Path) -> None:
        ExportDialog(self.window(), partial(self._export, parent_folder)).open()

    def _export(self, parent_folder: Path, options: ExportOptions) -> None:
        folder = unused_dated_path(parent_folder, "crease-annotations")

        def done(report: ExportReport) -> None:
            samples = tr("{count:,} samples", "{count:,} sample", report.samples).format(count=report.samples)
            rois = tr("{count:,} ROIs", "{count:,} ROI", report.rois).format(count=report.rois)
            text = tr("Exported {samples} and {rois} to {folder}. They are not encrypted.")
            text = text.format(samples=samples, rois=rois, folder=clean_text(str(folder)))
            self._report(text, report.problems)

        work = partial(export_annotations, self._desk, folder, self.job.report, options)
        self.run(tr("Exporting"), work, done)

    def import_corrections(self, source: Path, *, replace: bool = False) -> None:
        def work() -> CorrectionsReport:
            return import_corrections(self._desk, read_corrections(source), self.job.report, replace=replace)

        def ask_to_overwrite() -> None:
            text = tr("The file’s corrections and decisions take the place of yours. It cannot be undone.")
            overwrite = partial(self.import_corrections, source, replace=True)
            confirm(self.window(), tr("Overwrite your corrections?"), text, tr("Overwrite"), overwrite)

        def done(report: CorrectionsReport) -> None:
            text = tr(
                "Samples changed: {0[applied]}. Already here: {0[unchanged]}. "
                "Corrected or judged otherwise here, and kept: {0[conflict]}. Skipped: {0[skipped]}."
            ).format(report.counts)
            overwrite = tr("Overwrite mine…"), ask_to_overwrite
            self._report(text, report.problems, *([overwrite] if report.counts["conflict"] else []))

        self.run(tr("Applying corrections"), work, done)

    def _import(self, plan: ImportPlan) -> None:
        tally = ImportTally()

        def counts() -> str:
            text = tr(
                "Good: {ok:,}. Doubtful: {doubtful:,}. Failed: {failed:,}. "
                "Stored before: {known:,}. Left out: {skipped:,}. Flagged: {flagged:,}."
            )
            if tally.counts["relabelled"]:
                text += " " + tr("Given new labels: {relabelled:,}.")
            return text.format_map(tally.counts)

        def stopped(error: BaseException) -> None:
            cancelled = tr("Import stopped, with {count:,} still to do.", "", tally.remaining).format(
                count=tally.remaining
            )
            cause = cancelled if isinstance(error, CancelledError) else explain(error)
            self._report(f"{cause} {counts()}", tally.left_out, (tr("Resume"), partial(self._import, plan)))

        def done(_: None) -> None:
            self._report(tr("Import complete.") + f" {counts()}", tally.left_out)

        work = partial(import_plan.run_import, self._desk, plan, tally, self.job.report)
        self.run(tr("Importing"), work, done, stopped)

    def _report(self, text: str, problems: list[tuple[str, str]], *replies: Reply) -> None:
        listing = tr("Show what was left out"), lambda: ProblemsDialog(self.window(), problems).open()
        self.report(text, *replies, *([listing] if problems else []))

    def dismiss(self) -> None:
        self._errands.submit(partial(import_plan.unfinished, self._desk), self._offer_resume, self.complain)

    def _offer_resume(self, plan: ImportPlan | None) -> None:
        if self.busy:
            return
        if plan is None:
            self.hide()
            return
        text = tr("The import of {source} is not complete. What it stored is kept.")
        replies = (tr("Resume"), partial(self._import, plan)), (tr("Forget it"), self._forget)
        self.say(text.format(source=clean_text(plan.source)), *replies)

    def _forget(self) -> None:
        self._errands.submit(
            partial(import_plan.set_unfinished, self._desk, None), self._offer_resume, self.complain
        )
