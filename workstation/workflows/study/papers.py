"""Which finder and which methods belong to each paper."""

from dataclasses import dataclass

from workstation.detection.names import FinderName
from workstation.detection.records import Detection, Finger
from workstation.support.translation import QT_TR_NOOP


@dataclass(frozen=True)
class Paper:
    title: str
    finder: FinderName
    methods: tuple[str, ...]  # its own, then those that it is compared with


PAPERS = (
    Paper(QT_TR_NOOP("Luo and Lin 2007"), "threshold", ("legendre",)),
    Paper(QT_TR_NOOP("Xu et al. 2015"), "meanshift", ("gabor-hog", "compcode", "pca", "blpoc")),
)


def paper_of(finder: object) -> Paper | None:
    return next((paper for paper in PAPERS if paper.finder == finder), None)


def usual_finger(detection: Detection) -> Finger | None:
    """The one to show until another is chosen."""
    return detection.finger("middle") or next(iter(detection.fingers), None)
