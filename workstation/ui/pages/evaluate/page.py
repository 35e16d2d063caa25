"""The Evaluate page: measures a folder, a labels file or the database in the background."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QMimeData, QTimer
from PySide6.QtWidgets import QProgressBar, QStackedWidget

from workstation.evaluation.sections import Section, lay_out, remarks
from workstation.evaluation.settings import Settings, read_settings
from workstation.ui.actions import Handlers
from workstation.ui.faults import explain
from workstation.ui.job import CancelledError, Job
from workstation.ui.pages.evaluate.choices import Choices
from workstation.ui.pages.evaluate.results import Results
from workstation.ui.pages.evaluate.worst_pairs import WorstPairs
from workstation.ui.pages.page import Context, Page
from workstation.ui.pages.review.dialogs import choose_path
from workstation.ui.sources.photos import Arrival
from workstation.ui.text import tr
from workstation.ui.widgets import ActionButton, Card, EmptyState, button, column, label, row
from workstation.ui.workers import Worker
from workstation.workflows.errors import RefusedError
from workstation.workflows.evaluating.run import Evaluation, evaluate, refusing, save
from workstation.workflows.file_names import unused_dated_path
from workstation.workflows.import_sources import LIST_SUFFIXES
from workstation.workflows.text import clean_text

T = TypeVar("T")
_PROGRESS_INTERVAL_MS = 100


class EvaluatePage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context, tr("Evaluate"), "chart-bell-curve")
        self.job, self._loader = Job(self), Worker(self)
        self.evaluation: Evaluation | None = None
        self._source = ""  # empty for the database
        self._step = "", 0, 0  # written by the job, and read by the timer
        self.choices, self.results, self._stack = Choices(), Results(), QStackedWidget()
        next_step = tr(
            "Drop a folder of photos or a labels file here, or press Space to measure this database."
        )
        self._stack.addWidget(EmptyState("mdi6.chart-bell-curve", tr("How often is it wrong?"), next_step))
        self._stack.addWidget(self.results)
        self.status, self.progress, self.stop = (
            label(wrap=True),
            QProgressBar(textVisible=False),
            button(tr("Cancel")),
        )
        words = column(self.status, self.progress, gap_px=6)
        self._bar = Card(row(words, self.stop, grow=words))
        self._bar.hide()
        names = "evaluate_folder", "evaluate_labels", "evaluate_database", "save_report", "evaluate"
        buttons = [ActionButton(context.actions[it], "primary" if it == names[-1] else "") for it in names]
        header = row(label(self.title, "title"), None, *buttons)
        self.setLayout(layout := column(header, self.choices, self._bar, self._stack, grow=self._stack))
        layout.setContentsMargins(16, 12, 16, 14)
        self._timer = QTimer(self, interval=_PROGRESS_INTERVAL_MS)
        self._timer.timeout.connect(self._show_step)
        self.stop.clicked.connect(self.job.cancel)
        self.job.worker.busy_changed.connect(self.changed)
        self.results.tail_clicked.connect(self._open_pairs)

    def handlers(self) -> Handlers:
        if self.job.worker.busy:
            return {"cancel": self.job.cancel}
        lists = f"{tr('Labels files')} ({' '.join(f'*{it}' for it in LIST_SUFFIXES)})"
        handlers: Handlers = {
            "evaluate": lambda: self._evaluate(self._source),
            "evaluate_database": partial(self._evaluate, ""),
            "evaluate_folder": partial(choose_path, self, tr("Evaluate a folder"), self._take),
            "evaluate_labels": partial(choose_path, self, tr("Evaluate a labels file"), self._take, lists),
            "evaluate_settings": partial(choose_path, self, tr("Use settings"), self._take, "TOML (*.toml)"),
        }
        if self.evaluation:
            handlers["save_report"] = partial(choose_path, self, tr("Save the report in"), self.save_in)
            handlers["worst_pairs"] = partial(self._open_pairs, 0, True)
        return handlers

    def enter(self) -> None:
        self.setFocus()

    def forget_erased(self) -> None:
        if not self._source:
            self.job.cancel()
        if self.evaluation and self.evaluation.outcome.settings.database:
            self.evaluation = None
            self.results.forget()
            self._stack.setCurrentIndex(0)
            self.notify(tr("Somebody was erased"), tr("Press Space to evaluate this database again."))
            self.changed.emit()

    def claim(self, mime: QMimeData) -> bool:
        paths = [Path(url.toLocalFile()) for url in mime.urls() if url.isLocalFile()]
        if len(paths) != 1 or not (paths[0].is_dir() or paths[0].suffix.lower() in (*LIST_SUFFIXES, ".toml")):
            return False
        if not self.job.worker.busy:
            self._take(paths[0])
        return True

    def receive(self, arrivals: list[Arrival]) -> None:
        self.notify(tr("Not evaluated"), tr("Drop the photos’ folder, or a labels file that lists them."))

    def notify(self, headline: str, detail: str) -> None:
        if not self.job.worker.busy:
            self._say(f"{headline}. {detail}")

    def save_in(self, parent_folder: Path) -> None:
        def done(report: Path) -> None:
            text = tr("Saved {report}, with the scores and figures beside it. They are not encrypted.")
            self._say(text.format(report=clean_text(str(report))))

        if self.evaluation:
            folder = unused_dated_path(parent_folder, "crease-evaluation")
            shown = self.evaluation.with_pictures(self.choices.pictures.isChecked())
            self._start(partial(save, shown, folder, self._report), done)

    def _take(self, path: Path) -> None:
        def adopt(settings: Settings) -> None:
            self.choices.adopt(settings)
            self._source = "" if settings.database else settings.source or self._source
            text = tr("Using the settings of {file}. Press Space to evaluate {source}.")
            self._say(text.format(file=clean_text(path.name), source=self._source_name()))

        if path.suffix.lower() == ".toml":
            self._start(partial(refusing()(read_settings), path), adopt)
        else:
            self._evaluate(str(path))

    def _source_name(self) -> str:
        return clean_text(str(Path(*Path(self._source).parts[-2:]))) if self._source else tr("this database")

    def _evaluate(self, source: str) -> None:
        self._source, desk = source, self.context.desk
        usual = (
            Settings(source, finder=desk.parameters.finder)
            if source
            else Settings(database=str(desk.database.path))
        )
        try:
            settings = self.choices.settings(usual)
        except RefusedError as error:
            self._complain(error)
            return

        def work() -> tuple[Evaluation, list[Section]]:
            evaluation = evaluate(settings, self._report, None if source else desk)
            return evaluation, lay_out(evaluation.outcome)

        self._start(work, self._show)

    def _start(self, work: Callable[[], T], on_done: Callable[[T], object]) -> None:
        self._step = "Starting", 0, 0
        self._show_step()
        self._say(self.status.text(), working=True)
        self.job.start(work, on_done, self._complain)

    def _report(self, step: str, done: int, total: int) -> None:
        self._step = step, done, total
        self.job.report(done, total)

    def _show_step(self) -> None:
        step, done, total = self._step
        text = tr("{verb}: {done:,} of {total:,}") if total else "{verb}…"
        self.status.setText(text.format(verb=tr(step), done=done, total=total))
        self.progress.setMaximum(total)
        self.progress.setValue(done)

    def _say(self, text: str, *, working: bool = False) -> None:
        if working:
            self._timer.start()
        else:
            self._timer.stop()
        self.status.setText(text)
        self.progress.setVisible(working)
        self.stop.setVisible(working)
        self.choices.setEnabled(not working)
        self._bar.show()

    def _show(self, finished: tuple[Evaluation, list[Section]]) -> None:
        self.evaluation, sections = finished
        outcome = self.evaluation.outcome
        self._say(" ".join([tr("Evaluated {source}.").format(source=self._source_name()), *remarks(outcome)]))
        self.results.show_outcome(outcome, sections)
        self._stack.setCurrentWidget(self.results)

    def _complain(self, error: BaseException) -> None:
        cause = tr("Cancelled.") if isinstance(error, CancelledError) else explain(error)
        self._say(
            f"{cause} {tr('The figures below are those of the run before.')}" if self.evaluation else cause
        )

    def _open_pairs(self, system: int, same_hand: bool) -> None:
        if self.evaluation:
            WorstPairs(self.window(), self._loader, self.evaluation, system, same_hand).open()
