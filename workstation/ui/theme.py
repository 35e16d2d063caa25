"""The light and dark palettes, and following the system from one to the other."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from importlib.resources import files
from pathlib import Path
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

RESOURCES = files("workstation.resources")


@dataclass(frozen=True)
class Colours:
    window: str
    sidebar: str
    card: str
    well: str
    border: str
    text: str
    muted: str
    disabled: str
    accent: str
    accent_soft: str
    on_accent: str
    good: str
    good_soft: str
    warn: str
    warn_soft: str
    bad: str
    bad_soft: str


# fmt: off
LIGHT = Colours(
    window="#f2f4f6", sidebar="#fbfcfc", card="#ffffff", well="#edf0f3", border="#d9dfe5",
    text="#17222b", muted="#586775", accent="#0b7075", accent_soft="#dcf0ef", on_accent="#ffffff",
    good="#1a7543", good_soft="#e6f5ec", warn="#925800", warn_soft="#fdf3df",
    bad="#b42a2a", bad_soft="#fcebea", disabled="#a0aab4",
)
DARK = Colours(
    window="#12171c", sidebar="#171d23", card="#1c242b", well="#141a20", border="#303b45",
    text="#e7edf1", muted="#9aa9b6", accent="#4fd1c5", accent_soft="#183a3c", on_accent="#062527",
    good="#62d394", good_soft="#172f25", warn="#f0b957", warn_soft="#342a17",
    bad="#ff8f87", bad_soft="#392021", disabled="#5c6a76",
)
# fmt: on

# Marks lie on photos, which look the same in either theme.
OUTLINE = "#ffffff"
AXIS = "#35e0ff"
ROI = "#ffd166"
EVIDENCE = "#a6ff8a"
CORRECTED = "#ff6ad5"
LEFT_OUT = "#e4e8ec"
GRIP_EDGE = "#10181f"


class _Theme(QObject):
    changed = Signal()
    colours = LIGHT


_theme = _Theme()


def colours() -> Colours:
    return _theme.colours


class Repaint(QObject):
    """Calls `recolour` now and after each change of theme, for as long as `owner` lives."""

    def __init__(self, owner: QObject, recolour: Callable[[Colours], object]) -> None:
        super().__init__(owner)
        self._recolour = recolour
        _theme.changed.connect(self._run)
        self._run()

    def _run(self) -> None:
        self._recolour(colours())


def app_icon() -> QIcon:
    return QIcon(str(RESOURCES / "icon.svg"))


def follow_system(app: QApplication) -> None:
    app.setStyle("Fusion")
    app.setWindowIcon(app_icon())
    font = app.font()
    font.setPointSizeF(max(font.pointSizeF(), 10))
    app.setFont(font)
    app.styleHints().colorSchemeChanged.connect(lambda scheme: apply(app, scheme))
    apply(app, app.styleHints().colorScheme())


def apply(app: QApplication, scheme: Qt.ColorScheme) -> None:
    new = _theme.colours = DARK if scheme == Qt.ColorScheme.Dark else LIGHT
    app.setPalette(_palette(new))
    folder = Path(str(RESOURCES)).as_posix()  # a style sheet takes a backslash for an escape
    names = asdict(new) | {"scheme": "dark" if new is DARK else "light", "resources": folder}
    app.setStyleSheet(Template((RESOURCES / "style.qss").read_text("utf-8")).substitute(names))
    _theme.changed.emit()


def _palette(new: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(new.card), QColor(new.window))
    for colour, roles in (
        (new.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (new.card, (role.Base, role.ToolTipBase)),
        (new.accent, (role.Highlight, role.Accent, role.Link)),
        (new.on_accent, (role.HighlightedText,)),
        (new.muted, (role.PlaceholderText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(new.disabled))
    return palette
