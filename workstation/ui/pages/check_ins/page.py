"""Check-ins. What it shows is imported and built when it is first opened."""

from typing import TYPE_CHECKING

from workstation.support.translation import tr
from workstation.ui.actions import Handlers
from workstation.ui.pages.page import Context, Page
from workstation.ui.sources.photos import Arrival

if TYPE_CHECKING:
    from workstation.ui.pages.check_ins.board import Board


class CheckInsPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context, tr("Check-ins"), "calendar-check-outline")
        self.board: Board | None = None

    def enter(self) -> None:
        board = self.board or self._build()
        board.table.setFocus()
        board.refresh()

    def _build(self) -> "Board":
        from workstation.ui.pages.check_ins.board import Board

        self.board = board = Board(self.context.desk, self.context.actions)
        board.changed.connect(self.changed)
        board.deeds.ended.connect(self.stored)
        buttons = self.header_buttons("check_in_retention", "export_check_ins", "turn_away", "admit")
        self.frame([None, *buttons], board.deeds, board)
        return board

    def handlers(self) -> Handlers:
        return self.board.handlers() if self.board else {}

    def follow_database(self) -> None:
        if self.board:
            self.board.refresh()

    def forget_erased(self) -> None:
        if self.board:
            self.board.forget()

    def receive(self, arrivals: list[Arrival]) -> None:
        self.notify(tr("Not checked in"), tr("Drop photos on Identify."))

    def notify(self, headline: str, detail: str) -> None:
        if self.board and not self.board.deeds.busy:
            self.board.deeds.report(f"{headline}. {detail}")
