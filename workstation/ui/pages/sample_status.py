"""How a stored sample is named and how its state is put."""

from dataclasses import dataclass
from pathlib import PurePath

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter

from workstation.storage.records import Sample
from workstation.support.translation import tr
from workstation.ui.icons import paint_icon
from workstation.ui.text import local_time, term
from workstation.ui.theme import colours
from workstation.ui.widgets.long_table import TWO_LINES_PX, paint_two_lines
from workstation.ui.widgets.parts import Banner, Tone
from workstation.workflows.samples.flags import flag_causes, flag_reasons


@dataclass(frozen=True)
class Standing:
    tone: Tone
    icon: str
    word: str
    causes: list[str]
    reasons: list[str]  # each a cause, and then advice

    @property
    def in_short(self) -> str:
        causes = ". ".join(cause.rstrip(".") for cause in self.causes)
        return f"{self.word}: {causes}" if causes else self.word


def title_of(sample: Sample) -> str:
    subject = sample.subject_id or tr("No subject")
    return f"{subject} · {PurePath(sample.file_name).name or local_time(sample.created_at)}"


def standing_of(sample: Sample) -> Standing:
    causes = [doubt.cause for doubt in sample.doubts]
    doubts = [doubt.text for doubt in sample.doubts]
    if sample.review_state == "rejected":
        return Standing("muted", "cancel", tr("Rejected"), [sample.review_reason], [sample.review_reason])
    if sample.status == "failed":
        return Standing("bad", "close-circle", tr("Failed"), causes, doubts)
    if sample.review_state == "accepted":
        return Standing("good", "check-decagram", tr("Accepted"), causes, doubts)
    if sample.flags:
        return Standing(
            "warn", "flag", tr("Flagged"), flag_causes(sample) + causes, flag_reasons(sample) + doubts
        )
    if sample.status == "doubtful":
        return Standing("warn", "alert", tr("Doubtful"), causes, doubts)
    return Standing("good", "check-circle", tr("Good"), [], [])


def paint_sample(painter: QPainter, place: QRect, sample: Sample) -> None:
    """An icon, and beside it the sample's name over its state."""
    standing = standing_of(sample)
    icon = QRect(place.left() + 6, place.top() + (TWO_LINES_PX - 18) // 2, 18, 18)
    paint_icon(painter, icon, standing.icon, getattr(colours(), standing.tone))
    detail = " · ".join(filter(None, (standing.in_short, sample.side and term(sample.side))))
    paint_two_lines(painter, place.adjusted(32, 0, 0, 0), title_of(sample), detail)


def say_standing(banner: Banner, sample: Sample) -> None:
    standing = standing_of(sample)
    reasons = " ".join(standing.reasons) or tr("No doubts.")
    banner.say(standing.tone, standing.icon, standing.word, f"{title_of(sample)}\n{reasons}")
