from types import SimpleNamespace

from workstation.evaluation.measures.figures import Verification
from workstation.evaluation.measures.intervals import Rate
from workstation.evaluation.reporting import charts


def test_the_det_scale_reaches_the_worst_rate():
    counts = Verification(100, 10_000, Rate(0.3), {})
    system = SimpleNamespace(
        name="pca", method="pca", version="automatic", verification=counts, det=[(0, 0.94), (0.1, 0.8)]
    )
    scale = charts.det([system]).y
    assert scale.place(0.8) < scale.place(0.94) < 1
