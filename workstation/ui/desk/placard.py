"""A banner's message, to be read from two metres: an icon, the verdict, and under it the name."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRect, QRectF, QSizeF
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from workstation.ui.icons import paint_icon
from workstation.ui.theme import colours
from workstation.ui.widgets.lettering import LEFT, Lettering, fitted
from workstation.ui.widgets.parts import Banner

CORNER_PX = 10
MARGIN_PX = 14
GAP_PX = 6  # above the detail
ICON_STEP_PX = 16  # each size of an icon stays in memory
# Of the height within the margins:
ICON_SHARE = 0.75
VERDICT_LETTER_SHARE = 0.42
PROMPT_LETTER_SHARE = 0.3
NAME_LETTER_SHARE = 0.3
DETAIL_SHARE = 0.55
# Of the width:
ICON_WIDTH_SHARE = 0.16
DETAIL_LETTER_SHARE = 0.021
VERDICT_SHARE = 0.6  # of the height that it shares with a name


@dataclass(frozen=True)
class Arrangement:
    icon: QRect
    words: QRectF
    verdict: Lettering
    name: Lettering
    detail: Lettering


class Placard(QWidget):
    """It takes the room that it is given, so no message moves anything else."""

    def __init__(self, banner: Banner) -> None:
        super().__init__()
        self._banner = banner
        self._shows_detail = True
        banner.said.connect(self._follow_banner)
        self._follow_banner()

    def show_detail(self, is_shown: bool) -> None:
        self._shows_detail = is_shown
        self.update()

    def _follow_banner(self) -> None:
        self.setAccessibleName(self._banner.accessibleName())
        self.update()

    @property
    def _is_verdict(self) -> bool:
        return self._banner.property("tone") in ("good", "warn", "bad")

    def arrangement(self) -> Arrangement:
        inside = self.rect().adjusted(MARGIN_PX, MARGIN_PX, -MARGIN_PX, -MARGIN_PX)
        height_px = inside.height()
        icon_room_px = min(ICON_SHARE * height_px, ICON_WIDTH_SHARE * inside.width())
        icon_px = ICON_STEP_PX * max(1, int(icon_room_px / ICON_STEP_PX))
        icon = QRect(inside.left() + MARGIN_PX, inside.center().y() - icon_px // 2, icon_px, icon_px)
        words = QRectF(inside)
        words.setLeft(icon.right() + 2 * MARGIN_PX)

        def fit(text: str, weight: QFont.Weight, room_px: float, largest_px: float) -> Lettering:
            font = QFont(self.font())
            font.setWeight(weight)
            return fitted(text, font, QSizeF(words.width(), room_px), largest_px, LEFT)

        verdict_text, _, name_text = self._banner.headline.text().partition("\n")
        detail_text = self._banner.detail.text() if self._shows_detail else ""
        detail_letter_px = DETAIL_LETTER_SHARE * self.width()
        detail = fit(detail_text, QFont.Weight.Normal, DETAIL_SHARE * height_px, detail_letter_px)
        left_px = height_px - detail.needed.height() - GAP_PX
        verdict_room_px = VERDICT_SHARE * left_px if name_text else left_px
        letter_share = VERDICT_LETTER_SHARE if self._is_verdict else PROMPT_LETTER_SHARE
        verdict = fit(verdict_text, QFont.Weight.Bold, verdict_room_px, letter_share * height_px)
        left_px -= verdict.needed.height()
        name = fit(name_text, QFont.Weight.Normal, left_px, NAME_LETTER_SHARE * height_px)
        return Arrangement(icon, words, verdict, name, detail)

    def paintEvent(self, event: QPaintEvent) -> None:
        now = colours()
        tone = self._banner.property("tone") or "muted"
        strong = getattr(now, tone)
        is_filled = self._is_verdict
        arranged = self.arrangement()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(strong if is_filled else now.border))
            painter.setBrush(QColor(strong if is_filled else now.card))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), CORNER_PX, CORNER_PX)
            paint_icon(painter, arranged.icon, self._banner.icon.name, now.on_accent if is_filled else strong)
            painter.setPen(QColor(now.on_accent if is_filled else now.text))
            _paint_words(painter, arranged)


def _paint_words(painter: QPainter, arranged: Arrangement) -> None:
    blocks = (arranged.verdict, 0), (arranged.name, GAP_PX), (arranged.detail, 0)
    needed_px = sum(lettering.needed.height() + gap_px for lettering, gap_px in blocks)
    top_px = arranged.words.top() + max(0, arranged.words.height() - needed_px) / 2
    for lettering, gap_px in blocks:
        lettering.layout.draw(painter, QPointF(arranged.words.left(), top_px))
        top_px += lettering.needed.height() + gap_px
