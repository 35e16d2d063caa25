"""The page list, the finder, the size of the gallery and the source of samples."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QLabel

from workstation.support.translation import tr
from workstation.ui.actions import Actions
from workstation.ui.layouts import Layouts
from workstation.ui.shell.finder_panel import FinderPanel
from workstation.ui.sources.panel import SourcePanel
from workstation.ui.theme import app_icon
from workstation.ui.widgets.parts import ActionButton, ToolButton, button, column, holding, label, row
from workstation.workflows.access.roles import is_supervisor
from workstation.workflows.desk import Desk

WIDTH_PX = 184
NAME_PX = 144


class Sidebar(QFrame):
    def __init__(self, source: SourcePanel, finder: FinderPanel, actions: Actions, layouts: Layouts) -> None:
        super().__init__()
        logo = QLabel(pixmap=app_icon().pixmap(32, 32))
        brand = row(logo, label("Crease", "headline"), None)
        brand.setContentsMargins(8, 0, 0, 6)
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
        self.role = label(role="caption", centred=True)
        self.hand_over = ToolButton.of(actions["hand_over"])
        seat = row(self.operator, self.hand_over, gap_px=0, grow=self.operator)
        status = column(self.gallery, self.role, seat, gap_px=0)
        actions["study"].setIconText(tr("Study"))
        self.study = ActionButton(actions["study"], "page")
        self.to_desk = ToolButton.of(actions["layout"])
        brand.addWidget(self.to_desk)
        self.sound = ActionButton(actions["sound"], "page")
        self.no_sound = label(tr("No sound device answers."), "error", wrap=True, centred=True)
        self.no_sound.hide()
        actions["live"].setIconText(tr("Stages"))
        self.stages = ActionButton(actions["live"], "page")
        self.to_bench = ActionButton(actions["layout"], "page")
        desk_tools = holding(column(self.stages, self.sound, self.to_bench, gap_px=2))
        foot = self.backup_due, finder, desk_tools, self.no_sound, source, status
        layout = column(brand, self._pages, self.study, None, *foot, gap_px=7)
        layouts.bench_only(self.to_desk, self.study, finder)
        layouts.desk_only(desk_tools)
        self.setLayout(layout)
        layout.setContentsMargins(10, 12, 10, 8)
        self.setFixedWidth(WIDTH_PX)

    def show_operator(self, desk: Desk) -> None:
        """Someone working alone sees no role and no handover."""
        role = tr("Supervisor") if is_supervisor(desk) else tr("Operator")
        self.role.setText(tr("{role}, signed in:").format(role=role))
        text = desk.operator if desk.has_accounts else tr("Operator: {name}").format(name=desk.operator)
        room_px = NAME_PX - (self.hand_over.sizeHint().width() if desk.has_accounts else 0)
        shown = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room_px)
        self.operator.setText(shown.replace("&", "&&"))
        for part in (self.role, self.hand_over):
            part.setVisible(desk.has_accounts)

    def add_page(self, action: QAction) -> ActionButton:
        self._pages.addWidget(added := ActionButton(action, "page"))
        return added
