"""The page list, the finder, the size of the gallery and the source of samples."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QLabel

from workstation.support.translation import tr
from workstation.ui.actions import Actions
from workstation.ui.shell.finder_panel import FinderPanel
from workstation.ui.sources.panel import SourcePanel
from workstation.ui.theme import app_icon
from workstation.ui.widgets.parts import ActionButton, button, column, label, row

WIDTH_PX = 184


class Sidebar(QFrame):
    def __init__(self, source: SourcePanel, finder: FinderPanel, actions: Actions) -> None:
        super().__init__()
        logo = QLabel(pixmap=app_icon().pixmap(32, 32))
        brand = row(logo, label("Crease", "headline"), None)
        brand.setContentsMargins(8, 2, 0, 10)
        self._pages = column(gap_px=2)
        self.gallery = label(role="caption", wrap=True, centred=True)
        self.operator = button("", "quiet")
        self.operator.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.operator.setToolTip(actions["operator"].toolTip())
        self.operator.clicked.connect(actions["operator"].trigger)
        self.backup_due = button(tr("A backup is due"), "notice")
        self.backup_due.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.backup_due.setToolTip(actions["backup"].toolTip())
        self.backup_due.clicked.connect(actions["backup"].trigger)
        self.backup_due.hide()
        status = column(self.gallery, self.operator, gap_px=0)
        actions["study"].setIconText(tr("Study"))
        self.study = ActionButton(actions["study"], "page")
        layout = column(brand, self._pages, self.study, None, self.backup_due, finder, source, status)
        self.setLayout(layout)
        layout.setContentsMargins(10, 14, 10, 12)
        self.setFixedWidth(WIDTH_PX)

    def show_operator(self, name: str) -> None:
        text = tr("Operator: {name}").format(name=name)
        shown = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, WIDTH_PX - 40)
        self.operator.setText(shown.replace("&", "&&"))

    def add_page(self, action: QAction) -> ActionButton:
        self._pages.addWidget(added := ActionButton(action, "page"))
        return added
