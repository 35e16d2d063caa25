"""How a stored sample is named and how its state is put."""

from dataclasses import dataclass

import qtawesome
from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter

from workstation.storage.records import Sample
from workstation.ui.long_table import TWO_LINES_PX, paint_two_lines
from workstation.ui.text import tr
from workstation.ui.theme import colours
from workstation.ui.widgets import Banner, Tone


@dataclass(frozen=True)
class Standing:
    tone: Tone
    icon: str
    word: str
    reason: str


def title_of(sample: Sample) -> str:
    return f"{sample.subject_id} · {sample.file_name}" if sample.file_name else sample.subject_id


def standing_of(sample: Sample) -> Standing:
    doubts = " ".join(tr(doubt.value) for doubt in sample.doubts)
    if sample.review_state == "rejected":
        return Standing("muted", "mdi6.cancel", tr("Rejected"), sample.review_reason)
    if sample.status == "failed":
        return Standing("bad", "mdi6.close-circle", tr("Failed"), doubts)
    if sample.review_state == "accepted":
        return Standing("good", "mdi6.check-decagram", tr("Accepted"), doubts or tr("No doubts."))
    if sample.review_reason:
        return Standing("warn", "mdi6.flag", tr("Flagged"), f"{tr(sample.review_reason)} {doubts}".strip())
    if sample.status == "doubtful":
        return Standing("warn", "mdi6.alert", tr("Doubtful"), doubts)
    return Standing("good", "mdi6.check-circle", tr("Good"), tr("No doubts."))


def paint_sample(painter: QPainter, place: QRect, sample: Sample) -> None:
    """An icon, and beside it the sample's name over its state."""
    standing = standing_of(sample)
    icon = qtawesome.icon(standing.icon, color=getattr(colours(), standing.tone))
    icon.paint(painter, QRect(place.left() + 6, place.top() + (TWO_LINES_PX - 18) // 2, 18, 18))
    paint_two_lines(
        painter, place.adjusted(32, 0, 0, 0), title_of(sample), f"{standing.word}: {standing.reason}"
    )


def say_standing(banner: Banner, sample: Sample) -> None:
    standing = standing_of(sample)
    banner.say(standing.tone, standing.icon, standing.word, f"{title_of(sample)}\n{standing.reason}")
