"""Check-ins: who came, who has not, and who is not enrolled, for any days."""

from workstation.support.translation import tr
from workstation.ui.actions import Handlers
from workstation.ui.pages.page import Context, Page
from workstation.ui.sources.photos import Arrival


class CheckInsPage(Page):
    def __init__(self, context: Context) -> None:
        from workstation.ui.pages.check_ins.board import Board  # not before the window is up

        super().__init__(context, tr("Check-ins"))
        self.board = board = Board(context.desk, context.actions)
        buttons = self.header_buttons("check_in_retention", "export_check_ins", "turn_away", "admit")
        self.frame([None, *buttons], board.deeds, board)
        board.changed.connect(self.changed)
        board.deeds.ended.connect(self.stored)

    def handlers(self) -> Handlers:
        return self.board.handlers()

    def enter(self) -> None:
        self.board.table.setFocus()
        self.board.refresh()

    def follow_database(self) -> None:
        self.board.refresh()

    def forget_erased(self) -> None:
        self.board.forget()

    def receive(self, arrivals: list[Arrival]) -> None:
        self.notify(tr("Not checked in"), tr("Drop photos on Identify."))

    def notify(self, headline: str, detail: str) -> None:
        if not self.board.deeds.busy:
            self.board.deeds.report(f"{headline}. {detail}")
