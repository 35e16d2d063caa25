"""ROC curves that belong to no system of the run."""

from collections.abc import Mapping

from workstation.evaluation.measures.figures import Curve
from workstation.evaluation.reporting.charts import Chart, Series, _hits, _logarithmic, _steps
from workstation.support.translation import tr


def roc(title: str, dets: Mapping[str, Curve], different_hand_pairs: int) -> Chart:
    return Chart(
        title,
        tr("Upper left is better."),
        _logarithmic(tr("False accepts, %"), different_hand_pairs),
        _hits(tr("True accepts, %"), [1 - y for det in dets.values() for _, y in det]),
        [Series(name, [(x, 1 - y) for x, y in _steps(det)]) for name, det in dets.items()],
    )
