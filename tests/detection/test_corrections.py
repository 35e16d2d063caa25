import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workstation.detection.corrections import Corrections, FingerCorrection
from workstation.detection.geometry import Axis, Box
from workstation.detection.names import CREASE_NAMES, FINGER_NAMES

points = st.tuples(st.floats(-1e5, 1e5), st.floats(-1e5, 1e5))
creases = st.sampled_from(CREASE_NAMES)
fingers = st.builds(
    FingerCorrection,
    st.none() | points,
    st.none() | st.builds(Axis, points, points).filter(lambda axis: axis.length_px >= 4),
    st.dictionaries(creases, points),
    st.dictionaries(
        creases, st.builds(Box, points, st.floats(4, 1e4), st.floats(4, 1e4), st.floats(-360, 360))
    ),
    st.booleans(),
)
corrections = st.builds(
    Corrections,
    st.none() | st.tuples(st.text(max_size=9), st.integers(0, 255)),
    st.none() | points,
    st.sampled_from([None, "left", "right"]),
    st.dictionaries(st.sampled_from(FINGER_NAMES), fingers),
)
keys = st.sampled_from(["threshold", "palm", "side", "fingers", "index", "at", "axis", "peaks", "distal"])
any_json = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
)


@given(corrections)
def test_corrections_survive_json(original):
    assert Corrections.from_json(json.loads(json.dumps(original.to_json()))) == original


@settings(max_examples=200)
@given(st.dictionaries(keys, any_json, max_size=2))
def test_any_json_is_refused_or_gives_sound_corrections(stored):
    with suppress(ValueError):
        read = Corrections.from_json(stored)
        assert read.palm is None or len(read.palm) == 2
        assert read.threshold is None or 0 <= read.threshold[1] <= 255


@pytest.mark.parametrize(
    "stored",
    [
        [],
        {"threshold": ["grey", 256]},
        {"threshold": []},
        {"palm": [float("nan"), 1]},
        {"palm": [10**400, 1]},
        {"palm": 0},
        {"side": "up"},
        {"fingers": {"thumb": {}}},
        {"fingers": {"ring": {"axis": {}}}},
        {"fingers": {"ring": {"axis": {"base": [1, 1], "tip": [1, 1]}}}},
        {"fingers": {"ring": {"peaks": {"third": [1, 1]}}}},
    ],
)
def test_damaged_json_is_refused(stored):
    with pytest.raises(ValueError):
        Corrections.from_json(stored)


def test_only_real_corrections_count():
    assert not Corrections.from_json({})
    assert Corrections(side="left")


@pytest.mark.parametrize("stored", [{"side": "up"}, {"palm": [1e9, 0]}, {"palm_box": {}}])
def test_why_a_correction_is_refused_is_translated(stored, monkeypatch):
    monkeypatch.setattr("workstation.support.translation._catalogue", lambda source, *_: f"«{source}»")
    with pytest.raises(ValueError, match=r"^«[^{}]+»$"):
        Corrections.from_json(stored)
