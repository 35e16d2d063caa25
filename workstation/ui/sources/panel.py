"""The foot of the sidebar: the choice between the scanner and the cameras, and the sign of one that is on."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QComboBox

from workstation.support.translation import tr
from workstation.ui.actions import Actions, Handlers
from workstation.ui.background.workers import Worker
from workstation.ui.sources.camera import CameraSource
from workstation.ui.sources.camera_choice import CameraChoice, plugged_cameras, remember_camera
from workstation.ui.sources.photos import video_patterns
from workstation.ui.sources.source import Source
from workstation.ui.text import plain_tooltip
from workstation.ui.widgets.dialogs import choose_path
from workstation.ui.widgets.faults import explain
from workstation.ui.widgets.parts import Card, Choice, Icon, ToolButton, button, column, holding, label, row

FIRST_LOOK_MS = 300  # after the window is up
LOOK_MS = 3000  # for cameras that were plugged in or out


class _SourceChoice(Choice):
    opening = Signal()

    def __init__(self) -> None:
        super().__init__(tr("Where samples come from"))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)

    def showPopup(self) -> None:
        self.opening.emit()
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + self.height())
        super().showPopup()


class SourcePanel(Card):
    changed = Signal()  # `handlers` has a new answer

    def __init__(self, source: Source, camera: CameraSource, actions: Actions, *, remembers: bool) -> None:
        self.choice = _SourceChoice()
        self.sign = holding(
            row(Icon("record-circle", 18, "bad"), label(tr("Camera on"), "sign"), None, gap_px=4)
        )
        self.note = label(role="caption", wrap=True)
        self.switch = button("")
        self.offer = button(tr("Use the camera"))
        self.settings = ToolButton.of(actions["scanner"])
        top = row(self.choice, self.settings, gap_px=2, grow=self.choice)
        super().__init__(column(top, self.sign, self.note, source, self.switch, self.offer, gap_px=6))
        self._source = source
        self._camera = camera
        self._remembers = remembers
        self._plugged: list[CameraChoice] = []
        self._listed: list[CameraChoice | None] = []
        self._problem = ""
        self._looker = Worker(self)
        self._looking = QTimer(self)
        self._looking.timeout.connect(self._look)
        self._looking.start(FIRST_LOOK_MS)
        for shortcut in (self.switch, self.offer):
            shortcut.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            shortcut.setEnabled(actions["camera"].isEnabled())
            actions["camera"].enabledChanged.connect(shortcut.setEnabled)
        self.offer.clicked.connect(lambda: self._choose(self._plugged[0]))
        self.switch.setToolTip(actions["camera"].toolTip())
        self.switch.clicked.connect(actions["camera"].trigger)
        actions["source"].enabledChanged.connect(self.choice.setEnabled)
        self.choice.opening.connect(self._look)
        self.choice.activated.connect(self._take_choice)
        camera.changed.connect(self._show)
        self._show()

    def handlers(self) -> Handlers:
        camera = self._camera
        handlers: Handlers = {"source": self.choice.showPopup}
        if camera.user:
            handlers["play_video"] = self._ask_video
            if camera.chosen:
                handlers["camera"] = camera.turn_off if camera.is_on else camera.turn_on
            elif self._cameras:
                handlers["camera"] = lambda: self._choose(self._cameras[0])
        return handlers

    @property
    def _cameras(self) -> list[CameraChoice]:
        return [*filter(None, [self._source.drawn_camera]), *self._plugged]

    def _look(self) -> None:
        self._looking.start(LOOK_MS)
        if not self._looker.busy:
            self._looker.submit(plugged_cameras, self._show_plugged, self._complain)

    def _show_plugged(self, plugged: list[CameraChoice]) -> None:
        if plugged != self._plugged or self._problem:
            self._plugged = plugged
            self._problem = ""
            self._show()
            self.changed.emit()

    def _complain(self, error: BaseException) -> None:
        self._looking.stop()  # until the list is opened
        self._problem = explain(error)
        self._show()

    def _take_choice(self, place: int) -> None:
        if place < len(self._listed):
            self._choose(self._listed[place])
        else:
            self._show()
            self._ask_video()

    def _ask_video(self) -> None:
        title = tr("Play a video as the camera")
        choose_path(
            self.window(), title, lambda path: self._choose(CameraChoice.of_video(path)), video_patterns()
        )

    def _choose(self, choice: CameraChoice | None) -> None:
        if self._remembers:
            remember_camera(choice)
        self._camera.choose(choice)

    def _show(self) -> None:
        camera = self._camera
        self._list_choices()
        self._source.setVisible(camera.chosen is None)
        self.settings.setVisible(camera.chosen is None and self._source.has_settings)
        self.sign.setVisible(camera.is_lit)
        is_off = camera.chosen is not None and not camera.is_lit
        self.note.setText(self._problem or (tr("The camera is off.") if is_off else ""))
        self.note.setVisible(bool(self.note.text()))
        if camera.chosen:
            self.switch.setText(tr("Turn it off") if camera.is_on else tr("Turn it on"))
        else:
            self.switch.setText(tr("Drawn camera"))
        self.switch.setVisible(bool(camera.chosen or self._source.drawn_camera))
        self.offer.setVisible(bool(self._plugged) and (camera.chosen is None or camera.chosen.is_drawn))

    def _list_choices(self) -> None:
        """The chosen one stays listed while it is unplugged."""
        chosen = self._camera.chosen
        listed = list(dict.fromkeys([None, *self._cameras, chosen]))
        if listed != self._listed:
            self._listed = listed
            self.choice.clear()
            self.choice.addItems([it.title if it else self._source.title for it in listed])
            self.choice.addItem(tr("Play a video…"))
            if self.choice.view().isVisible():
                self.choice.showPopup()  # at its new height
        self.choice.setCurrentIndex(listed.index(chosen))
        self.choice.setToolTip(plain_tooltip(self.choice.currentText()))
