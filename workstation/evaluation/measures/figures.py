"""What an evaluation measures. `figures.json` is these records as they are."""

from dataclasses import dataclass, field

from workstation.evaluation.measures.intervals import Rate, Share

FALSE_MATCH_RATES = (1e-2, 1e-3, 1e-4)
FALSE_ALARM_RATES = (1e-1, 1e-2, 1e-3)

Curve = list[tuple[float, float]]


@dataclass(frozen=True)
class Verification:
    same_hand_pairs: int
    different_hand_pairs: int
    eer: Rate
    missed_at: dict[float, Rate]  # by false-match rate


@dataclass(frozen=True)
class Identification:
    gallery_hands: int
    rank1: Share
    cmc: list[float]  # from rank 1


@dataclass(frozen=True)
class Verdicts:
    risk: float
    strangers_named: Share
    strangers_reviewed: Share
    right_matches: Share
    wrong_names: Share
    mates_reviewed: Share
    mates_missed: Share  # the next two together
    mates_unusable: Share  # asked for another picture
    mates_called_strangers: Share
    strangers_unusable: Share


@dataclass(frozen=True)
class OpenSet:
    subjects_enrolled: int
    mated_searches: int
    stranger_searches: int
    fnir_at: dict[float, Rate]  # by FPIR
    curve: Curve  # FPIR, FNIR
    verdicts: Verdicts | None  # only a calibrated method gives them


@dataclass(frozen=True)
class Histogram:
    edges: list[float]
    same_hand: list[int]
    different_hand: list[int]


@dataclass(frozen=True)
class Group:
    column: str
    value: str
    failures_to_acquire: Share
    verification: Verification
    rank1: Share


@dataclass(frozen=True)
class SampleFigures:
    name: str
    failed: bool
    is_probe: bool  # of the closed set
    rank: int | None  # of its own hand, if that was found at all
    own_pairs: int
    own_pairs_lost: int  # those that some other hand matches or beats
    mean_own_score: float | None
    best_other_score: float | None


@dataclass(frozen=True)
class Unreported:
    """What another program's scores lack, among the samples that it did score."""

    same_hand_pairs: int
    different_hand_pairs: int


@dataclass(frozen=True)
class SystemFigures:
    """One method on one version of the detections."""

    name: str
    method: str
    version: str  # automatic or corrected
    failures_to_acquire: Share
    failures_to_enroll: Share
    verification: Verification  # a pair with a failure is refused
    acquired_only: Verification
    det: Curve  # false accepts, false rejects
    histogram: Histogram
    identification: Identification
    open_set: OpenSet
    visits: dict[str, Verification]
    groups: list[Group]
    unreported: Unreported
    samples: list[SampleFigures]


@dataclass(frozen=True)
class LuoLinTrial:
    finger: str  # or "all", fused
    samples_enrolled: int
    feature_length: int
    moment_order: int
    rank1: Share


@dataclass(frozen=True)
class XuTrial:
    method: str
    rois: int
    rank1: Share
    verification: Verification
    det: Curve  # false accepts, false rejects


@dataclass(frozen=True)
class Times:
    """Medians, by the clock."""

    method: str
    is_one_roi: bool
    samples: int
    extracting_ms: float
    describing_ms: float
    matching_ms: float  # one pair


@dataclass(frozen=True)
class Papers:
    samples: int
    by_feature_length: list[LuoLinTrial] = field(default_factory=list)
    by_moment_order: list[LuoLinTrial] = field(default_factory=list)
    by_finger: list[LuoLinTrial] = field(default_factory=list)
    xu: list[XuTrial] = field(default_factory=list)
    times: list[Times] = field(default_factory=list)


@dataclass(frozen=True)
class Counts:
    samples: int
    subjects: int
    hands: int
    training_samples: int
    gallery_samples: int
    probe_samples: int
    possible_different_hand_pairs: int


@dataclass(frozen=True)
class Figures:
    counts: Counts
    systems: list[SystemFigures]
    papers: Papers | None
