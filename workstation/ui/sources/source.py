"""What Space takes a sample from while no camera is chosen, and its state in the sidebar."""

from collections.abc import Callable

from PySide6.QtWidgets import QProgressBar, QWidget

from workstation.support.translation import tr
from workstation.ui.background.workers import OnError, Worker
from workstation.ui.sources.camera_choice import CameraChoice
from workstation.ui.sources.photos import Arrival
from workstation.ui.widgets.parts import column, label


class Source(QWidget):
    has_settings = False
    drawn_camera: CameraChoice | None = None

    def __init__(self, title: str, verb: str) -> None:
        super().__init__()
        self.title = title  # in the list of sources
        self.verb = verb  # names the main action
        self.worker = Worker(self)
        self.status = label(role="caption", wrap=True)
        self.progress = QProgressBar(textVisible=False, maximum=0)
        self.progress.hide()
        self.body = column(self.status, self.progress, gap_px=6)
        self.setLayout(self.body)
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
