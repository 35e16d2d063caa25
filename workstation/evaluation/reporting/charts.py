"""Charts as data. The report and the window draw the same records."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from statistics import NormalDist
from typing import Literal

from workstation.evaluation.measures.figures import Curve, LuoLinTrial, SystemFigures
from workstation.evaluation.measures.intervals import Rate
from workstation.evaluation.reporting.titles import (
    Varied,
    enrolled_title,
    luo_lin_title,
    system_title,
    varied_title,
)
from workstation.support.translation import tr

_PROBIT_TICKS = (1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 0.05, 0.2, 0.5, 0.8, 0.95, 0.99, 0.999)
_PROBIT_LEAST_SPAN = (1e-2, 0.8)  # the rates that a DET scale always reaches
_MOST_TICK_STEPS = 6  # on a linear scale
_ROUNDING = 1e-9  # in tick steps: a tick on the scale's very end is kept
_HIT_STEPS = 20  # a scale of hits starts at a multiple of one twentieth
_LEAST_MISS_SPAN = 0.05  # the rate that a scale of misses always reaches
_HEADROOM = 1.1  # times the worst rate
_LOWEST_COUNT = 0.5  # in pairs: below one, so that a single pair has a bar
_MARK_DIGITS = 3  # significant ones
_WARPS: dict[str, tuple[Callable[[float], float], Callable[[float], float]]] = {
    "linear": (float, float),
    "log": (math.log10, lambda power: 10**power),
    "probit": (NormalDist().inv_cdf, NormalDist().cdf),
}


@dataclass(frozen=True)
class Scale:
    title: str
    low: float
    high: float
    ticks: Sequence[float]
    kind: Literal["linear", "log", "probit"] = "linear"
    is_percent: bool = False

    def place(self, value: float) -> float:
        """From 0 to 1. What lies beyond the scale, such as a rate of 0, is drawn on its edge."""
        warp, _ = _WARPS[self.kind]
        low, high, at = map(warp, (self.low, self.high, min(max(value, self.low), self.high)))
        return (at - low) / (high - low)

    def value_at(self, place: float) -> float:
        """The inverse of `place`."""
        warp, unwarp = _WARPS[self.kind]
        return unwarp(warp(self.low) + place * (warp(self.high) - warp(self.low)))

    def ticks_between(self, first: float, last: float) -> list[float]:
        """Round values for the part between two places, the more important first."""
        first, last = max(first, 0), min(last, 1)
        if first >= last:
            return []
        if last - first == 1:
            return list(self.ticks)
        low, high = self.value_at(first), self.value_at(last)
        even = _linear("", low, high).ticks
        if self.kind == "linear":
            return list(even)
        powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        rounded = [digit * 10.0**power for digit in (1, 5, 2) for power in powers]
        return [it for it in (*self.ticks, *rounded, *even) if low <= it <= high]

    def in_units(self, value: float) -> float:
        """In the unit that the title names."""
        return 100 * value if self.is_percent else value

    def text(self, value: float, digits: int = 6) -> str:
        """To so many significant digits, and with no exponent."""
        return f"{Decimal(f'{self.in_units(value):.{digits}g}'):f}"


@dataclass(frozen=True)
class Mark:
    """One point of a series that is drawn large."""

    text: str
    point: tuple[float, float]
    interval: Curve = field(default_factory=list)  # a way through the point, with a cap at each end


@dataclass(frozen=True)
class Series:
    name: str
    points: Curve
    style: Literal["line", "dots", "area"] = "line"
    variant_of: str = ""  # the variants of one thing share a colour, and differ in their dashes
    mark: Mark | None = None

    @property
    def legend(self) -> str:
        return tr("{name}: {mark}").format(name=self.name, mark=self.mark.text) if self.mark else self.name


@dataclass(frozen=True)
class TailPlaces:
    """Where a histogram's worst pairs lie, from 0 to 1 along its scale."""

    system: int
    lowest_same_hand: float
    highest_different_hand: float

    def is_same_hand(self, place: float) -> bool:
        """Whether that tail's end is the nearer."""
        return abs(place - self.lowest_same_hand) <= abs(place - self.highest_different_hand)


@dataclass(frozen=True)
class Chart:
    title: str
    note: str
    x: Scale
    y: Scale
    series: Sequence[Series]
    tails: TailPlaces | None = None
    guide: Curve = field(default_factory=list)  # a faint line that is no measurement

    def places(self, points: Curve) -> tuple[list[float], list[float]]:
        """Along x, and along y."""
        return [self.x.place(x) for x, _ in points], [self.y.place(y) for _, y in points]


def _linear(title: str, low: float, high: float, *, is_percent: bool = False, least_step: float = 0) -> Scale:
    span = high - low
    power = 10.0 ** math.floor(math.log10(span / _MOST_TICK_STEPS))
    round_step = next(it * power for it in (1, 2, 5, 10) if it * power * _MOST_TICK_STEPS >= span)
    step = max(least_step, round_step)
    first = math.ceil(low / step - _ROUNDING)
    last = math.floor(high / step + _ROUNDING)
    ticks = [it * step for it in range(first, last + 1)]
    return Scale(title, low, high, ticks, is_percent=is_percent)


def _hits(title: str, shares: Sequence[float]) -> Scale:
    steps = min(math.floor(min(shares, default=0) * _HIT_STEPS), _HIT_STEPS - 1)
    return _linear(title, steps / _HIT_STEPS, 1, is_percent=True)


def _logarithmic(title: str, count: int) -> Scale:
    """Down to a rate of one in `count`."""
    ticks = [10.0**-it for it in range(max(1, math.ceil(math.log10(count + 1))), -1, -1)]
    return Scale(title, ticks[0], 1, ticks, "log", is_percent=True)


def _probit(title: str, count: int, highest: float = 0.0) -> Scale:
    least_low, least_high = _PROBIT_LEAST_SPAN
    low = max((it for it in _PROBIT_TICKS if it * count < 1 and it <= least_low), default=_PROBIT_TICKS[0])
    high = min((it for it in _PROBIT_TICKS if it >= max(highest, least_high)), default=_PROBIT_TICKS[-1])
    return Scale(title, low, high, [it for it in _PROBIT_TICKS if low <= it <= high], "probit", True)


def _series(system: SystemFigures, points: Curve, style: Literal["line", "dots"] = "line") -> Series:
    return Series(system_title(system), points, style, system.method)


def _steps(curve: Curve) -> Curve:
    """An error rate holds until the next threshold."""
    ends = [x for x, _ in curve[1:]] + [1.0]
    return [point for (x, y), end in zip(curve, ends, strict=False) for point in ((x, y), (end, y))]


def _diagonal(x: Scale, y: Scale, low: float, high: float) -> Curve:
    """Where both rates are equal. It bends where it meets an edge, along which it then runs."""
    bends = sorted(it for it in (x.low, y.low, x.high, y.high) if low < it < high)
    return [(it, it) for it in (low, *bends, high)]


def _eer_mark(eer: Rate, x: Scale, y: Scale) -> Mark | None:
    if eer.value is None:
        return None
    point = eer.value, eer.value
    rate = x.text(eer.value, _MARK_DIGITS)
    if eer.low is None or eer.high is None:
        return Mark(tr("EER {rate}%").format(rate=rate), point)
    low, high = (x.text(it, _MARK_DIGITS) for it in (eer.low, eer.high))
    text = tr("EER {rate}% ({low}–{high})").format(rate=rate, low=low, high=high)
    return Mark(text, point, _diagonal(x, y, eer.low, eer.high))


def det(systems: Sequence[SystemFigures]) -> Chart:
    counts = systems[0].verification
    most_refused = max((y for it in systems for _, y in it.det), default=0)
    x = _probit(tr("False accepts, %"), counts.different_hand_pairs)
    y = _probit(tr("False rejects, %"), counts.same_hand_pairs, most_refused)
    return Chart(
        tr("DET"),
        tr(
            "Lower left is better. A dot marks the EER, and its bar the 95% interval. "
            "Rates beyond the scale, such as 0, are drawn on its edge."
        ),
        x,
        y,
        [replace(_series(it, _steps(it.det)), mark=_eer_mark(it.verification.eer, x, y)) for it in systems],
        guide=_diagonal(x, y, max(x.low, y.low), min(x.high, y.high)),
    )


def roc(systems: Sequence[SystemFigures]) -> Chart:
    dets = [_series(it, it.det) for it in systems]
    return roc_of(tr("ROC"), dets, systems[0].verification.different_hand_pairs)


def roc_of(title: str, dets: Sequence[Series], different_hand_pairs: int) -> Chart:
    """Each series holds the corners of a DET curve."""
    return Chart(
        title,
        tr("Upper left is better."),
        _logarithmic(tr("False accepts, %"), different_hand_pairs),
        _hits(tr("True accepts, %"), [1 - y for it in dets for _, y in it.points]),
        [replace(it, points=[(x, 1 - y) for x, y in _steps(it.points)]) for it in dets],
    )


def cmc(systems: Sequence[SystemFigures]) -> Chart:
    curves = [it.identification.cmc for it in systems]
    return Chart(
        tr("CMC"),
        tr("Probes whose own hand is among the first candidates."),
        _linear(tr("Rank"), 1, max(2, len(curves[0])), least_step=1),
        _hits(tr("Found, %"), [share for curve in curves for share in curve]),
        [_series(it, list(enumerate(it.identification.cmc, 1)), "dots") for it in systems],
    )


def open_set(systems: Sequence[SystemFigures]) -> Chart:
    worst = max((y for it in systems for _, y in it.open_set.curve), default=0)
    return Chart(
        tr("Open-set DET"),
        tr("Lower left is better."),
        _logarithmic(tr("Strangers named (FPIR), %"), systems[0].open_set.stranger_searches),
        _linear(
            tr("Enrolled hands missed (FNIR), %"),
            0,
            min(1, max(_LEAST_MISS_SPAN, worst * _HEADROOM)),
            is_percent=True,
        ),
        [_series(it, _steps(it.open_set.curve)) for it in systems],
    )


def scores(system: SystemFigures, number: int) -> Chart:
    bins = system.histogram
    kinds = {tr("Same hand"): bins.same_hand, tr("Different hands"): bins.different_hand}
    ticks = [10.0**it for it in range(len(str(max(*bins.same_hand, *bins.different_hand))) + 1)]
    x = _linear(tr("Score"), bins.edges[0], bins.edges[-1])
    same, different = (
        [x.place((bins.edges[at] + bins.edges[at + 1]) / 2) for at, count in enumerate(counts) if count]
        for counts in kinds.values()
    )
    tails = TailPlaces(number, min(same, default=math.inf), max(different, default=math.inf))
    series = [
        Series(name, [(edge, n) for at, n in enumerate(counts) for edge in bins.edges[at : at + 2]], "area")
        for name, counts in kinds.items()
    ]
    note = tr("Counts are on a logarithmic scale, so that single pairs in the tails show.")
    y = Scale(tr("Pairs"), _LOWEST_COUNT, ticks[-1], ticks, "log")
    return Chart(tr("Scores: {method}").format(method=system_title(system)), note, x, y, series, tails)


def luo_lin(trials: Sequence[LuoLinTrial], varied: Varied) -> Chart:
    curves: dict[int, Curve] = {}
    for it in trials:
        if it.rank1.rate.value is not None:
            curves.setdefault(it.samples_enrolled, []).append((getattr(it, varied), it.rank1.rate.value))
    return Chart(
        luo_lin_title(varied),
        tr("The legendre method, with 1 to 4 samples of each hand enrolled."),
        _linear(varied_title(varied), 0, max(getattr(it, varied) for it in trials), least_step=1),
        _hits(tr("Rank-1, %"), [y for curve in curves.values() for _, y in curve]),
        [Series(enrolled_title(enrolled), curve, "dots") for enrolled, curve in curves.items()],
    )
