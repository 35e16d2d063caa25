"""The ranked candidates of a search. Who they are is not on show until it is asked for."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QTreeWidget, QTreeWidgetItem

from workstation.support.translation import tr
from workstation.ui.layouts import Layouts
from workstation.ui.text import plain_tooltip
from workstation.workflows.recognition.walk_up import OpenVerdict
from workstation.workflows.subjects.titles import named
from workstation.workflows.verdicts.records import NamedCandidate

RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
ROWS_ON_SHOW = 3
ROW_PADDING_PX = 7
TITLE_COLUMN = 1
SCORE_COLUMN = 2


class CandidateList(QTreeWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setRootIsDecorated(False)
        self.setAccessibleName(tr("Candidates"))
        self.setHeaderLabels(["#", tr("Candidates, most alike first"), tr("Score")])
        self.headerItem().setTextAlignment(SCORE_COLUMN, RIGHT)
        self.headerItem().setToolTip(
            SCORE_COLUMN, tr("Higher is more alike. With elastic, one different hand in a million reaches 6.")
        )
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(TITLE_COLUMN, QHeaderView.ResizeMode.Stretch)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setUniformRowHeights(True)
        self.is_revealed = False
        self._verdict: OpenVerdict | None = None

    def keep_scores_on_bench(self, layouts: Layouts) -> None:
        """On the Desk it also takes the room that the comparison leaves."""

        def follow() -> None:
            policy = QSizePolicy.Policy
            self.setColumnHidden(SCORE_COLUMN, layouts.is_desk)
            self.setSizePolicy(policy.Preferred, policy.Expanding if layouts.is_desk else policy.Fixed)

        layouts.changed.connect(follow)
        follow()

    @property
    def _row_px(self) -> int:
        return self.fontMetrics().height() + ROW_PADDING_PX

    def sizeHint(self) -> QSize:
        """Whole rows, whatever the font."""
        frame_px = self.header().sizeHint().height() + 2 * self.frameWidth()
        return QSize(super().sizeHint().width(), frame_px + ROWS_ON_SHOW * self._row_px)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.sizeHint().height())

    @property
    def ranked(self) -> tuple[NamedCandidate, ...]:
        return self._verdict.answer.candidates if self._verdict else ()

    @property
    def chosen(self) -> NamedCandidate | None:
        place = self.currentIndex().row()
        return self.ranked[place] if 0 <= place < len(self.ranked) else None

    def rank_of(self, candidate: NamedCandidate) -> int:
        return self.ranked.index(candidate) + 1

    def title_of(self, candidate: NamedCandidate) -> str:
        is_named = self._verdict is not None and candidate == self._verdict.named
        if self.is_revealed or is_named:
            return named(candidate.subject_id, candidate.name)
        return tr("Candidate {rank}").format(rank=self.rank_of(candidate))

    def fill(self, verdict: OpenVerdict | None) -> None:
        self._verdict = verdict
        self.clear()
        if verdict and self.ranked:
            for rank, candidate in enumerate(self.ranked, 1):
                item = QTreeWidgetItem(self, [str(rank), "", verdict.answer.score_text(candidate)])
                item.setTextAlignment(SCORE_COLUMN, RIGHT)
                item.setSizeHint(TITLE_COLUMN, QSize(0, self._row_px))
            self.show_titles()
            self.setCurrentIndex(self.model().index(0, 0))

    def reveal(self, is_revealed: bool) -> None:
        self.is_revealed = is_revealed
        self.show_titles()

    def show_titles(self) -> None:
        for place, candidate in enumerate(self.ranked):
            if item := self.topLevelItem(place):
                title = self.title_of(candidate)
                item.setText(TITLE_COLUMN, title)
                item.setToolTip(TITLE_COLUMN, plain_tooltip(title))
