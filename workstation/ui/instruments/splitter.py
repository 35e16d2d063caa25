"""A splitter that comes back as it was left."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QSplitter, QWidget

from workstation.support.settings import recall_setting, remember_setting
from workstation.ui.widgets.parts import GAP_PX

_REST_MS = 300  # after a drag, before the settings are written
_SHARE_PX = 10_000  # Qt scales sizes down to the room that there is, but keeps small ones as they are


class RememberedSplitter(QSplitter):
    def __init__(
        self, name: str, orientation: Qt.Orientation, parts: Sequence[QWidget], shares: Sequence[float]
    ) -> None:
        super().__init__(orientation, childrenCollapsible=False, handleWidth=GAP_PX)
        self._setting = f"splitter_{name}"
        for part in parts:
            self.addWidget(part)
        stored = recall_setting(self._setting)
        self._shares = list(stored if _are_shares(stored, len(parts)) else shares)
        self.setSizes([round(_SHARE_PX * it / sum(self._shares)) for it in self._shares])
        self._resting = QTimer(self, singleShot=True, interval=_REST_MS)
        self._resting.timeout.connect(self._remember)
        self.splitterMoved.connect(lambda: self._resting.start())

    def _remember(self) -> None:
        """A part that is hidden, or held to a narrow width for now, keeps its share."""
        parts = [self.widget(place) for place in range(self.count())]
        is_held = [part is not None and part.width() == part.maximumWidth() for part in parts]
        sizes = [0 if held else size for held, size in zip(is_held, self.sizes(), strict=True)]
        shown = sum(share for share, size in zip(self._shares, sizes, strict=True) if size)
        pairs = zip(self._shares, sizes, strict=True)
        self._shares = [shown * size / sum(sizes) if size else share for share, size in pairs]
        remember_setting(self._setting, self._shares)


def _are_shares(stored: object, count: int) -> bool:
    if not isinstance(stored, list) or len(stored) != count:
        return False
    return all(isinstance(it, int | float) and 0 < it < _SHARE_PX for it in stored)
