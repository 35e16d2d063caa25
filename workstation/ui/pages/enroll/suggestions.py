"""The people whom a typed id or name may mean."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QWidget

from workstation.support.translation import tr
from workstation.workflows.subjects.roster import Person

GAP_PX = 2  # below the field
FRAME_PX = 4  # above and below the rows together
ID_MARGIN_PX = 16


class Suggestions(QTreeWidget):
    """Lies over what is below the field. Nobody is chosen until the operator steps into it."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, columnCount=2)
        self.setRootIsDecorated(False)
        self.setHeaderHidden(True)
        self.setObjectName("roster")
        self.setAccessibleName(tr("People of this id or name"))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.hide()

    @property
    def chosen_id(self) -> str | None:
        return next((item.text(0) for item in self.selectedItems()), None)

    def offer(self, people: tuple[Person, ...], field: QWidget) -> None:
        self.clear()
        for person in people:
            name = tr("{name} (enrolled)").format(name=person.name) if person.sample_count else person.name
            QTreeWidgetItem(self, [person.id, name])
        self.setVisible(bool(people))
        if people:
            below = field.geometry().translated(0, field.height() + GAP_PX)
            below.setHeight(len(people) * self.sizeHintForRow(0) + FRAME_PX)
            self.setGeometry(below)
            self.setColumnWidth(0, min(self.sizeHintForColumn(0) + ID_MARGIN_PX, below.width() // 2))
            self.raise_()

    def step(self, by: int) -> None:
        place = min(self.currentIndex().row() + by, self.topLevelItemCount() - 1)
        self.setCurrentIndex(self.model().index(place, 0))
