import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from io import BytesIO
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pypdfium2
import pytest
from PIL import Image, ImageColor

from workstation.evaluation.reporting.charts import Chart, Mark, Scale, Series
from workstation.evaluation.reporting.drawing import render
from workstation.evaluation.reporting.looks import ON_LIGHT

pytestmark = pytest.mark.slow

RATES = Scale("False accepts, %", 1e-6, 0.8, [1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.2, 0.8], "probit", True)
MARK = Mark("EER 1% (0.5–2)", (0.01, 0.01), [(0.005, 0.005), (0.02, 0.02)])
CHART = Chart("DET", "", RATES, RATES, [Series("elastic", [(0, 0.2), (0.01, 0.01), (1, 0)], mark=MARK)])


def texts(svg):
    return [it.text for it in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


def test_each_format_is_one_column_wide_and_the_pdf_has_real_text():
    files = render(CHART)
    assert ElementTree.fromstring(files["svg"]).get("width") == "252pt"
    picture = Image.open(BytesIO(files["png"]))
    assert (picture.width, round(picture.info["dpi"][0])) == (1050, 300)
    assert (np.array(picture.convert("RGB")) == ImageColor.getrgb(ON_LIGHT[0])).all(axis=2).sum() > 1000
    (page,) = pypdfium2.PdfDocument(files["pdf"])
    assert page.get_width() == 252
    assert "elastic: EER 1% (0.5–2)" in page.get_textpage().get_text_range()
    assert b"/FontFile2" in files["pdf"] and b"/Type3" not in files["pdf"]


@pytest.mark.parametrize("name", [r"$\nothing{$", "</svg><script>&", "_first", "50% \\$"])
def test_a_name_stays_text(name):
    chart = replace(CHART, x=replace(RATES, title=name), series=[Series(name, [(0.1, 0.1)])])
    assert texts(render(chart, ["svg"])["svg"]).count(name) == 2


def test_a_control_character_does_not_break_the_svg():
    assert "a b" in texts(render(replace(CHART, series=[Series("a\x01b", [])]), ["svg"])["svg"])


def test_crowded_labels_are_thinned():
    shown = texts(render(replace(CHART, y=Scale("y", 3, 4, [3, 4])), ["svg"])["svg"])
    assert "80" in shown and not {"0.0001", "0.001"} <= set(shown)


@pytest.mark.parametrize("series", [[], [Series("", [], "area"), Series("x" * 300, [], "dots")]])
def test_a_chart_with_no_points_is_drawn(series):
    assert "False accepts, %" in texts(render(replace(CHART, series=series))["svg"])


def test_threads_and_the_users_settings_change_no_byte(monkeypatch):
    expected = render(CHART)
    monkeypatch.setitem(sys.modules, "matplotlib.pyplot", None)  # importing it would raise
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30}), ThreadPoolExecutor(2) as threads:
        assert list(threads.map(render, [CHART] * 2)) == [expected] * 2
        assert matplotlib.rcParams["font.size"] == 30
