"""The choices of a training export."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from workstation.support.translation import tr
from workstation.ui.widgets.dialogs import WIDTH_PX, Sheet
from workstation.ui.widgets.parts import label, row
from workstation.workflows.errors import RefusedError
from workstation.workflows.exports.annotation_export import ExportOptions
from workstation.workflows.exports.person_split import USUAL_SHARES, Split
from workstation.workflows.samples.roi_pictures import LEAST_ROI_PX, MOST_ROI_PX, ROI_PX, RoiFormat

_MOST_SEED = 2**31 - 1


class ExportDialog(Sheet):
    def __init__(self, parent: QWidget, on_options: Callable[[ExportOptions], object]) -> None:
        super().__init__(parent, tr("Export for training"))
        self._on_options = on_options
        self.side = QSpinBox(minimum=LEAST_ROI_PX, maximum=MOST_ROI_PX, value=ROI_PX)
        self.own_size = QCheckBox(tr("As large as in the image"))
        self.colour = QCheckBox(tr("In colour"))
        self.shares = QLineEdit(USUAL_SHARES)
        self.seed = QSpinBox(maximum=_MOST_SEED)
        self.problem = label(role="strong")
        self.side.setAccessibleName(tr("ROI side in pixels"))
        self.own_size.toggled.connect(self.side.setDisabled)
        form = QFormLayout(verticalSpacing=10, horizontalSpacing=14)
        form.addRow(self.side.accessibleName(), row(self.side, self.own_size, self.colour, None))
        form.addRow(tr("Train / validation / test, %"), self.shares)
        form.addRow(tr("Seed of the split"), self.seed)
        note = tr(
            "Writes the images, hand masks, ROIs, COCO keypoints and a manifest. Each person goes into "
            "one part of the split. The files are not encrypted."
        )
        self.lay_out(label(note, "muted", wrap=True), form, self.problem, confirm=tr("Export"))
        self.setMinimumWidth(WIDTH_PX + 80)
        self.side.setFocus()
        self.side.selectAll()

    def accept(self) -> None:
        try:
            split = Split.parse(self.shares.text(), self.seed.value())
        except RefusedError as error:
            self.problem.setText(str(error))
            self.shares.setFocus()
            return
        side_px = None if self.own_size.isChecked() else self.side.value()
        options = ExportOptions(RoiFormat(side_px, self.colour.isChecked()), split)
        super().accept()
        self._on_options(options)
