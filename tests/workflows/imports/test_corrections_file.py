"""A corrections file that was edited by hand is applied, or refused in words."""

import copy
import json
from contextlib import closing, suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workstation.detection.corrections import Corrections, FingerCorrection
from workstation.detection.records import Parameters
from workstation.storage.hands.samples import digest_of
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.exports.geometry_formats import FORMAT
from workstation.workflows.imports.annotation_import import import_corrections, read_corrections
from workstation.workflows.recognition.enrollment import enroll

scalars = (
    st.none() | st.booleans() | st.floats() | st.integers() | st.integers(-300, 1500) | st.text(max_size=4)
)
any_json = st.recursive(
    scalars, lambda it: st.lists(it, max_size=2) | st.dictionaries(st.text(max_size=2), it), max_leaves=3
)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("export") / "geometry.json"


@pytest.fixture(scope="module")
def enrolled(empty_database, path, hand):
    with closing(Desk.open(empty_database(path.with_name("desk.db")), "secret", Parameters())) as desk:
        enroll(desk, "1", hand(1), "agreed")
        yield desk


@pytest.fixture(scope="module")
def document(hand):
    finger = hand(1).detection.fingers[0]
    crease = finger.creases[0]
    moved = FingerCorrection(
        crease.point, finger.axis, {crease.name: crease.point}, {crease.name: crease.box}
    )
    segmentation = hand(1).detection.hand.segmentation
    corrections = Corrections(
        (segmentation.channel, int(segmentation.threshold)), None, "right", {finger.name: moved}
    )
    record = {
        "sha256": digest_of(hand(1).original).hex(),
        "finder": "auto",
        "corrections": corrections.to_json(),
    }
    return json.loads(json.dumps({"format": FORMAT, "samples": [record]}, default=float))


def places(node):
    """Each value in the tree, as its parent and its key."""
    for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from places(node[key])


@given(st.binary(max_size=40) | any_json.map(lambda it: json.dumps(it).encode()))
def test_any_other_file_is_refused(path, content):
    path.write_bytes(content)
    with pytest.raises(RefusedError):
        read_corrections(path)


def test_the_unedited_file_is_applied(enrolled, path, document):
    path.write_text(json.dumps(document))
    report = import_corrections(enrolled, read_corrections(path), replace=True)
    assert report.problems == [] and enrolled.samples("1")[0].corrections.side == "right"


@settings(max_examples=60)
@given(st.data())
@pytest.mark.slow
def test_one_wrong_value_is_applied_or_explained_and_changes_nothing(enrolled, path, document, data):
    edited = copy.deepcopy(document)
    found = list(places(edited))
    parent, key = found[data.draw(st.integers(0, len(found) - 1))]
    parent[key] = data.draw(scalars | any_json)
    path.write_text(json.dumps(edited))
    before, records = enrolled.samples("1"), []
    with suppress(RefusedError):
        records = read_corrections(path)
    report = import_corrections(enrolled, records, replace=True)
    assert not any("unexpected error" in reason for _, reason in report.problems)
    if report.counts["applied"]:
        assert enrolled.samples("1")[0].corrections == Corrections.from_json(records[0]["corrections"])
    else:
        assert enrolled.samples("1") == before


def test_review_decisions_travel_and_never_overrule_unasked(desk, hand):
    enroll(desk, "1", hand(1), "agreed")
    record = {"sha256": digest_of(hand(1).original).hex(), "finder": "auto", "review_reason": "Smudged"}
    for state, replace, kind, after in (
        ("rejected", False, "applied", "rejected"),
        ("rejected", False, "unchanged", "rejected"),
        ("accepted", False, "conflict", "rejected"),
        ("accepted", True, "applied", "accepted"),
    ):
        assert import_corrections(desk, [record | {"review_state": state}], replace=replace).counts[kind] == 1
        assert desk.samples("1")[0].review_state == after
