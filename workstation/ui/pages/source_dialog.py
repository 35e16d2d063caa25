"""Shows which image of a folder or a labels file would be taken for whose, before any is read."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from workstation.support.translation import tr
from workstation.ui.background.workers import Worker
from workstation.ui.widgets.dialogs import Sheet
from workstation.ui.widgets.faults import explain
from workstation.ui.widgets.parts import Part, label, row
from workstation.workflows.imports.import_plan import ImportPlan, Preview, preview
from workstation.workflows.imports.import_sources import ImportNaming
from workstation.workflows.typed_text import clean_text


def _naming_title(naming: ImportNaming) -> str:
    return {
        "labels": tr("The labels file"),
        "subfolder": tr("The first subfolder, else the file name"),
        "parent": tr("The folder that holds the image"),
        "file": tr("A guess from the file name"),
        "name": tr("The whole file name"),
        "prefix": tr("The file name before its number"),
        "none": tr("Nowhere: the pictures have no subject"),
    }[naming]


class SourceDialog(Sheet):
    """For an import it asks for the consent too."""

    def __init__(
        self,
        parent: QWidget,
        worker: Worker,
        source: Path,
        on_plan: Callable[[ImportPlan], object],
        *,
        is_import: bool,
    ) -> None:
        super().__init__(parent, tr("Import samples") if is_import else tr("Evaluate samples"))
        self._is_import = is_import
        self._worker = worker
        self._source = source
        self._plan: ImportPlan | None = None  # as previewed, and sound
        self.naming = QComboBox()
        self.subject_column = QComboBox(placeholderText=tr("Choose the column"))
        self.subject_column.setAccessibleName(tr("Subject column"))
        self.naming.setAccessibleName(tr("Subjects from"))
        self.subject_column.hide()
        for choice in (self.naming, self.subject_column):
            choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.keeps_unnamed = QCheckBox(tr("Also store pictures whose subject is not told, with no subject"))
        self.summary = label(role="strong", wrap=True)
        self.rows = QTreeWidget()
        self.rows.setRootIsDecorated(False)
        self.rows.setHeaderLabels([tr("Subject"), tr("Images"), tr("For example")])
        self.rows.setColumnWidth(0, 200)
        self.consent = QLineEdit(placeholderText=tr("What these people agreed to, and how"))
        self.consent.setAccessibleName(tr("Consent"))
        choices = row(label(tr("Subjects from"), "heading"), self.naming, self.subject_column, None)
        place = label(clean_text(str(source)), "muted", wrap=True)
        consent = (label(tr("Consent"), "heading"), self.consent) if is_import else ()
        verb = tr("Import") if is_import else tr("Evaluate")
        parts: list[Part] = [place, choices, self.keeps_unnamed, self.summary, self.rows, *consent]
        self.lay_out(*parts, confirm=verb, grow=self.rows)
        self.keeps_unnamed.setVisible(is_import)
        self.keeps_unnamed.toggled.connect(self._preview)
        self.resize(720, 560)
        (self.consent if is_import else self.naming).setFocus()
        self.consent.textChanged.connect(self._enable)
        self.naming.activated.connect(self._preview)
        self.subject_column.activated.connect(self._preview)
        self.finished.connect(worker.drop)
        self.accepted.connect(partial(self._hand_over, on_plan))
        self._preview()

    def _hand_over(self, on_plan: Callable[[ImportPlan], object]) -> None:
        if self._plan:
            on_plan(replace(self._plan, consent_note=self.consent.text()))

    def _preview(self) -> None:
        self._show_problem(tr("Reading the names…"))
        chosen = self.naming.currentData(), self.subject_column.currentText() or None
        job = partial(preview, self._source, *chosen, keeps_unnamed=self.keeps_unnamed.isChecked())
        self._worker.replace(job, self._show, lambda error: self._show_problem(explain(error)))

    def _show(self, shown: Preview) -> None:
        if not self.naming.count():
            for naming in shown.namings:
                if self._is_import or naming != "none":
                    self.naming.addItem(_naming_title(naming), naming)
        if not self.subject_column.count():
            self.subject_column.addItems(shown.columns)
            self.subject_column.setCurrentIndex(self.subject_column.findText(shown.plan.subject_column or ""))
        self.subject_column.setVisible(shown.plan.naming == "labels")
        self.keeps_unnamed.setEnabled(shown.plan.naming != "none")
        if shown.problem:
            self._show_problem(shown.problem)
            return
        summary = tr("Images: {images:,}. Subjects: {subjects:,}.")
        summary = summary.format(images=shown.image_count, subjects=shown.subject_count)
        if shown.unassigned_count:
            unassigned = tr("With no subject, to be annotated and never searched: {count:,}.")
            summary += " " + unassigned.format(count=shown.unassigned_count)
        if shown.unnamed_count:
            left_out = tr("Left out: {count:,}. {reason}")
            summary += " " + left_out.format(count=shown.unnamed_count, reason=shown.unnamed_reason)
        if shown.unlisted_count:
            unlisted = tr("Images that the labels file does not list, and that are not used: {count:,}.")
            summary += " " + unlisted.format(count=shown.unlisted_count)
        if shown.companion_count:
            companions = tr("Other files, left out with no picture lost: {count:,}.")
            summary += " " + companions.format(count=shown.companion_count)
        if shown.guessed_count:
            guessed = tr(
                "Subjects guessed from several file names: {count:,}. Each must show one hand. "
                "If the number belongs to the id, choose the whole file name."
            )
            summary += " " + guessed.format(count=shown.guessed_count)
        self.summary.setText(summary)
        for subject_id, count, example in shown.first_subjects:
            self.rows.addTopLevelItem(QTreeWidgetItem([subject_id, f"{count:,}", example]))
        if more := shown.subject_count - len(shown.first_subjects):
            self.rows.addTopLevelItem(
                QTreeWidgetItem([tr("and {count:,} more", "", more).format(count=more)])
            )
        self._plan = shown.plan if shown.image_count else None
        self._enable()

    def _show_problem(self, problem: str) -> None:
        self._plan = None
        self.summary.setText(problem)
        self.rows.clear()
        self._enable()

    def _enable(self) -> None:
        self.confirm.setEnabled(bool(self._plan and (clean_text(self.consent.text()) or not self._is_import)))
