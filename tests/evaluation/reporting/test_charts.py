from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workstation.evaluation.measures.figures import Verification
from workstation.evaluation.measures.intervals import Rate
from workstation.evaluation.reporting import charts
from workstation.evaluation.reporting.charts import Scale

SCALES = (
    Scale("", -3, 40, [0, 20, 40]),
    Scale("", 1e-5, 1, [1e-5, 1e-3, 1], "log"),
    Scale("", 1e-6, 0.8, [1e-6, 0.01, 0.5], "probit", is_percent=True),
)


def det(eer, curve=((0, 0.94), (0.1, 0.8))):
    counts = Verification(100, 100_000, eer, {})
    system = SimpleNamespace(name="pca", method="pca", version="automatic", verification=counts, det=curve)
    return charts.det([system])


def test_the_det_scale_reaches_the_worst_rate():
    scale = det(Rate(0.3)).y
    assert scale.place(0.8) < scale.place(0.94) < 1


def test_the_det_marks_the_eer_and_its_interval():
    (series,) = det(Rate(0.05, 0.02, 0.125)).series
    assert series.legend == "pca: EER 5% (2–12.5)"
    assert series.mark.point == (0.05, 0.05)
    assert series.mark.interval == [(0.02, 0.02), (0.125, 0.125)]


def test_an_interval_from_zero_keeps_to_the_diagonal_until_the_edge():
    chart = det(Rate(0.05, 0, 0.1))
    assert chart.x.low < chart.y.low
    assert (chart.y.low, chart.y.low) in chart.series[0].mark.interval


def test_what_was_not_measured_is_not_marked():
    assert det(Rate(None), []).series[0].mark is None
    assert det(Rate(0.3)).series[0].mark.interval == []


def test_small_rates_have_no_exponent():
    assert [SCALES[2].text(it) for it in (1e-7, 0.07, 0)] == ["0.00001", "7", "0"]


@settings(derandomize=True, max_examples=60)
@given(st.sampled_from(SCALES), st.floats(0, 0.99), st.floats(0.001, 0.9))
def test_places_lead_back_to_values_and_any_zoom_has_ticks(scale, first, span):
    assert scale.place(scale.value_at(first)) == pytest.approx(first, abs=1e-9)
    places = {scale.place(it) for it in scale.ticks_between(first, first + span)}
    assert len(places) >= 2
    assert all(first - 1e-6 <= it <= first + span + 1e-6 for it in places)
