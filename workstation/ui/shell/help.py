"""The sheet that lists every key."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QMainWindow, QScrollArea

from workstation.support.translation import tr
from workstation.ui.actions import Actions, keys_of
from workstation.ui.widgets.dialogs import Sheet
from workstation.ui.widgets.parts import column, holding, label, row

COLUMNS = 3
USUAL_SIZE = QSize(1500, 960)


def _is_listed(action: QAction) -> bool:
    return action.isVisible() and bool(keys_of(action))


class HelpSheet(Sheet):
    def __init__(self, window: QMainWindow, actions: Actions) -> None:
        super().__init__(window, tr("Keys"))
        sections = {
            title.replace("&", ""): [(keys_of(it), it.whatsThis()) for it in menu.actions() if _is_listed(it)]
            for title, menu in actions.menus.items()
        }
        sample = tr("&Sample").replace("&", "")
        daily = [(tr("Enter"), tr("Take the id, and then the consent")), *sections.pop(sample)]
        sections[tr("Handles")] = [
            (tr("Drag"), tr("Move a handle; Esc takes the drag back")),
            (tr("Arrows"), tr("Nudge the selected handle; Shift goes further")),
            (tr("Right click"), tr("Rename, leave out or restore a finger")),
        ]
        grids = [QGridLayout() for _ in range(COLUMNS)]
        longest_first = sorted(sections.items(), key=lambda it: -len(it[1]))  # for even columns
        for title, lines in [(sample, daily), *longest_first]:
            grid = min(grids, key=QGridLayout.rowCount)
            grid.setColumnStretch(1, 1)
            grid.setVerticalSpacing(2)
            (heading := label(title, "heading")).setContentsMargins(0, 8, 0, 0)
            grid.addWidget(heading, grid.rowCount(), 0)
            for keys, hint in dict.fromkeys(lines):
                line = grid.rowCount()
                grid.addWidget(label(keys, "key", centred=True), line, 0)
                grid.addWidget(label(hint, wrap=True), line, 1)
        note = label(tr("Keys without Ctrl do nothing while you are typing in a field."), "muted")
        columns = row(gap_px=24)
        for grid in grids:
            columns.addLayout(column(grid, None), stretch=1)
        (area := QScrollArea(widgetResizable=True)).setWidget(holding(columns))
        area.setFrameShape(QScrollArea.Shape.NoFrame)
        self.lay_out(area, aside=(note,), grow=area)
        self.resize(USUAL_SIZE.boundedTo(window.size() - QSize(20, 60)))
