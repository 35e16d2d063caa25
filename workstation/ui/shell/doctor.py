"""The findings of `crease doctor`, in the window."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QGridLayout, QWidget

from workstation.support.translation import tr
from workstation.ui.background.workers import Worker
from workstation.ui.startup.qt_check import check_qt
from workstation.ui.widgets.dialogs import Sheet
from workstation.ui.widgets.faults import explain
from workstation.ui.widgets.parts import Icon, Tone, button, label
from workstation.workflows.desk import Desk
from workstation.workflows.maintenance import doctor

_LOOKS: dict[str, tuple[str, Tone]] = {
    "ok": ("check-circle", "good"),
    "note": ("information", "warn"),
    "problem": ("alert-octagon", "bad"),
}


class DoctorDialog(Sheet):
    def __init__(self, window: QWidget, desk: Desk) -> None:
        super().__init__(window, tr("Doctor"))
        self.lines: list[str] = []
        self._grid = QGridLayout()
        self._grid.setSpacing(12)
        self._grid.setColumnStretch(3, 1)
        self.status = label(tr("Checking…"), "muted", wrap=True)
        self.copy = button(tr("&Copy"))
        self.copy.clicked.connect(lambda: QApplication.clipboard().setText("\n".join(self.lines)))
        self.lay_out(self._grid, None, aside=(self.status, self.copy))
        self.dismiss.setDefault(True)
        self.resize(720, 420)
        # The window's, so that closing this dialog need not wait for a slow driver.
        worker = self._worker = Worker(window)
        checks = doctor.checks(check_qt, partial(doctor.check_open_database, desk))
        for part, check in checks.items():
            worker.submit(partial(doctor.examine, check), partial(self._add, part), self._complain)

    def done(self, result: int) -> None:
        self._worker.drop()
        super().done(result)

    def _add(self, part: str, health: doctor.Health) -> None:
        icon, tone = _LOOKS[health.state]
        finding = label(health.text, wrap=True)
        finding.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        cells = Icon(icon, 20, tone), label(part, "strong"), label(health.word, "muted"), finding
        for place, cell in enumerate(cells):
            self._grid.addWidget(cell, len(self.lines), place)
        self.lines.append(health.line(part))
        if not self._worker.busy:
            self.status.clear()

    def _complain(self, error: BaseException) -> None:
        self.status.setText(explain(error))
