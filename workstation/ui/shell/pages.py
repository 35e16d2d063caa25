"""The list of pages. Each is built when it is first wanted, so that the window is up sooner."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QStackedWidget

from workstation.support.translation import QT_TR_NOOP
from workstation.ui.pages.check_ins.page import CheckInsPage
from workstation.ui.pages.enroll.page import EnrollPage
from workstation.ui.pages.evaluate.page import EvaluatePage
from workstation.ui.pages.identify.page import IdentifyPage
from workstation.ui.pages.page import Context, Page
from workstation.ui.pages.review.page import ReviewPage
from workstation.ui.pages.subjects.page import SubjectsPage

SomePage = TypeVar("SomePage", bound=Page)


@dataclass(frozen=True)
class Listing:
    make: Callable[[Context], Page]
    title: str
    icon: str
    is_bench_only: bool = False


PAGES = (
    Listing(EnrollPage, QT_TR_NOOP("Enroll"), "account-plus-outline"),
    Listing(IdentifyPage, QT_TR_NOOP("Identify"), "account-search-outline"),
    Listing(ReviewPage, QT_TR_NOOP("Review"), "clipboard-check-outline", is_bench_only=True),
    Listing(SubjectsPage, QT_TR_NOOP("Subjects"), "account-group-outline"),
    Listing(EvaluatePage, QT_TR_NOOP("Evaluate"), "chart-bell-curve", is_bench_only=True),
    Listing(CheckInsPage, QT_TR_NOOP("Check-ins"), "calendar-check-outline"),
)


def place_of(kind: type[Page]) -> int:
    return [listing.make for listing in PAGES].index(kind)


class Pages(QObject):
    """By their place in `PAGES`."""

    added = Signal(Page)

    def __init__(self, stack: QStackedWidget, context: Context) -> None:
        super().__init__(stack)
        self._stack = stack
        self._context = context
        self._built: dict[int, Page] = {}
        self.place = 0  # of the one in view

    def __getitem__(self, place: int) -> Page:
        if place not in self._built:
            page = self._built[place] = PAGES[place].make(self._context)
            self._stack.addWidget(page)
            self.added.emit(page)
        return self._built[place]

    def built(self) -> list[Page]:
        return list(self._built.values())

    def if_built(self, kind: type[SomePage]) -> SomePage | None:
        return next((page for page in self._built.values() if isinstance(page, kind)), None)

    def of(self, kind: type[SomePage]) -> SomePage:
        page = self[place_of(kind)]
        assert isinstance(page, kind)
        return page

    def turn_to(self, place: int) -> None:
        self._stack.setCurrentWidget(self[place])
        self.place = place
