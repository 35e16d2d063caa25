"""The scanner as a source. Nothing here touches SANE until the operator scans or opens the settings."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal

from workstation.capture.scanner.records import Scan
from workstation.capture.scanner.scanning import Scanner, missing
from workstation.support.translation import tr
from workstation.ui.background.workers import OnError
from workstation.ui.sources.photos import Arrival
from workstation.ui.sources.scanner_choice import ScannerChoice
from workstation.ui.sources.scanner_dialog import ScannerDialog
from workstation.ui.sources.source import Source
from workstation.ui.widgets.parts import label


class ScannerSource(Source):
    has_settings = True
    _progressed = Signal(object)
    _waiting = Signal()

    def __init__(self) -> None:
        super().__init__(tr("Scanner"), tr("Scan"))
        self.name = label(role="strong", wrap=True)
        self.body.insertWidget(0, self.name)
        self._scanner = Scanner(on_wait=self._waiting.emit)
        self._cancelled = threading.Event()
        self._choice = ScannerChoice.recall()
        self._progressed.connect(self._show_progress)
        self._waiting.connect(self._show_waiting)
        self._show_choice()

    @property
    def is_ready(self) -> bool:
        return self._choice is not None and not missing()

    def set_up(self) -> None:
        dialog = ScannerDialog(self.window(), self._choice)
        dialog.chosen.connect(self._choose)
        dialog.open()

    def take(self, subject: str | None, on_done: Callable[[Arrival], object], on_error: OnError) -> None:
        choice = self._choice
        assert choice is not None
        cancelled = self._cancelled = threading.Event()

        def progress(share: float | None) -> None:
            if cancelled.is_set():  # also catches a cancel that came just before the scan began
                self._scanner.cancel()
            self._progressed.emit(share)

        def scanned(scan: Scan) -> None:
            if scan.device != choice.device:
                self._choose(replace(choice, device=scan.device))
            self.status.setText(" ".join(map(tr, scan.notes)) or tr("Ready"))
            on_done(Arrival(lambda: scan.png))

        def failed(error: BaseException) -> None:
            self.status.setText(tr("The last scan failed"))
            on_error(error)

        scan = partial(self._scanner.scan, choice.device, choice.settings, progress)
        self.worker.replace(scan, scanned, failed)
        self._show_progress(None)

    def cancel(self) -> None:
        self._cancelled.set()
        self._scanner.cancel()
        super().cancel()

    def shut_down(self) -> None:
        super().shut_down()
        self._scanner.close()

    def _choose(self, choice: ScannerChoice) -> None:
        self._choice = choice
        choice.remember()
        self._show_choice()

    def _show_choice(self) -> None:
        self.name.setText(self._choice.device.label if self._choice else "")
        self.name.setVisible(self._choice is not None)
        unchosen = tr("Space sets one up")
        self.status.setText((missing() or "") or (tr("Space scans") if self._choice else unchosen))

    def _show_waiting(self) -> None:
        if self.worker.busy:
            self.status.setText(tr("Finishing the last scan… Esc cancels"))

    def _show_progress(self, share: float | None) -> None:
        if self.worker.busy:
            self.progress.setRange(0, 0 if share is None else 100)
            self.progress.setValue(round(100 * (share or 0)))
            self.status.setText(tr("Starting… Esc cancels") if share is None else tr("Scanning… Esc cancels"))
