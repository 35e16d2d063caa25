"""The days that the lists are of: typed, stepped through or picked."""

from PySide6.QtCore import QDate, QLocale, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from workstation.support.translation import tr
from workstation.ui.actions import Actions
from workstation.ui.widgets.parts import Choice, ToolButton, label, row
from workstation.workflows.check_ins import days
from workstation.workflows.check_ins.days import Period
from workstation.workflows.errors import RefusedError

FIELD_WIDTH_PX = 124


class PeriodBar(QWidget):
    """A period that was picked by name, such as today, moves on at midnight."""

    chosen = Signal()
    refused = Signal(str)  # why what was typed is no period

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._typed: Period | None = None
        self.named = Choice(tr("Which days are listed"))
        self.named.addItems(list(_named_periods()))
        self.named.setPlaceholderText(tr("Other days"))
        self.first = self._field(tr("Day"), tr("The day, or the first of several"))
        self.last = self._field(tr("Same day"), tr("The last day, if there are several"))
        earlier, later = (ToolButton.of(actions[it]) for it in ("earlier_days", "later_days"))
        self.setLayout(
            row(self.named, earlier, self.first, label(tr("to"), "muted"), self.last, later, gap_px=6)
        )
        self.named.activated.connect(self.pick)
        self.show_period()

    def _field(self, placeholder: str, name: str) -> QLineEdit:
        field = QLineEdit(placeholderText=placeholder)
        field.setAccessibleName(name)
        field.setToolTip(name)
        field.setAcceptDrops(False)
        field.setFixedWidth(FIELD_WIDTH_PX)
        field.editingFinished.connect(self._read)
        return field

    @property
    def period(self) -> Period:
        return self._typed or list(_named_periods().values())[self.named.currentIndex()]

    def pick(self, place: int = 0) -> None:
        self._typed = None
        self.named.setCurrentIndex(place)
        self._announce()

    def step(self, steps: int) -> None:
        self._take(self.period.stepped(steps))

    def show_period(self) -> None:
        """What is being typed stays."""
        period = self.period
        texts = str(period.first), "" if period.last == period.first else str(period.last)
        for field, text in zip((self.first, self.last), texts, strict=True):
            if not field.isModified() and field.text() != text:
                field.setText(text)

    def _read(self) -> None:
        if not (self.first.isModified() or self.last.isModified()):
            return
        try:
            first = days.read_day(self.first.text()) if self.first.text().strip() else days.today()
            period = Period(first, days.read_day(self.last.text()) if self.last.text().strip() else first)
        except RefusedError as error:
            self.refused.emit(str(error))
        else:
            self._take(period)

    def _take(self, period: Period) -> None:
        if period == Period.of(days.today()):
            self.pick()
        else:
            self._typed = period
            self.named.setCurrentIndex(-1)
            self._announce()

    def _announce(self) -> None:
        self.first.setModified(False)
        self.last.setModified(False)
        self.show_period()
        self.chosen.emit()


def _named_periods() -> dict[str, Period]:
    today = days.today()
    into_week = (today.isoweekday() - QLocale().firstDayOfWeek().value) % days.DAYS_A_WEEK
    month_start = today.replace(day=1)
    last_month_end = month_start - days.ONE_DAY
    return {
        tr("Today"): Period.of(today),
        tr("Yesterday"): Period.of(today - days.ONE_DAY),
        tr("This week"): Period(today - into_week * days.ONE_DAY, today),
        tr("This month"): Period(month_start, today),
        tr("Last month"): Period(last_month_end.replace(day=1), last_month_end),
        tr("This year"): Period(today.replace(month=1, day=1), today),
    }


def period_title(period: Period) -> str:
    day = period.first
    if day == period.last:
        written = QLocale().toString(QDate(day.year, day.month, day.day), QLocale.FormatType.LongFormat)
        return tr("On {day}").format(day=written)
    return tr("%n days", "%n day", (period.last - day).days + 1)
