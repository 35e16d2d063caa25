"""How a stored sample is named and how its state is put."""

from dataclasses import dataclass

from workstation.storage.records import Sample
from workstation.ui.text import tr
from workstation.ui.widgets import Tone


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


def time_left(seconds: float) -> str:
    if seconds < 90:
        return tr("about {count} s left").format(count=max(1, round(seconds)))
    return tr("about {count} min left").format(count=round(seconds / 60))
