"""The layout and the sound: the operator's two switches, which outlast a restart."""

from PySide6.QtCore import QObject

from workstation.support.settings import recall_setting, remember_setting
from workstation.support.translation import tr
from workstation.ui.actions import Actions, Handlers
from workstation.ui.desk.sounds import Sounds
from workstation.ui.layouts import Layouts


class Preferences(QObject):
    def __init__(self, parent: QObject, actions: Actions, *, remembers: bool) -> None:
        super().__init__(parent)
        self._actions = actions
        self._remembers = remembers
        self.layouts = Layouts(self, is_desk=remembers and recall_setting("layout") == "desk")
        self.sounds = Sounds(self, is_on=remembers and recall_setting("sound") is True)
        actions["sound"].setCheckable(True)
        self._show()

    def handlers(self) -> Handlers:
        return {"layout": self._turn_layout, "sound": self._turn_sound}

    def _turn_layout(self) -> None:
        self.layouts.turn()
        self._note("layout", "desk" if self.layouts.is_desk else "bench")

    def _turn_sound(self) -> None:
        self.sounds.turn()
        self._note("sound", self.sounds.is_on)

    def _note(self, name: str, choice: object) -> None:
        if self._remembers:
            remember_setting(name, choice)
        self._show()

    def _show(self) -> None:
        self._actions["layout"].setText(tr("Bench layout") if self.layouts.is_desk else tr("Desk layout"))
        sound = self._actions["sound"]
        sound.setData("volume-high" if self.sounds.is_on else "volume-off")
        sound.setIconText(tr("Sound on") if self.sounds.is_on else tr("Sound off"))
        sound.setChecked(self.sounds.is_on)
