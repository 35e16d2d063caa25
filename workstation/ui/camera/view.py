"""The live picture over its instruction, or why there is none and how to get it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QStackedWidget

from workstation.support.translation import tr
from workstation.ui.actions import Actions
from workstation.ui.camera.picture import LivePicture
from workstation.ui.layouts import Layouts
from workstation.ui.sources.camera import CameraSource
from workstation.ui.widgets.instruction import Instruction
from workstation.ui.widgets.parts import Card, Icon, Tone, button, column, holding, label, row

LINE_PX = 64  # the instruction's height under the picture
LINE_LETTER_SHARE = 0.6
# On the Desk it stands beside the picture.
BESIDE_LETTER_SHARE = 0.17
PICTURE_SHARE, INSTRUCTION_SHARE = 3, 2


class LiveView(Card):
    def __init__(self, actions: Actions, layouts: Layouts) -> None:
        self.picture = LivePicture()
        self.instruction = Instruction(LINE_LETTER_SHARE)
        self.instruction.setMinimumHeight(LINE_PX)
        self._layouts = layouts
        self._live = column(self.picture, self.instruction, gap_px=4)
        self._icon = Icon("camera-off-outline", 64)
        self.headline = label(role="headline", centred=True)
        self.detail = label(role="muted", wrap=True, centred=True)
        self.switch = button("", "primary")
        self.switch.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.switch.clicked.connect(actions["camera"].trigger)
        parts = row(None, self._icon, None), self.headline, self.detail, row(None, self.switch, None)
        self._faces = QStackedWidget()
        self._faces.addWidget(holding(column(None, *parts, None)))
        self._faces.addWidget(holding(self._live))
        super().__init__(column(self._faces))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        layouts.changed.connect(self._arrange)
        self._arrange()

    def _arrange(self) -> None:
        is_desk = self._layouts.is_desk
        ways = QBoxLayout.Direction
        self._live.setDirection(ways.LeftToRight if is_desk else ways.TopToBottom)
        self._live.setStretchFactor(self.picture, PICTURE_SHARE)
        self._live.setStretchFactor(self.instruction, INSTRUCTION_SHARE if is_desk else 0)
        self.instruction.letter_share = BESIDE_LETTER_SHARE if is_desk else LINE_LETTER_SHARE

    def show_state(self, camera: CameraSource) -> None:
        self._faces.setCurrentIndex(int(camera.state == "on"))
        if camera.state == "on":
            return
        self.picture.clear()
        self.instruction.setText("")
        match camera.state:
            case "off":
                detail = tr("Space turns it on. Only the hand is kept, never the room or a face.")
                self._say("camera-off-outline", "muted", tr("The camera is off"), detail, tr("Turn it on"))
            case "ended":
                detail = tr("Space plays it again.")
                self._say("video-outline", "muted", tr("The video has ended"), detail, tr("Play it again"))
            case "failed":
                self._say("alert-octagon", "bad", tr("The camera has stopped"), camera.fault, tr("Try again"))

    def _say(self, icon: str, tone: Tone, headline: str, detail: str, offer: str) -> None:
        self._icon.set(icon, tone)
        self.headline.setText(headline)
        self.detail.setText(detail)
        self.switch.setText(offer)
