"""ROC curves that belong to no system of the run, and how far a curve can be trusted."""

from collections.abc import Mapping
from dataclasses import replace

from workstation.evaluation.measures.figures import Curve
from workstation.evaluation.measures.rates import least_measurable
from workstation.evaluation.reporting.charts import Chart, Series, _hits, _logarithmic, _steps
from workstation.support.translation import tr


def roc(title: str, dets: Mapping[str, Curve], different_hand_pairs: int) -> Chart:
    chart = Chart(
        title,
        tr("Upper left is better."),
        _logarithmic(tr("False accepts, %"), different_hand_pairs),
        _hits(tr("True accepts, %"), [1 - y for det in dets.values() for _, y in det]),
        [Series(name, [(x, 1 - y) for x, y in _steps(det)]) for name, det in dets.items()],
    )
    return with_floor(chart, different_hand_pairs)


def with_floor(chart: Chart, tries: int) -> Chart:
    """Says where a scale of false accepts leaves what so many strangers' pairs or searches can show."""
    least = f"{float(f'{100 * least_measurable(tries):.2g}'):g}"
    floor = tr("Left of {rate}%: too few to measure.").format(rate=least)
    return replace(chart, note=f"{chart.note} {floor}")
