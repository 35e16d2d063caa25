"""Sample keys as a table. Everything else about a sample is loaded when it is painted."""

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex

Index = QModelIndex | QPersistentModelIndex


class KeysModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.keys: list[int] = []
        self.columns = 1

    def fill(self, keys: list[int], columns: int = 1) -> None:
        self.beginResetModel()
        self.keys, self.columns = keys, columns
        self.endResetModel()

    def key_at(self, index: Index) -> int | None:
        place = index.row() * self.columns + index.column()
        return self.keys[place] if index.isValid() and place < len(self.keys) else None

    def rowCount(self, parent: Index | None = None) -> int:
        return -(-len(self.keys) // self.columns)

    def columnCount(self, parent: Index | None = None) -> int:
        return self.columns

    def data(self, index: Index, role: int = 0) -> None:
        """The views' delegates paint from the key."""
