"""The optional sound of a verdict. A sound device that is missing or hangs holds nothing up."""

from threading import Thread

from PySide6.QtCore import QObject, Signal

from workstation.support import tunes
from workstation.support.tunes import Tune

MOST_AT_ONCE = 3  # more are under way only if the device hangs
CLOSING_WAIT_S = 1.0


class Sounds(QObject):
    changed = Signal()  # it was turned on or off
    played = Signal(bool)  # whether there was a device

    def __init__(self, parent: QObject, *, is_on: bool) -> None:
        super().__init__(parent)
        self.is_on = is_on
        self._is_closed = False
        self._playing: list[Thread] = []

    def turn(self) -> None:
        """Turning it on plays a tune, so that the operator can set the volume."""
        self.is_on = not self.is_on
        self.changed.emit()
        self.play("accepted")

    def play(self, tune: Tune) -> None:
        self._playing = [thread for thread in self._playing if thread.is_alive()]
        if self.is_on and not self._is_closed and len(self._playing) < MOST_AT_ONCE:
            # Not on a Worker, which the window waits for as it closes.
            thread = Thread(target=self._play, args=(tune,), daemon=True)
            self._playing.append(thread)
            thread.start()

    def close(self) -> None:
        self._is_closed = True
        for thread in self._playing:
            thread.join(CLOSING_WAIT_S)

    def _play(self, tune: Tune) -> None:
        has_device = tunes.play(tune)
        if not self._is_closed:
            self.played.emit(has_device)
