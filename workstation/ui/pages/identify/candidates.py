"""The ranked candidates of a search. Who they are is not on show until it is asked for."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from workstation.ui.pages.pair import named
from workstation.ui.text import plain_tooltip, tr
from workstation.workflows.recognition.identification import Identification, NamedCandidate

RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class CandidateList(QTreeWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setRootIsDecorated(False)
        self.setAccessibleName(tr("Candidates"))
        self.setHeaderLabels(["#", tr("Candidates, most alike first"), tr("Score")])
        self.headerItem().setTextAlignment(2, RIGHT)
        self.headerItem().setToolTip(
            2, tr("Higher is more alike. With elastic, one different hand in a million reaches 6.")
        )
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.setFixedHeight(86)
        self.ranked: tuple[NamedCandidate, ...] = ()
        self.is_revealed = False
        self._recognized: NamedCandidate | None = None

    @property
    def chosen(self) -> NamedCandidate | None:
        rank = self.currentIndex().row()
        return self.ranked[rank] if 0 <= rank < len(self.ranked) else None

    def title_of(self, candidate: NamedCandidate) -> str:
        if self.is_revealed or candidate is self._recognized:
            return named(candidate.subject_id, candidate.name)
        return tr("Candidate {rank}").format(rank=self.ranked.index(candidate) + 1)

    def fill(self, answer: Identification | None) -> None:
        self.ranked = ()
        self.clear()
        if answer and answer.candidates:
            self.ranked = answer.candidates
            for rank, candidate in enumerate(self.ranked, 1):
                item = QTreeWidgetItem(self, [str(rank), "", answer.score_text(candidate)])
                item.setTextAlignment(2, RIGHT)
            self.recognize(self.ranked[0] if answer.decision == "match" else None)
            self.setCurrentIndex(self.model().index(0, 0))

    def recognize(self, candidate: NamedCandidate | None) -> None:
        """The one who is at the desk is named."""
        self._recognized = candidate
        self.reveal(self.is_revealed)

    def reveal(self, is_revealed: bool) -> None:
        self.is_revealed = is_revealed
        for rank, candidate in enumerate(self.ranked):
            if item := self.topLevelItem(rank):
                item.setText(1, self.title_of(candidate))
                item.setToolTip(1, plain_tooltip(item.text(1)))
