"""The small parts that pages are built from."""

from functools import partial
from typing import Literal, TypeVar

import numpy as np
from PySide6.QtCore import QMargins, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QColor,
    QFont,
    QFontMetrics,
    QImage,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QStackedWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from workstation.detection.geometry import Array
from workstation.ui.icons import BUTTON_PX, button_icon, paint_icon
from workstation.ui.text import plain_tooltip
from workstation.ui.theme import Colours, Repaint, colours
from workstation.ui.widgets.painted_text import PaintedText

GAP_PX = 10
CAPTION_PX = 12
CARD_MARGINS = QMargins(12, 10, 12, 12)
Tone = Literal["muted", "accent", "good", "warn", "bad"]
Part = QWidget | QLayout | None  # None is stretchable space
_Box = TypeVar("_Box", bound=QBoxLayout)


def _filled(box: _Box, parts: tuple[Part, ...], gap_px: int, grow: Part) -> _Box:
    box.setContentsMargins(0, 0, 0, 0)
    box.setSpacing(gap_px)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part, int(part is grow))
        else:
            box.addWidget(part, int(part is grow))
    return box


def row(*parts: Part, gap_px: int = GAP_PX, grow: Part = None) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, gap_px, grow)


def column(*parts: Part, gap_px: int = GAP_PX, grow: Part = None) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, gap_px, grow)


def label(text: str = "", role: str = "", *, wrap: bool = False, centred: bool = False) -> QLabel:
    """Always plain text. The roles are those of the style sheet."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    if wrap:
        made.setMinimumWidth(1)  # or one long word, such as a path, would widen the window
    if centred:
        made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return made


class Caption(PaintedText):
    """Small words that may change at every step of a drag."""

    def __init__(self, *, role: Literal["muted", "strong"] = "muted", lines: int = 1) -> None:
        super().__init__()
        self._is_strong = role == "strong"
        self._font = QFont(self.font())
        self._font.setPixelSize(CAPTION_PX)
        self._font.setBold(self._is_strong)
        self._metrics = QFontMetrics(self._font)
        self.set_lines(lines)

    def set_lines(self, count: int) -> None:
        self._lines = count
        self.setFixedHeight(count * self._metrics.lineSpacing() + 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        fitting = self._metrics.elidedText(
            self._text, Qt.TextElideMode.ElideRight, self._lines * self.width()
        )
        with QPainter(self) as painter:
            painter.setFont(self._font)
            painter.setPen(QColor(colours().text if self._is_strong else colours().muted))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap, fitting)


def button(text: str, role: str = "") -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    made.setProperty("role", role)
    return made


class ActionButton(QPushButton):
    """Mirrors an action. It takes no focus, since the action has a key."""

    def __init__(self, action: QAction, role: str = "") -> None:
        super().__init__()
        self._action = action
        self._count = ""
        self.setProperty("role", role)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setCheckable(action.isCheckable())
        self.setIconSize(QSize(BUTTON_PX, BUTTON_PX))
        self.clicked.connect(action.trigger)
        action.changed.connect(self._mirror)
        Repaint(self, lambda _: self._mirror())

    def nextCheckState(self) -> None:
        """The action decides."""

    def show_count(self, count: int) -> None:
        self._count = f"  ({count:,})" if count else ""
        self._mirror()

    def _mirror(self) -> None:
        action = self._action
        now = colours()
        self.setText(f" {action.iconText()}{self._count}")
        self.setToolTip(action.toolTip())
        self.setEnabled(action.isEnabled())
        self.setChecked(action.isChecked())
        ink = now.on_accent if self.property("role") == "primary" else now.muted
        self.setIcon(button_icon(action.data(), ink, now.disabled, now.accent))


class ToolButton(QToolButton):
    """An icon alone. Its tooltip has the words."""

    def __init__(self, icon: str, name: str) -> None:
        super().__init__(autoRaise=True)
        self.setIconSize(QSize(BUTTON_PX, BUTTON_PX))
        self._icon = icon
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        Repaint(self, self._recolour)

    @classmethod
    def of(cls, action: QAction) -> "ToolButton":
        made = cls(action.data(), action.iconText())
        made.setToolTip(action.toolTip())
        made.clicked.connect(action.trigger)
        made.setEnabled(action.isEnabled())
        action.enabledChanged.connect(made.setEnabled)
        return made

    def _recolour(self, now: Colours) -> None:
        self.setIcon(button_icon(self._icon, now.text, now.border, now.text))


class Choice(QComboBox):
    """It changes only on purpose, not under a passing wheel."""

    def __init__(self, name: str, hint: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setToolTip(plain_tooltip(hint or name))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # or a click would take the page's bare keys away
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Tabs(QStackedWidget):
    """Views of which one is on show, and a button for each."""

    def __init__(self, views: dict[str, QWidget]) -> None:
        super().__init__()
        self.buttons = [button(title, "tab") for title in views]
        for tab, view in zip(self.buttons, views.values(), strict=True):
            self.addWidget(view)
            tab.setCheckable(True)
            tab.setAutoExclusive(True)
            tab.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            tab.clicked.connect(partial(self.setCurrentWidget, view))
        self.buttons[0].setChecked(True)
        self.currentChanged.connect(self._mark)

    def turn(self) -> None:
        self.setCurrentIndex((self.currentIndex() + 1) % self.count())

    def _mark(self, place: int) -> None:
        self.buttons[place].setChecked(True)


def holding(layout: QLayout) -> QWidget:
    (widget := QWidget()).setLayout(layout)
    return widget


class Icon(QWidget):
    def __init__(self, name: str, size_px: int, tone: Tone = "muted") -> None:
        super().__init__()
        self.setFixedSize(size_px, size_px)
        self.set(name, tone)

    def set(self, name: str, tone: Tone) -> None:
        self.name = name
        self._tone = tone
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_icon(painter, self.rect(), self.name, getattr(colours(), self._tone))


class Card(QFrame):
    def __init__(self, content: QLayout) -> None:
        super().__init__()
        content.setContentsMargins(CARD_MARGINS)
        self.setLayout(content)


class Banner(QFrame):
    """A verdict or a state: an icon, a few words, and the reason or the next step."""

    said = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.icon = Icon("information-outline", 30)
        self.headline = label(role="headline", wrap=True)
        self.detail = label(wrap=True)
        words = column(self.headline, self.detail, None, gap_px=3)
        self.setLayout(layout := row(column(self.icon, None), words, grow=words))
        layout.setContentsMargins(12, 12, 12, 10)
        self.setMinimumHeight(92)
        self._holds_still = False

    def hold_still(self, height_px: int) -> None:
        """From now on it only grows, so that the buttons below it stay under the pointer."""
        self._holds_still = True
        self.setMinimumHeight(height_px)

    def say(self, tone: Tone, icon: str, headline: str, detail: str) -> None:
        self.icon.set(icon, tone)
        self.headline.setText(headline)
        self.detail.setText(detail)
        self.setAccessibleName(f"{headline}. {detail}")
        if self._holds_still and self.isVisible():
            self.setMinimumHeight(max(self.minimumHeight(), self.heightForWidth(self.width())))
        self.setProperty("tone", tone)
        self.style().polish(self)
        self.update()
        self.said.emit()


class EmptyState(QWidget):
    def __init__(self, icon: str, headline: str, next_step: str) -> None:
        super().__init__()
        self.next_step = label(next_step, "muted", wrap=True, centred=True)
        picture = row(None, Icon(icon, 64, "accent"), None)
        self.setLayout(column(None, picture, label(headline, "headline", centred=True), self.next_step, None))


def as_image(pixels: Array) -> QImage:
    """Shares the memory of contiguous grey or RGB pixels, which the caller must keep."""
    kind = QImage.Format.Format_Grayscale8 if pixels.ndim == 2 else QImage.Format.Format_RGB888
    return QImage(pixels.data, pixels.shape[1], pixels.shape[0], pixels.strides[0], kind)


class Thumbnail(QWidget):
    """A small picture, whole and centred in a rounded well."""

    def __init__(self, placeholder: str = "") -> None:
        super().__init__()
        self.pixels: Array | None = None
        self._placeholder = placeholder
        self.setMinimumSize(36, 36)

    def set_pixels(self, pixels: Array | None) -> None:
        self.pixels = None if pixels is None else np.ascontiguousarray(pixels)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        place = QRectF(self.rect())
        if self.pixels is not None:
            size = as_image(self.pixels).size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
            centre = place.center()
            place.setSize(size.toSizeF())
            place.moveCenter(centre)
        rounded = QPainterPath()
        rounded.addRoundedRect(place, 6, 6)
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            if self.pixels is None:
                painter.fillPath(rounded, QColor(colours().well))
                painter.setPen(QColor(colours().muted))
                painter.drawText(place, Qt.AlignmentFlag.AlignCenter, self._placeholder)
            else:
                painter.setClipPath(rounded)
                painter.drawImage(place, as_image(self.pixels))
