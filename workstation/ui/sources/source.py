"""What Space takes a sample from, shown as a panel at the foot of the sidebar."""

from collections.abc import Callable

from PySide6.QtWidgets import QProgressBar

from workstation.support.translation import tr
from workstation.ui.background.workers import OnError, Worker
from workstation.ui.sources.photos import Arrival
from workstation.ui.widgets.parts import Card, Icon, column, label, row


class Source(Card):
    has_settings = False

    def __init__(self, icon: str, verb: str) -> None:
        body = column(gap_px=6)
        super().__init__(body)
        self.verb = verb  # names the main action
        self.worker = Worker(self)
        self.name = label(role="strong", wrap=True)
        self.status = label(role="caption", wrap=True)
        self.progress = QProgressBar(textVisible=False, maximum=0)
        self.progress.hide()
        self.body = body
        body.addLayout(row(Icon(icon, 20, "accent"), self.name, gap_px=6, grow=self.name))
        body.addWidget(self.status)
        body.addWidget(self.progress)
        self.worker.busy_changed.connect(lambda: self.progress.setVisible(self.worker.busy))

    @property
    def is_ready(self) -> bool:
        return True

    def set_up(self) -> None:
        """Lets the operator choose, where there is a choice."""

    def take(self, subject: str | None, on_done: Callable[[Arrival], object], on_error: OnError) -> None:
        raise NotImplementedError

    def cancel(self) -> None:
        if self.worker.busy:
            self.worker.drop()
            self.status.setText(tr("Cancelled"))

    def shut_down(self) -> None:
        self.cancel()
        self.worker.close()
