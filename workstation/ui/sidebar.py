"""The page list, the finder, the size of the gallery and the source of samples."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QLabel

from workstation.ui.finder_panel import FinderPanel
from workstation.ui.sources.source import Source
from workstation.ui.theme import app_icon
from workstation.ui.widgets import ActionButton, column, label, row


class Sidebar(QFrame):
    def __init__(self, source: Source, finder: FinderPanel) -> None:
        super().__init__()
        logo = QLabel(pixmap=app_icon().pixmap(32, 32))
        brand = row(logo, label("Crease", "headline"), None)
        brand.setContentsMargins(8, 2, 0, 10)
        self._pages = column(gap_px=2)
        self.gallery = label(role="caption", wrap=True, centred=True)
        self.setLayout(layout := column(brand, self._pages, None, finder, source, self.gallery))
        layout.setContentsMargins(10, 14, 10, 12)
        self.setFixedWidth(184)

    def add_page(self, action: QAction) -> ActionButton:
        self._pages.addWidget(added := ActionButton(action, "page"))
        return added
