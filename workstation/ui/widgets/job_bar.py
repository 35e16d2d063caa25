"""A strip that runs one long job at a time, and then says how it went."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QProgressBar

from workstation.support.progress import Pace
from workstation.support.translation import tr
from workstation.ui.background.job import CancelledError, Job
from workstation.ui.background.workers import OnError
from workstation.ui.widgets.faults import explain
from workstation.ui.widgets.parts import Card, button, column, label, row

T = TypeVar("T")
Reply = tuple[str, Callable[[], object]]  # a button's text and what it does
MOST_REPLIES = 3


class JobBar(Card):
    ended = Signal()

    def __init__(self) -> None:
        status = label(wrap=True)
        progress = QProgressBar(textVisible=False)
        buttons = [button("") for _ in range(MOST_REPLIES)]
        words = column(status, progress, gap_px=6)
        super().__init__(row(words, *buttons, grow=words))
        self.status = status
        self.progress = progress
        self.buttons = buttons
        self.job = Job(self)
        self._verb = ""
        self._pace = Pace()
        self._replies: tuple[Reply, ...] = ()
        for number, each in enumerate(buttons):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            each.clicked.connect(lambda _, number=number: self._replies[number][1]())
        self.job.progressed.connect(self._show_progress)
        self.hide()

    @property
    def busy(self) -> bool:
        return self.job.worker.busy

    def run(
        self,
        verb: str,
        work: Callable[[], T],
        on_done: Callable[[T], object],
        on_error: OnError | None = None,
        *,
        can_cancel: bool = True,
    ) -> None:
        self._verb = verb
        self._pace = Pace()
        self.job.start(work, on_done, on_error or self.complain)
        self.progress.setMaximum(0)
        self.say(f"{verb}…", *([(tr("Cancel"), self.job.cancel)] if can_cancel else []))

    def report(self, text: str, *replies: Reply) -> None:
        self.say(text, *replies, (tr("Close"), self.dismiss))
        self.ended.emit()

    def complain(self, error: BaseException) -> None:
        self.report(tr("Cancelled.") if isinstance(error, CancelledError) else explain(error))

    def dismiss(self) -> None:
        self.status.clear()
        self._replies = ()
        self.hide()

    def say(self, text: str, *replies: Reply) -> None:
        self._replies = replies
        self.status.setText(text)
        self.progress.setVisible(self.busy)
        for number, each in enumerate(self.buttons):
            each.setVisible(number < len(replies))
        for each, (title, _) in zip(self.buttons, replies, strict=False):
            each.setText(title)
        self.show()

    def _show_progress(self, done: int, total: int, step: str) -> None:
        text = tr("{verb}: {done:,} of {total:,}") if total else "{verb}…"
        text = text.format(verb=step or self._verb, done=done, total=total)
        left_s = self._pace.seconds_left(done, total)
        self.status.setText(text if left_s is None else f"{text}, {_time_left(left_s)}")
        self.progress.setMaximum(total)
        self.progress.setValue(done)


def _time_left(seconds: float) -> str:
    if seconds < 90:
        return tr("about %n s left", "", max(1, round(seconds)))
    return tr("about %n min left", "", round(seconds / 60))
