"""The small window that stands in for the main one while a backup is restored."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QWidget

from workstation.support.translation import tr
from workstation.ui.background.job import CancelledError
from workstation.ui.widgets.faults import explain
from workstation.ui.widgets.job_bar import JobBar
from workstation.ui.widgets.parts import column
from workstation.workflows.access import seat
from workstation.workflows.desk import Desk
from workstation.workflows.maintenance.restoring import Restoration, accounts_remark, restore
from workstation.workflows.typed_text import clean_text


class RestoreWindow(QWidget):
    reopened = Signal(Desk, str)  # restored or as it was, and words on which

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Crease")
        self.bar = JobBar()
        self.setLayout(layout := column(self.bar))
        layout.setContentsMargins(16, 16, 16, 16)
        self.setMinimumWidth(560)
        self.show()

    def start(self, closed: Desk, backup: Path, backup_passphrase: str) -> None:
        def work() -> tuple[Desk, str]:
            path = closed.database.path
            passphrase = closed.database.passphrase
            report = self.bar.job.report
            try:
                result = restore(
                    path,
                    backup,
                    passphrase,
                    report,
                    backup_passphrase=backup_passphrase,
                    by=closed,
                )
                passphrase = result.passphrase
                words = _outcome(result)
            except Exception as error:  # whatever the cause, the operator gets the desk back
                cause = tr("Cancelled.") if isinstance(error, CancelledError) else explain(error)
                words = tr("Nothing is restored.") + f" {cause}"
            desk = Desk.open(path, passphrase, closed.parameters)
            seat.seat_as_before(desk, closed)
            return desk, words

        self.bar.run(
            tr("Restoring"),
            work,
            self._hand_over,
            lambda error: self.bar.say(explain(error), (tr("Quit"), self.close)),
        )

    def _hand_over(self, outcome: tuple[Desk, str]) -> None:
        self.reopened.emit(*outcome)
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.bar.job.cancel()
        self.bar.job.worker.close()


def _outcome(result: Restoration) -> str:
    words = [
        tr("Restored. Subjects: {0.subject_count:,}. Left out as erased: {0.erased_count:,}.").format(result)
    ]
    if result.kept:
        words.append(tr("The former database is kept as {path}.").format(path=clean_text(str(result.kept))))
    if not result.knows_erasures:
        words.append(tr("It could not be read, so anyone erased since the backup is back. Erase them again."))
    return " ".join([*words, accounts_remark(result.accounts)]).strip()
