"""The people whom a typed id or name may mean."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QWidget

from workstation.support.translation import tr
from workstation.ui.text import plain_tooltip
from workstation.workflows.subjects.details import Details
from workstation.workflows.visits.listed_people import telling_fields

GAP_PX = 2  # below the field
FRAME_PX = 4  # above and below the rows together
ID_MARGIN_PX = 16
MOST_ROWS_IN_VIEW = 6
_ID = Qt.ItemDataRole.UserRole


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
        return next((item.data(0, _ID) for item in self.selectedItems()), None)

    def offer(self, people: Sequence[Details], field: QWidget, new_id: str = "") -> None:
        """With `new_id`, the last line takes that as it stands."""
        self.clear()
        for person in people:
            name = tr("{name} (enrolled)").format(name=person.name) if person.sample_count else person.name
            lines = "\n".join(filter(None, [name.strip(), " · ".join(telling_fields(person, people))]))
            item = QTreeWidgetItem(self, [person.id, lines])
            item.setData(0, _ID, person.id)
            item.setToolTip(1, plain_tooltip(lines))
        if new_id:
            item = QTreeWidgetItem(self, [tr("Somebody else: the new id “{id}”").format(id=new_id)])
            item.setData(0, _ID, new_id)
            item.setFirstColumnSpanned(True)
        self.setVisible(bool(people))
        if people:
            self._place_below(field)

    def withdraw(self) -> None:
        self.clear()
        self.hide()

    def step(self, by: int) -> None:
        place = min(self.currentIndex().row() + by, self.topLevelItemCount() - 1)
        self.setCurrentIndex(self.model().index(place, 0))

    def _place_below(self, field: QWidget) -> None:
        ground = self.parentWidget()
        assert ground is not None
        rows = range(min(self.topLevelItemCount(), MOST_ROWS_IN_VIEW))
        size = QSize(field.width(), sum(map(self.sizeHintForRow, rows)) + FRAME_PX)
        self.setGeometry(QRect(field.mapTo(ground, QPoint(0, field.height() + GAP_PX)), size))
        self.setColumnWidth(0, min(self.sizeHintForColumn(0) + ID_MARGIN_PX, size.width() // 2))
        self.raise_()
