"""The row of filters above the audit log."""

from datetime import date

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from workstation.support.translation import tr
from workstation.ui.widgets.parts import row
from workstation.workflows.audit_log.reading import MOST_PERSON_CHARS, LogFilter
from workstation.workflows.audit_log.wording import kind_titles
from workstation.workflows.check_ins.days import ONE_DAY, read_day, today

TYPING_PAUSE_MS = 250
DAY_PX = 120
OPERATOR_CHARS = 14
LISTED_KINDS = 20


class LogFilters(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.period = _choice(tr("Which days are listed"))
        self.first_day = _field(tr("From day"))
        self.last_day = _field(tr("To day"))
        self.person = _field(tr("Subject’s id or name"))
        self.operator = _choice(tr("Whose entries are listed"))
        self.kind = _choice(tr("Which events are listed"))
        self._pause = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)
        self._fill()
        parts = self.period, self.first_day, self.last_day, self.person, self.operator, self.kind
        self.setLayout(row(*parts, grow=self.person))
        self.period.activated.connect(self._take_period)
        for field in (self.first_day, self.last_day):
            field.setFixedWidth(DAY_PX)
            field.setToolTip(tr("Such as 2027-01-31, 31 Jan or yesterday. Leave it empty for no limit."))
            field.editingFinished.connect(self._take_typed_days)
        self.person.textChanged.connect(lambda: self._pause.start())
        self.person.returnPressed.connect(self.changed)
        self._pause.timeout.connect(self.changed)
        self.changed.connect(self._pause.stop)
        self.operator.activated.connect(self.changed)
        self.kind.activated.connect(self.changed)

    def wanted(self) -> LogFilter:
        """Raises RefusedError."""
        kind = self.kind.currentData()
        return LogFilter(
            first_day=_day_in(self.first_day),
            last_day=_day_in(self.last_day),
            person=self.person.text(),
            is_name_enough=True,
            operator=self.operator.currentData(),
            kinds=(kind,) if kind else (),
        )

    @property
    def has_operators(self) -> bool:
        return self.operator.count() > 1

    def list_operators(self, names: list[str]) -> None:
        for name in names:
            self.operator.addItem(name, name)

    def _fill(self) -> None:
        # With the first and the last day, as days before today.
        self.period.addItem(tr("All days"), None)
        self.period.addItem(tr("Today"), (0, 0))
        self.period.addItem(tr("Yesterday"), (1, 1))
        self.period.addItem(tr("Last 7 days"), (6, 0))
        self.period.addItem(tr("Last 30 days"), (29, 0))
        self.period.setPlaceholderText(tr("Other days"))
        self.person.setMaxLength(MOST_PERSON_CHARS)
        self.person.setClearButtonEnabled(True)
        self.operator.addItem(tr("All operators"), None)
        self.operator.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.operator.setMinimumContentsLength(OPERATOR_CHARS)
        self.kind.setMaxVisibleItems(LISTED_KINDS)
        self.kind.addItem(tr("All events"), None)
        for action, title in kind_titles().items():
            self.kind.addItem(title, action)

    def _take_period(self) -> None:
        days_ago = self.period.currentData()
        first, last = (str(today() - it * ONE_DAY) for it in days_ago) if days_ago else ("", "")
        self.first_day.setText(first)
        self.last_day.setText(last)
        self.changed.emit()

    def _take_typed_days(self) -> None:
        fields = self.first_day, self.last_day
        if any(field.isModified() for field in fields):
            for field in fields:
                field.setModified(False)
            self.period.setCurrentIndex(-1 if any(field.text().strip() for field in fields) else 0)
            self.changed.emit()


def _choice(name: str) -> QComboBox:
    choice = QComboBox()
    choice.setAccessibleName(name)
    return choice


def _field(name: str) -> QLineEdit:
    field = QLineEdit(placeholderText=name)
    field.setAccessibleName(name)
    return field


def _day_in(field: QLineEdit) -> date | None:
    return read_day(field.text()) if field.text().strip() else None
