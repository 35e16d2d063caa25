"""Whatever a verdict says fits its placard."""

import pytest

from workstation.ui.desk.placard import Placard
from workstation.ui.widgets.parts import Banner

NAMES = [
    "Li Na",
    "María de los Ángeles Fernández de Córdoba y Álvarez de Toledo",
    "Wolfeschlegelsteinhausenbergerdorff" * 3,
    "Константин Александрович Преображенский",
    "عبد الرحمن بن محمد بن خلدون الحضرمي",
    "欧阳娜娜" * 6,
    "<b>Ann</b> & Bo",
]


@pytest.fixture
def arranged(qtbot):
    def arrange(headline, size_px=(816, 260), detail="Already checked in at 09:12."):
        banner = Banner()
        placard = Placard(banner)
        qtbot.addWidget(placard)
        placard.resize(*size_px)
        banner.say("good", "check-circle", headline, detail)
        return placard.arrangement()

    return arrange


@pytest.mark.parametrize("size_px", [(816, 170), (816, 260), (1220, 400)])
@pytest.mark.parametrize("name", NAMES)
def test_any_name_fits_whole_and_does_not_shrink_the_verdict(arranged, name, size_px):
    parts = arranged(f"Match: 0412\n{name}", size_px)
    blocks = parts.verdict, parts.name, parts.detail
    assert parts.name.layout.text() == name and parts.name.size_px >= 12
    assert max(it.needed.width() for it in blocks) <= parts.words.width()
    assert sum(it.needed.height() for it in blocks) <= parts.words.height()
    assert parts.verdict.size_px == arranged("Match: 0412\nAl", size_px).verdict.size_px


def test_an_id_with_no_spaces_is_broken_and_not_cut_off(arranged):
    parts = arranged("Match: " + "7" * 64)
    assert parts.verdict.needed.width() <= parts.words.width() and parts.verdict.size_px >= 28
