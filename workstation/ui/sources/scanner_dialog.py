"""Choosing a scanner and its settings. Opening this is what first touches SANE."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from workstation.capture.scanner.records import Device, Offer, Settings, scanners_among, why_no_scanner
from workstation.capture.scanner.scanning import Scanner
from workstation.support.translation import tr
from workstation.ui.background.workers import Worker
from workstation.ui.sources.scanner_choice import ScannerChoice, parse_options
from workstation.ui.sources.scanner_offer import OfferFields
from workstation.ui.widgets.dialogs import Sheet
from workstation.ui.widgets.faults import explain
from workstation.ui.widgets.parts import button, label, row


class ScannerDialog(Sheet):
    chosen = Signal(ScannerChoice)

    def __init__(self, parent: QWidget, choice: ScannerChoice | None) -> None:
        super().__init__(parent, tr("Scanner"))
        self.worker = Worker(self)
        self._scanner = Scanner()
        self._earlier = choice
        self._known = {choice.device.name: choice.device} if choice else {}
        self._asked = ""  # the name of the device that the fields belong to
        self._build()
        if choice:
            self.device_name.setText(choice.device.name)
            self.mirror.setChecked(choice.settings.mirror)
            self.options.setPlainText("\n".join(f"{k}={v}" for k, v in choice.settings.options.items()))
            self._ask_device()
        self._search(network=False)

    def _build(self) -> None:
        self.found = QComboBox()
        self.network = button(tr("Search the &network"))
        self.device_name = QLineEdit(placeholderText=tr("Or type a SANE name, as crease scanners prints it"))
        self.mirror = QCheckBox(tr("This scanner swaps &left and right"))
        self.options = QPlainTextEdit(tabChangesFocus=True, placeholderText=tr("One name=value a line"))
        self.options.setFixedHeight(64)
        self.status = label(role="muted", wrap=True)
        self.problem = label(role="error", wrap=True)
        form = QFormLayout(verticalSpacing=10, horizontalSpacing=14)
        form.setLabelAlignment(Qt.AlignmentFlag.AlignRight)
        form.addRow(tr("Scanner"), row(self.found, self.network, grow=self.found))
        form.addRow(tr("&Device name"), self.device_name)
        self.fields = OfferFields(form)
        form.addRow("", self.mirror)
        form.addRow(tr("Further &options"), self.options)
        self.lay_out(form, self.problem, None, confirm=tr("Use this scanner"), aside=(self.status,))
        self.resize(620, 500)
        self.found.activated.connect(self._pick)
        self.device_name.editingFinished.connect(self._ask_device)
        self.network.clicked.connect(lambda: self._search(network=True))
        self.worker.busy_changed.connect(
            lambda: self.status.setText(tr("Asking for scanners and settings…") if self.worker.busy else "")
        )

    def accept(self) -> None:
        self._ask_device()
        try:
            if not self._asked:
                raise ValueError(tr("Choose a scanner from the list, or type its name."))
            options = parse_options(self.options.toPlainText())
            settings = replace(self.fields.settings(), mirror=self.mirror.isChecked(), options=options)
        except ValueError as error:
            self.problem.setText(str(error))
            return
        self.chosen.emit(ScannerChoice(self._device(), settings))
        super().accept()

    def done(self, result: int) -> None:
        self._asked = self.device_name.text().strip()  # losing the focus must not ask again
        self.worker.close(interrupt=self._scanner.cancel)
        super().done(result)

    def _device(self) -> Device:
        return self._known.get(self._asked, Device(self._asked))

    def _search(self, *, network: bool) -> None:
        self.problem.clear()
        search = partial(self._scanner.devices, network=network)
        self.worker.submit(search, partial(self._list, network=network), self._complain)

    def _list(self, devices: list[Device], *, network: bool) -> None:
        self._known |= {device.name: device for device in devices}
        self.found.clear()
        self.found.setPlaceholderText(tr("Choose…") if devices else tr("None found"))
        for device in devices:
            self.found.addItem(f"{device.label} ({device.name})", device.name)
        self.found.setCurrentIndex(self.found.findData(self._asked))
        if self.device_name.text() and not network:
            return
        scanners = scanners_among(devices)
        if fault := why_no_scanner(devices, network=network):
            self.problem.setText(fault.text)
        elif len(scanners) == 1 and not self.device_name.text():
            self._pick(devices.index(scanners[0]))

    def _pick(self, index: int) -> None:
        self.device_name.setText(self.found.itemData(index))
        self._ask_device()

    def _ask_device(self) -> None:
        name = self.device_name.text().strip()
        if name == self._asked:
            return
        self._asked = name
        earlier = self._earlier
        settings = earlier.settings if earlier and earlier.device.name == name else Settings()
        self.problem.clear()
        self.found.setCurrentIndex(self.found.findData(name))
        self.fields.show(None, settings)

        def offered(offer: Offer) -> None:
            if name == self._asked:
                self.fields.show(offer, settings)

        if name:
            self.worker.submit(partial(self._scanner.offer, self._device()), offered, self._complain)

    def _complain(self, error: BaseException) -> None:
        self.problem.setText(explain(error))
