"""The Evaluate page: measures a folder, a labels file or the database in the background.

The evaluation's own code is imported by the jobs that need it, on their worker, which keeps the start short.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QMimeData, Signal
from PySide6.QtWidgets import QStackedWidget

from workstation.evaluation.settings import Settings, read_settings
from workstation.support.translation import tr
from workstation.ui.actions import Handlers
from workstation.ui.background.job import CancelledError
from workstation.ui.background.workers import Worker
from workstation.ui.pages.evaluate.changed_sample import ChangedSample
from workstation.ui.pages.evaluate.choices import Choices
from workstation.ui.pages.evaluate.results import Results
from workstation.ui.pages.evaluate.worst_pairs import WorstPairs
from workstation.ui.pages.page import Context, Page
from workstation.ui.pages.source_dialog import SourceDialog
from workstation.ui.sources.photos import Arrival, folder_or_list
from workstation.ui.widgets.dialogs import choose_path, table_patterns
from workstation.ui.widgets.faults import explain
from workstation.ui.widgets.job_bar import JobBar
from workstation.ui.widgets.parts import EmptyState
from workstation.workflows.errors import RefusedError
from workstation.workflows.evaluating.refusals import refusing
from workstation.workflows.exports.file_names import unused_dated_path
from workstation.workflows.imports.import_plan import ImportPlan
from workstation.workflows.study.constants import studied_constants
from workstation.workflows.typed_text import clean_text

if TYPE_CHECKING:
    from workstation.evaluation.reporting.sections import Section
    from workstation.workflows.evaluating.dropped import DroppedKind
    from workstation.workflows.evaluating.run import Evaluation

T = TypeVar("T")
Shown = tuple["Evaluation", list["Section"]]


def _laid_out(evaluation: "Evaluation") -> Shown:
    from workstation.evaluation.reporting.sections import lay_out

    return evaluation, lay_out(evaluation.outcome)


def _kind_of(path: Path) -> "DroppedKind":
    from workstation.workflows.evaluating.dropped import kind_of

    return kind_of(path)


class EvaluatePage(Page):
    sample_wanted = Signal(int)  # a stored sample's key, to be corrected

    def __init__(self, context: Context) -> None:
        super().__init__(context, tr("Evaluate"))
        self.bar = JobBar()
        self._loader = Worker(self)
        self._constants_reader = Worker(self)
        self.evaluation: Evaluation | None = None
        self._source = Settings()  # only its source and subjects count. With none, it is the database.
        self.choices = Choices()
        self.results = Results(self)
        self._stack = QStackedWidget()
        self._empty = EmptyState("chart-bell-curve", tr("How often is it wrong?"), "")
        self._stack.addWidget(self._empty)
        self._stack.addWidget(self.results)
        names = (
            "evaluate_folder",
            "evaluate_labels",
            "evaluate_database",
            "evaluate_scores",
            "compare_runs",
            "save_report",
            "evaluate",
        )
        self.frame([None, *self.header_buttons(*names)], self.choices, self.bar, self._stack)
        self.bar.job.worker.busy_changed.connect(self._follow_job)
        self.results.tail_clicked.connect(self._open_pairs)
        self.results.enlarger.changed.connect(self.changed)
        self.results.sample_chosen.connect(self._open_sample)
        self._follow_job()

    def _follow_job(self) -> None:
        if self.bar.busy:
            text = tr("The figures will appear here. You may use the other pages meanwhile.")
        elif self._source.source:
            text = tr("Drop a folder of photos or a labels file here, or press Space to measure {source}.")
        else:
            text = tr(
                "Drop a folder of photos or a labels file here, or press Space to measure this database."
            )
        self._empty.next_step.setText(text.format(source=self._source_name()))
        self.choices.setEnabled(not self.bar.busy)
        self.changed.emit()

    def handlers(self) -> Handlers:
        if self.bar.busy:
            return {"cancel": self.bar.job.cancel}
        lists = table_patterns(tr("Labels files"))
        handlers: Handlers = {
            "evaluate": lambda: self._evaluate(self._source),
            "evaluate_database": partial(self._evaluate, Settings()),
            "evaluate_folder": partial(choose_path, self, tr("Evaluate a folder"), self._take_samples),
            "evaluate_labels": partial(choose_path, self, tr("Evaluate a labels file"), self._take, lists),
            "evaluate_settings": partial(choose_path, self, tr("Use settings"), self._take, "TOML (*.toml)"),
            "evaluate_scores": partial(
                choose_path,
                self,
                tr("Use another program’s scores"),
                self._take_scores,
                table_patterns(tr("Scores")),
            ),
        }
        if self.evaluation:
            handlers["save_report"] = partial(choose_path, self, tr("Save the report in"), self.save_in)
            handlers["compare_runs"] = partial(
                choose_path, self, tr("Choose a saved evaluation"), self._compare
            )
            handlers["worst_pairs"] = partial(self._open_pairs, 0, True)
            handlers["enlarge"] = self.results.enlarger.toggle
            handlers["fit"] = self.results.fit_charts
        if self.results.enlarger.enlarged:
            handlers["cancel"] = self.results.enlarger.restore
        return handlers

    def enter(self) -> None:
        self.setFocus()
        self._offer_studied()

    def _offer_studied(self) -> None:
        self._constants_reader.replace(studied_constants, self.choices.offer_studied, self._complain)

    def forget_erased(self) -> None:
        if not self._source.source:
            self.bar.job.cancel()
        if self.evaluation and self.evaluation.outcome.settings.database:
            self.evaluation = None
            self.results.forget()
            self._stack.setCurrentIndex(0)
            self.notify(tr("Somebody was erased"), tr("Press Space to evaluate this database again."))
            self.changed.emit()

    def claim(self, mime: QMimeData) -> bool:
        path = folder_or_list(mime, ".toml")
        if path and not self.bar.busy:
            self._take(path)
        return path is not None

    def receive(self, arrivals: list[Arrival]) -> None:
        self.notify(tr("Not evaluated"), tr("Drop the photos’ folder, or a labels file that lists them."))

    def notify(self, headline: str, detail: str) -> None:
        self.results.enlarger.restore()
        if not self.bar.busy:
            self.bar.say(f"{headline}. {detail}")

    def save_in(self, parent_folder: Path) -> None:
        from workstation.workflows.evaluating.run import save

        def done(report: Path) -> None:
            text = tr("Saved {report}, with the scores and figures beside it. They are not encrypted.")
            self.bar.say(text.format(report=clean_text(str(report))))

        if self.evaluation:
            folder = unused_dated_path(parent_folder, "crease-evaluation")
            shown = self.evaluation.with_pictures(self.choices.pictures.isChecked())
            self._start(partial(save, shown, folder, self.bar.job.report), done)

    def _take(self, path: Path) -> None:
        def adopt(settings: Settings) -> None:
            self.choices.adopt(settings)
            if settings.source or settings.database:
                self._source = settings
            if self._source.source:
                text = tr("Using the settings of {file}. Press Space to evaluate {source}.")
            else:
                text = tr("Using the settings of {file}. Press Space to evaluate this database.")
            self.bar.say(text.format(file=clean_text(path.name), source=self._source_name()))

        def take_as(kind: "DroppedKind") -> None:
            if kind == "settings":
                self._start(partial(refusing()(read_settings), path), adopt)
            elif kind == "scores":
                self._take_scores(path)
            elif kind == "run":
                self._compare(path)
            else:
                self._take_samples(path)

        self._loader.replace(partial(_kind_of, path), take_as, self._complain)

    def _take_samples(self, path: Path) -> None:
        def begin(plan: ImportPlan) -> None:
            column = plan.subject_column or ""
            self._evaluate(Settings(plan.source, subject_from=plan.naming, subject_column=column))

        SourceDialog(self.window(), self._loader, path, begin, is_import=False).open()

    def _take_scores(self, path: Path) -> None:
        self.choices.offer_scores((str(path),))
        if self._source.source:
            text = tr("Using the scores of {file}. Press Space to evaluate them on {source}.")
        else:
            text = tr("Using the scores of {file}. Now choose the labels file or the folder of their images.")
        self.bar.say(text.format(file=clean_text(path.name), source=self._source_name()))

    def _compare(self, folder: Path) -> None:
        def work(evaluation: "Evaluation") -> Shown:
            from workstation.evaluation.saved_runs import read_run

            with refusing():
                return _laid_out(evaluation.beside(read_run(folder)))

        def show(finished: Shown) -> None:
            from workstation.evaluation.reporting.layout.side_by_side import side_by_side_title

            self._show_results(finished)
            self.results.turn_to(side_by_side_title())
            self.bar.say(tr("Set beside {folder}.").format(folder=clean_text(folder.name)))

        if self.evaluation:
            self._start(partial(work, self.evaluation), show)
        else:
            self.bar.say(tr("This is a saved evaluation. Make a run first, then set this one beside it."))

    def _source_name(self) -> str:
        source = self._source.source
        return clean_text(str(Path(*Path(source).parts[-2:])))

    def _evaluate(self, chosen: Settings) -> None:
        self._source = chosen
        source = chosen.source
        desk = self.context.desk
        usual = Settings(database=str(desk.database.path))
        if source:
            subjects = chosen.subject_from, chosen.subject_column
            usual = Settings(source, "", *subjects, finder=desk.parameters.finder)
        try:
            settings = self.choices.settings(usual)
        except RefusedError as error:
            self._complain(error)
            return

        uses_studied = self.choices.studied.isChecked()
        previous = self.evaluation

        def work() -> Shown:
            from workstation.workflows.evaluating.run import evaluate, with_studied_constants

            wanted = with_studied_constants(settings) if uses_studied else settings
            evaluation = evaluate(wanted, self.bar.job.report, None if source else desk)
            return _laid_out(evaluation.following(previous))

        self._offer_studied()
        self._start(work, self._show)

    def _start(self, work: Callable[[], T], on_done: Callable[[T], object]) -> None:
        self.results.enlarger.restore()  # or it would cover the progress and the answer
        self.bar.run(tr("Starting"), work, on_done, self._complain)

    def _show(self, finished: Shown) -> None:
        from workstation.evaluation.reporting.sections import remarks

        outcome = finished[0].outcome
        text = tr("Evaluated {source}.") if self._source.source else tr("Evaluated this database.")
        self.bar.say(" ".join([text.format(source=self._source_name()), *remarks(outcome)]))
        self._show_results(finished)

    def _show_results(self, finished: Shown) -> None:
        self.evaluation, sections = finished
        self.results.show_outcome(self.evaluation.outcome, sections)
        self._stack.setCurrentWidget(self.results)

    def _complain(self, error: BaseException) -> None:
        cause = tr("Cancelled.") if isinstance(error, CancelledError) else explain(error)
        stale = tr("The figures below are those of the run before.")
        self.bar.say(f"{cause} {stale}" if self.evaluation else cause)

    def _open_sample(self, place: int) -> None:
        if self.evaluation:
            dialog = ChangedSample(self.window(), self._loader, self.evaluation.samples[place])
            dialog.sample_wanted.connect(self.sample_wanted)
            dialog.open()

    def _open_pairs(self, system: int, same_hand: bool) -> None:
        if self.evaluation:
            dialog = WorstPairs(self.window(), self._loader, self.evaluation, system, same_hand)
            dialog.sample_wanted.connect(self.sample_wanted)
            dialog.open()
