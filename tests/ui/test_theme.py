import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from workstation.ui import theme
from workstation.ui.instruments.instrument import Instrument

pytestmark = pytest.mark.slow


def luminance(colour):
    levels = np.array(QColor(colour).getRgbF()[:3])
    linear = np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


@pytest.mark.parametrize("colours", [theme.LIGHT, theme.DARK])
def test_text_has_the_contrast_of_wcag_aa(colours):
    pairs = [(ink, ground) for ink in ("text", "muted", "bad") for ground in ("window", "card", "well")]
    pairs += [(tone, f"{tone}_soft") for tone in ("accent", "good", "warn", "bad")] + [
        ("on_accent", "accent")
    ]
    for pair in pairs:
        darker, lighter = sorted(luminance(getattr(colours, name)) for name in pair)
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, pair


def test_plots_follow_a_change_of_the_system_theme(qapp, qtbot):
    theme.follow_system(qapp)
    qtbot.addWidget(plot := Instrument(""))
    for scheme, colours in ((Qt.ColorScheme.Dark, theme.DARK), (Qt.ColorScheme.Light, theme.LIGHT)):
        qapp.styleHints().colorSchemeChanged.emit(scheme)
        assert plot.backgroundBrush().color().name() == colours.card
