"""Sets how many hands and samples a visit takes."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QSpinBox, QWidget

from workstation.support.translation import tr
from workstation.ui.widgets.dialogs import WIDTH_PX, Sheet
from workstation.ui.widgets.parts import label, row
from workstation.workflows.visits.routine import MOST_HANDS, MOST_SAMPLES_PER_HAND, Routine


class RoutineDialog(Sheet):
    chosen = Signal(Routine)

    def __init__(self, parent: QWidget, routine: Routine) -> None:
        super().__init__(parent, tr("Hands and samples"))
        self.setMinimumWidth(WIDTH_PX)
        self.both_hands = QCheckBox(tr("Take &both hands in one visit"))
        self.both_hands.setChecked(routine.hand_count == MOST_HANDS)
        self.samples = QSpinBox(minimum=1, maximum=MOST_SAMPLES_PER_HAND, value=routine.samples_per_hand)
        self.samples.setAccessibleName(tr("Samples of each hand"))
        advice = tr(
            "With both hands, either one names the person, and nobody can enroll twice by giving the other. "
            "The choice holds for everyone who uses this database."
        )
        samples = row(label(tr("Samples of each hand")), self.samples, None)
        self.lay_out(self.both_hands, samples, label(advice, "muted", wrap=True), confirm=tr("Use"))
        self.accepted.connect(self._choose)

    def _choose(self) -> None:
        self.chosen.emit(Routine(MOST_HANDS if self.both_hands.isChecked() else 1, self.samples.value()))
